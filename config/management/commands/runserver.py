"""Daphne's `runserver`, which serves sockets. As an installed app, Daphne would slow every command."""

from daphne.management.commands.runserver import Command

__all__ = ["Command"]
