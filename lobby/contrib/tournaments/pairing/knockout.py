"""A knockout's bracket. It is not stored, since it follows from the seeds and the rounds each player won."""

from collections.abc import Mapping, Sequence

from . import matching
from .entrants import Blocks, Entrant, Pair, seated

#: The upper and the lower place of a match. One that is empty, or still to be won, is None.
Match = tuple[int | None, int | None]

BLOCKED = 1 << 40


def rounds_for(players: int) -> int:
    return (players - 1).bit_length()


def bracket(seeded: Sequence[int], rounds_won: Mapping[int, float]) -> list[list[Match]]:
    """Return each round's matches from top to bottom. `seeded` has the top seed first.

    The top two seeds can meet only in the final, the top four in the semi-finals, and so on. The byes that
    fill the first round up to a power of two go to the top seeds.
    """
    order = [0]
    while len(order) < len(seeded):
        order = [it for seed in order for it in (seed, 2 * len(order) - 1 - seed)]
    places = [seeded[seed] if seed < len(seeded) else None for seed in order]
    rounds = []
    while len(places) > 1:
        rounds.append(list(zip(places[::2], places[1::2], strict=True)))
        places = [
            next((it for it in match if it is not None and rounds_won.get(it, 0) >= len(rounds)), None)
            for match in rounds[-1]
        ]
    return rounds


def pair(seeded: Sequence[Entrant], number: int) -> list[Pair]:
    """Return the pairs of round `number`, from 1. An entrant's points are the rounds that they have won."""
    by_id = {it.id: it for it in seeded}
    seeds = {entrant: seed for seed, entrant in enumerate(by_id)}
    pairs: list[Pair] = []
    for match in bracket(list(by_id), {it.id: it.points for it in seeded})[number - 1]:
        players = sorted((it for it in match if it is not None), key=seeds.__getitem__)
        if len(players) == 2:
            pairs += seated([(by_id[players[0]], by_id[players[1]])])
        elif players:
            pairs.append((players[0], None))
    return pairs


def keep_apart(seeded: Sequence[int], blocks: Blocks) -> list[int]:
    """Move seeds of the lower half, as little as can be, so that no blocked pair meets in the first round."""
    half = 2 ** (rounds_for(len(seeded)) - 1)
    upper, lower = range(2 * half - len(seeded), half), range(half, len(seeded))
    costs = {
        (i, j): BLOCKED * (frozenset((seeded[i], seeded[j])) in blocks) + (i + j + 1 - 2 * half) ** 2
        for i in upper
        for j in lower
    }
    moved = list(seeded)
    for i, j in matching.cheapest(costs):
        moved[2 * half - 1 - i] = seeded[j]
    return moved
