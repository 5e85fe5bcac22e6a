"""What the page of a large tournament shows: the leaders, and the players and pairings around the viewer.

Each result changes nearly every rank, which would refresh nearly every open page. The standings on these
pages therefore leave out the round under way, or an arena's latest results. A result then reaches only the
pages that list its pairing.
"""

from bisect import bisect_left
from datetime import timedelta

from django.utils import timezone

from .overview import Overview, Row
from .scoring import Encounter

#: Up to this many players, a page shows them all, and its standings follow each result.
SMALL_FIELD = 50
LEADERS = 10
#: How many rows of the standings are shown above the viewer's own, and how many below.
NEIGHBOURS = 3
PAIRINGS_SHOWN = 5
ARENA_STANDINGS_EVERY = timedelta(seconds=30)


def counted(overview: Overview) -> list[Encounter]:
    """Return the encounters that the standings of a large tournament count."""
    tournament, encounters = overview.tournament, overview.encounters
    if not tournament.is_running or tournament.round_ended:
        return encounters
    if not tournament.is_arena:
        return encounters[: bisect_left(encounters, tournament.round, key=lambda it: it.round)]
    assert tournament.starts
    now = timezone.now()
    moment = now - (now - tournament.starts) % ARENA_STANDINGS_EVERY
    both = zip(overview.pairings, encounters, strict=True)
    return [encounter for it, encounter in both if it.finished and it.finished < moment]


def rows_around(rows: list[Row], index: int | None) -> list[list[Row]]:
    """Return the leaders and the rows around `index`: as one list if they adjoin, and otherwise as two."""
    start, stop = (0, 0) if index is None else (index - NEIGHBOURS, index + NEIGHBOURS + 1)
    return [rows[: max(LEADERS, stop)]] if start <= LEADERS else [rows[:LEADERS], rows[start:stop]]


def pairings_around(index: int | None, *, is_arena: bool) -> range:
    """Return the indexes of the current pairings that a viewer sees, whose own pairing is at `index`.

    In an arena the viewer sees only their own, because the list shifts with every game.
    """
    if index is None:
        return range(PAIRINGS_SHOWN)
    start = index if is_arena else index - index % PAIRINGS_SHOWN
    return range(start, start + (1 if is_arena else PAIRINGS_SHOWN))
