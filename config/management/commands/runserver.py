"""Daphne's `runserver`, which serves sockets.

It is imported here, since listing Daphne in INSTALLED_APPS would slow every command.
"""

from daphne.management.commands.runserver import Command

__all__ = ["Command"]
