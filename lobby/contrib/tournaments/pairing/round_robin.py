"""A round robin's pairings, by the circle method."""

from collections.abc import Sequence

from .entrants import Pair


def rounds_for(players: int) -> int:
    return players if players % 2 else players - 1


def pair(entrants: Sequence[int], number: int) -> list[Pair]:
    """Return the pairs of round `number`, from 1.

    Over all rounds, each player's seats differ by one at most.
    """
    size = rounds_for(len(entrants))
    turn = number - 1
    pairs: list[Pair] = []
    for step in range(1, size // 2 + 1):
        one, other = entrants[(turn + step) % size], entrants[(turn - step) % size]
        pairs.append((one, other) if step % 2 else (other, one))
    if len(entrants) % 2:
        return [*pairs, (entrants[turn], None)]
    return [(entrants[-1], entrants[turn]) if turn % 2 else (entrants[turn], entrants[-1]), *pairs]
