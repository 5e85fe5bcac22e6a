"""Who plays whom, with a module for each format. It is plain Python, so that an engine worker can run it."""
