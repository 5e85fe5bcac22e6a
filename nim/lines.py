"""Finds the best takes of a Nim position, each played to the end. It runs in an engine worker."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod

from lobby.analysis import Line

from .rules import Options, Position, Take
from .theory import is_lost, remainders

#: With up to this many smaller positions, the length of the game is found by searching them all.
MOST_SEARCHED = 10_000


def find_lines(options: Options, position: Position) -> list[Line]:
    """Return the three best lines: the quickest wins first, and then the losses that hold out longest."""
    (seat,) = position.to_act()
    lines = []
    for take in sorted(position.takes(), key=lambda it: _rank(position, it))[:3]:
        end = position.after(take)
        wins = is_lost(end)
        while not end.outcome():
            end = end.after(_best_take(end))
        moves = list(end.moves[len(position.moves) :])
        lines.append(Line(moves, 1.0 if wins != seat else -1.0, (len(moves) + 1) // 2 if wins else None))
    return sorted(lines, key=lambda line: (0, line.wins_in) if line.wins_in else (1, -len(line.moves)))


def _best_take(position: Position) -> Take:
    if not is_lost(position):
        takes = list(_winning_takes(position))
    elif _is_searched(position):
        takes = position.takes()
    else:
        takes = [Take(pile, 1) for pile, stones in enumerate(position.piles) if stones]
    return min(takes, key=lambda take: _rank(position, take))


def _rank(position: Position, take: Take) -> tuple[bool, int]:
    """Return a sort key that puts the best take first.

    In a position too large to search, the jewels that are left after the reply stand for the length of the
    game.
    """
    after = _after(position, take)
    wins = is_lost(after)
    if _is_searched(position):
        length = _length(after)
    else:
        length = sum(after.piles) - max((reply.stones for reply in _winning_takes(after)), default=0)
    return not wins, length if wins else -length


@lru_cache(maxsize=4 * MOST_SEARCHED)
def _length(position: Position) -> int:
    """Return how many moves are left if the winner hurries and the loser holds out."""
    if position.outcome():
        return 0
    if is_lost(position):
        return 1 + max(_length(_after(position, take)) for take in position.takes())
    return 1 + min(_length(_after(position, take)) for take in _winning_takes(position))


def _winning_takes(position: Position) -> Iterator[Take]:
    """Yield the takes of `theory.winning_takes`, trying only those that bring the nim-sum to 0 or 1."""
    left, nim_sum = remainders(position), 0
    for remainder in left:
        nim_sum ^= remainder
    for pile, remainder in enumerate(left):
        for target in (remainder ^ nim_sum, remainder ^ nim_sum ^ 1):
            take = Take(pile, (remainder - target) % (position.max_take + 1))
            is_legal = target <= position.max_take and 1 <= take.stones <= position.piles[pile]
            if is_legal and is_lost(_after(position, take)):
                yield take


def _after(position: Position, take: Take) -> Position:
    """Return the position after a take, sorted and without history, so that equal ones are searched once."""
    piles = list(position.piles)
    piles[take.pile] -= take.stones
    return Position(tuple(sorted(piles)), position.max_take, position.last_wins)


def _is_searched(position: Position) -> bool:
    return prod(pile + 1 for pile in position.piles) <= MOST_SEARCHED
