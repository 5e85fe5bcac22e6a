"""Pig, a dice game, which gets its rolls from `chance` and its computer player from `legal_moves`."""
