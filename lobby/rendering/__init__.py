"""Renders the parts of pages that change. A view puts them in a page, and a socket sends them again.

Rendering a game's part makes no query.
"""
