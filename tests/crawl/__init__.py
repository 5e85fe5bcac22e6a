"""A crawl of every page and form, as every sort of visitor. CONTRIBUTING.md describes it."""
