"""The list of pairings and the cross table, as data for their templates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse

from .models import Entry, Pairing, Tournament
from .overview import Overview, Row
from .scoring import SCORES, Format, Points


@dataclass(frozen=True)
class Line:
    pairing: Pairing
    first: Entry
    second: Entry | None
    points: Points | None
    #: To watch the game under way.
    url: str


@dataclass(frozen=True)
class Mark:
    """One game, from one player's side."""

    #: None while it is under way, and if it did not count.
    score: float | None
    #: Empty for a forfeit or a bye.
    url: str


@dataclass(frozen=True)
class Cell:
    pairing: Pairing
    opponent: Entry | None
    #: The number of the opponent's row.
    opponent_number: int | None
    marks: list[Mark]


@dataclass(frozen=True)
class CrossRow:
    number: int
    row: Row
    cells: list[Cell | None]


def game_url(tournament: Tournament, game_id: str) -> str:
    return reverse(f"lobby:{tournament.kind}:game", args=[game_id])


def lines(overview: Overview, pairings: Sequence[Pairing]) -> list[Line]:
    return [
        Line(
            it,
            *overview.entries_of(it),
            overview.points_of(it),
            game_url(overview.tournament, it.game_id) if it.game_id else "",
        )
        for it in pairings
    ]


def cross_table(overview: Overview, shown: Sequence[Row]) -> list[CrossRow]:
    """A column is an opponent in a round robin, the nth pairing in an arena, and otherwise a round."""
    tournament = overview.tournament
    numbers = {row.entry.pk: number for number, row in enumerate(overview.rows, start=1)}
    wanted = {row.entry.pk for row in shown}
    cells: dict[int, dict[int | None, Cell]] = defaultdict(dict)
    for pairing in overview.pairings:
        both = overview.entries_of(pairing)
        for side, entry in enumerate(both):
            if entry and entry.pk in wanted:
                opponent = both[1 - side]
                number = numbers[opponent.pk] if opponent else None
                columns = {Format.ROUND_ROBIN.value: number, Format.ARENA.value: len(cells[entry.pk]) + 1}
                column = columns.get(tournament.format, pairing.round)
                cells[entry.pk][column] = Cell(pairing, opponent, number, _marks(tournament, pairing, side))
    width = max((column or 0 for theirs in cells.values() for column in theirs), default=0)
    if tournament.format == Format.ROUND_ROBIN:
        width = len(numbers)
    return [
        CrossRow(numbers[row.entry.pk], row, [cells[row.entry.pk].get(n) for n in range(1, width + 1)])
        for row in shown
    ]


def _marks(tournament: Tournament, pairing: Pairing, side: int) -> list[Mark]:
    marks = []
    for index in range(max(len(pairing.results), len(pairing.game_ids))):
        url = ""
        if index < len(pairing.game_ids):
            game_id = pairing.game_ids[index]
            replay = reverse("lobby:replay", args=[tournament.kind, game_id])
            url = replay if index < len(pairing.results) else game_url(tournament, game_id)
        marks.append(
            Mark(SCORES[pairing.results[index]][side] if index < len(pairing.results) else None, url)
        )
    return marks
