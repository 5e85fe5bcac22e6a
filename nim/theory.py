"""Who wins a position of Nim with perfect play. docs/nim-engine.md says why."""

from functools import reduce
from operator import xor

from .rules import Position, Take


def remainders(position: Position) -> list[int]:
    """Return each pile's size modulo the limit plus 1, which alone decides who wins.

    Any take can be answered so that the two takes add up to the limit plus 1.
    """
    return [pile % (position.max_take + 1) for pile in position.piles]


def is_about_parity(position: Position) -> bool:
    """Return whether the last stone loses and no remainder exceeds 1, which reverses the nim-sum rule."""
    return not position.last_wins and max(remainders(position)) <= 1


def is_lost(position: Position) -> bool:
    """Return whether the player to move loses against perfect play. It is right for a finished game too."""
    return reduce(xor, remainders(position)) == int(is_about_parity(position))


def winning_takes(position: Position) -> list[Take]:
    return [take for take in position.takes() if is_lost(position.after(take))]
