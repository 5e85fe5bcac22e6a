"""Who wins a position of Nim with perfect play. docs/nim-engine.md says why."""

from functools import reduce
from operator import xor

from .rules import Position, Take


def remainders(position: Position) -> list[int]:
    """All that matters of each pile. Any take from a full round of limit + 1 can be answered by the rest."""
    return [pile % (position.max_take + 1) for pile in position.piles]


def is_about_parity(position: Position) -> bool:
    """Whether it is the one case in which losing by the last stone turns the usual answer round."""
    return not position.last_wins and max(remainders(position)) <= 1


def is_lost(position: Position) -> bool:
    """For the player who is to move. It holds for a finished game too."""
    return reduce(xor, remainders(position)) == int(is_about_parity(position))


def winning_takes(position: Position) -> list[Take]:
    return [take for take in position.takes() if is_lost(position.after(take))]
