"""The long-lived services on a server process's event loop."""
