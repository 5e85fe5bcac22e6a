"""An arena's pairings: a matching of whoever is free."""

from collections.abc import Sequence
from itertools import combinations

from . import matching
from .entrants import Blocks, Entrant, Pair, seated

# Each cost is so much larger than the next that no number of lesser faults outweighs a greater one.
BLOCKED = 1 << 90
REMATCH = 1 << 80
WAITING = 1 << 36


def pair(free: Sequence[Entrant], blocks: Blocks, *, others_are_playing: bool) -> list[Pair]:
    """Pair as many of the `free` players as possible. Whoever has waited longest is the last to be left out.

    Nobody meets their last opponent or a blocked player, unless the arena would otherwise stand still.
    """
    costs = {}
    for (i, one), (j, other) in combinations(enumerate(free), 2):
        is_rematch = one.opponents[-1:] == [other.id] or other.opponents[-1:] == [one.id]
        costs[i, j] = (
            BLOCKED * (frozenset((one.id, other.id)) in blocks)
            + REMATCH * is_rematch
            + WAITING * (one.last_paired + other.last_paired + 2)
            + (one.place - other.place) ** 2
        )
    limits = [REMATCH] if others_are_playing else [REMATCH, BLOCKED, matching.CEILING]
    for limit in limits:
        if allowed := {edge: cost for edge, cost in costs.items() if cost < limit}:
            return seated((free[i], free[j]) for i, j in matching.cheapest(allowed))
    return []
