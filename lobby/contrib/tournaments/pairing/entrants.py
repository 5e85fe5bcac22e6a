"""What pairing needs to know about each player."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ..scoring import Encounter, Placing, Result
from .seats import FIRST, SECOND, Seats

#: The ids of two paired entrants, beginning with the one who moves first. The second is None for a bye.
Pair = tuple[int, int | None]
Blocks = Collection[frozenset[int]]


@dataclass
class Entrant:
    id: int
    points: float
    #: The player's position in the standings, from 0. No two players share one.
    place: int
    opponents: list[int] = field(default_factory=list)
    byes: int = 0
    has_won_by_forfeit: bool = False
    seats: Seats = field(default_factory=Seats)
    #: The index of the player's latest pairing among all pairings. The lowest has waited longest.
    last_paired: int = -1


def histories(standings: Sequence[Placing], encounters: Sequence[Encounter], games: int) -> list[Entrant]:
    """Return every entrant, the leader first. With two `games` in a pairing, seats balance by themselves."""
    entrants = {it.entrant: Entrant(it.entrant, it.points, place) for place, it in enumerate(standings)}
    for index, it in enumerate(encounters):
        if it.second is None:
            entrants[it.first].byes += 1
            continue
        sides = [(it.first, it.second, FIRST, Result.FIRST), (it.second, it.first, SECOND, Result.SECOND)]
        for own, opponent, seat, win in sides:
            entrant = entrants[own]
            entrant.opponents.append(opponent)
            entrant.last_paired = index
            if it.is_forfeit:
                entrant.has_won_by_forfeit |= win in it.results
            else:
                entrant.seats = entrant.seats.after(seat) if games == 1 else Seats(run=seat)
    return list(entrants.values())


def seated(pairs: Iterable[tuple[Entrant, Entrant]]) -> list[Pair]:
    """Order each pair so that the player with the higher claim to the first move comes first.

    `pairs` must have the higher-placed player first, who prevails if the claims are equal. Where neither
    player has a claim, seats alternate down the boards.
    """
    boards: list[Pair] = []
    for board, (higher, lower) in enumerate(pairs):
        claim = higher.seats.claim()
        is_first = (claim - lower.seats.claim() or claim or (-1) ** board) > 0
        boards.append((higher.id, lower.id) if is_first else (lower.id, higher.id))
    return boards
