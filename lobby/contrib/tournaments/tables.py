"""The list of pairings and the cross table, as data for their templates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from django.core.paginator import Page, Paginator
from django.urls import reverse

from lobby.models import Game

from .models import Entry, Pairing, Tournament
from .overview import Overview, Row
from .scoring import SCORES, Format, Points

#: The most rows, and the most cells, on one page of the cross table.
PAGE_ROWS, PAGE_CELLS = 50, 800

#: A stand-in for the id in a URL. Reversing the URL for each cell would take most of the rendering time.
PLACEHOLDER = "9" * 15


@dataclass(frozen=True)
class Line:
    pairing: Pairing
    first: Entry
    second: Entry | None
    points: Points | None
    #: The address of the game under way, or empty if there is none.
    url: str

    @property
    def has_forfeit(self) -> bool:
        return any(map(self.pairing.is_forfeited, range(len(self.pairing.results))))


@dataclass(frozen=True)
class Mark:
    """One game in a cell of the cross table, from one player's side."""

    #: The score is None while the game is under way, and if it did not count.
    score: float | None
    #: The game's address. It is empty if no game began, and once the game has been deleted.
    url: str
    is_forfeit: bool
    is_uncounted: bool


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


def cross_table_page(overview: Overview, number: str | None) -> "Page[Row]":
    """Return a page of the cross table's rows. A wide table has fewer to a page, which bounds its cost."""
    width = len(overview.rows)
    if overview.tournament.format != Format.ROUND_ROBIN:
        games = Counter(pk for it in overview.encounters for pk in (it.first, it.second) if pk)
        width = max(games.values(), default=0)
    return Paginator(overview.rows, max(1, min(PAGE_ROWS, PAGE_CELLS // max(1, width)))).get_page(number)


def cross_table(overview: Overview, shown: Sequence[Row]) -> list[CrossRow]:
    """Return the cross table's rows for the players in `shown`.

    A column is an opponent in a round robin, a player's nth pairing in an arena, and otherwise a round.
    """
    tournament = overview.tournament
    numbers = {row.entry.pk: number for number, row in enumerate(overview.rows, start=1)}
    wanted = {row.entry.pk for row in shown}
    cells: dict[int, dict[int | None, Cell]] = defaultdict(dict)
    pairings = [it for it in overview.pairings if it.first_id in wanted or it.second_id in wanted]
    games = Game.objects.filter(pk__in=[game_id for it in pairings for game_id in it.game_ids])
    stored = set(games.values_list("pk", flat=True))
    replay_url = reverse("lobby:replay", args=[tournament.kind, PLACEHOLDER])
    for pairing in pairings:
        both = overview.entries_of(pairing)
        for side, entry in enumerate(both):
            if entry and entry.pk in wanted:
                opponent = both[1 - side]
                number = numbers[opponent.pk] if opponent else None
                columns = {Format.ROUND_ROBIN.value: number, Format.ARENA.value: len(cells[entry.pk]) + 1}
                column = columns.get(tournament.format, pairing.round)
                cells[entry.pk][column] = Cell(
                    pairing, opponent, number, _marks(tournament, pairing, side, stored, replay_url)
                )
    width = max((column or 0 for theirs in cells.values() for column in theirs), default=0)
    if tournament.format == Format.ROUND_ROBIN:
        width = len(numbers)
    return [
        CrossRow(numbers[row.entry.pk], row, [cells[row.entry.pk].get(n) for n in range(1, width + 1)])
        for row in shown
    ]


def _marks(
    tournament: Tournament, pairing: Pairing, side: int, stored: set[str], replay_url: str
) -> list[Mark]:
    marks = []
    for index, (result, game_id) in enumerate(zip_longest(pairing.results, pairing.game_ids)):
        url = ""
        if game_id in stored:
            url = replay_url.replace(PLACEHOLDER, game_id) if result else game_url(tournament, game_id)
        score = SCORES[result][side] if result else None
        marks.append(Mark(score, url, pairing.is_forfeited(index), pairing.is_uncounted(index)))
    if pairing.finished and pairing.second_id:
        marks += [Mark(None, "", is_forfeit=False, is_uncounted=True)] * (
            (tournament.games or 1) - len(marks)
        )
    return marks
