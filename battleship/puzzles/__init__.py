"""Battleship's daily puzzle, in which one player sinks a hidden fleet. Only `hunt.py` needs Django."""
