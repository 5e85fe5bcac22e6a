"""The live parts of a tournament's page and of its projector page."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from lobby import services
from lobby.extensions import Topic
from lobby.models import Player
from lobby.rules import Refusal

from . import tables, wording
from .brackets import Bracket
from .models import Entry, Pairing, State, Tournament
from .overview import Overview, Row, find

#: Rows that are kept live on a tournament's page. The cross table has them all.
ROWS_SHOWN = 50
ARENA_RESULTS_SHOWN = 8
PROJECTED_BOARDS = 6
#: Standings in one column beside the boards, and in two without them. Names before the start.
PROJECTED_ROWS = 12
PROJECTED_NAMES = 60
#: Boards beside a bracket, and seconds for which each part of a large bracket is shown.
BOARDS_BESIDE_BRACKET = 2
BRACKET_PART_SECONDS = 10


def publish(tournament: Tournament) -> None:
    """The projector needs no telling, since it refreshes by itself."""
    TournamentTopic.publish(tournament.pk)


class PageData(Overview):
    """What all viewers' parts are rendered from. Those that viewers share are rendered once."""

    def __init__(self, tournament: Tournament) -> None:
        super().__init__(tournament)
        self._rendered: dict[tuple[object, ...], str] = {}

    def render(self, name: str, **context: Any) -> str:
        return render_to_string(
            f"tournaments/parts/{name}.html", {"data": self, **self._context(), **context}
        )

    def shared(self, name: str, **context: bool) -> str:
        key = name, get_language(), *context.values()
        if key not in self._rendered:
            self._rendered[key] = self.render(name, **context)
        return self._rendered[key]

    def _context(self) -> dict[str, Any]:
        tournament = self.tournament
        return {
            "tournament": tournament,
            "stage": lambda: wording.stage(tournament),
            "timer": wording.timer(tournament),
            "details": lambda: wording.details(tournament),
            "tiebreaks": wording.tiebreak_titles(tournament),
        }

    @cached_property
    def bracket(self) -> Bracket | None:
        return Bracket(self) if self.seeded else None

    def own_bracket(self, entry: Entry | None) -> str:
        """Render the part of a knockout's bracket that the viewer is in, with their places marked."""
        if self.bracket is None:
            return ""
        part = self.bracket.part_of(entry)
        if (key := ("bracket", get_language(), part)) not in self._rendered:
            self._rendered[key] = self.render("bracket", bracket=self.bracket.draw(part))
        own = f'<p data-entry="{entry.pk if entry else ""}"'
        return mark_safe(self._rendered[key].replace(own, f'{own} aria-current="true"'))

    @cached_property
    def row_by_entry(self) -> dict[int, Row]:
        return {row.entry.pk: row for row in self.rows}

    @cached_property
    def latest_pairing(self) -> dict[int | None, Pairing]:
        return {entry_id: it for it in self.pairings for entry_id in (it.first_id, it.second_id)}

    @cached_property
    def current_pairings(self) -> list[Pairing]:
        """This round's or, in an arena, those under way and then the latest results."""
        if not self.tournament.is_arena:
            return [it for it in self.pairings if it.round == self.tournament.round]
        finished = [it for it in reversed(self.pairings) if it.finished and it.results]
        return [it for it in self.pairings if not it.finished] + finished[:ARENA_RESULTS_SHOWN]

    @cached_property
    def unfinished_count(self) -> int:
        return sum(not it.finished for it in self.pairings)

    @cached_property
    def ready_count(self) -> int:
        return sum(entry.is_active for entry in self.entries.values())

    def top_rows(self) -> list[Row]:
        return self.rows[:ROWS_SHOWN]

    def top_lines(self) -> list[tables.Line]:
        return tables.lines(self, self.current_pairings[:ROWS_SHOWN])

    def podium(self) -> list[Row]:
        """Everyone who shares one of the first three places, if they scored and were not removed."""
        placed = [row for row in self.rows if row.standing.rank <= 3 and row.standing.points]
        return [row for row in placed if row.entry.state != State.REMOVED][:PROJECTED_ROWS]

    def removable(self) -> list[Entry]:
        present = (entry for entry in self.entries.values() if entry.state != State.REMOVED)
        return sorted(present, key=lambda entry: str(entry).casefold())

    def removed(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.state == State.REMOVED]

    def can_add_computer(self) -> bool:
        is_in = any(entry.level and entry.is_active for entry in self.entries.values())
        return bool(self.tournament.game_kind.levels) and self.tournament.takes_newcomers and not is_in


class TournamentTopic(Topic):
    name = "tournament"
    is_personal = True

    def load(self, key: str) -> PageData:
        return PageData(find(key))

    def render(self, data: PageData, player: Player | None) -> dict[str, str]:
        entry, is_organiser = data.entry_of(player), data.is_organiser(player)
        standings = data.shared("standings")
        if entry:
            # Marking the viewer's row here lets all viewers share one rendering of the table.
            own_row = f'<tr id="entry-{entry.pk}"'
            standings = mark_safe(standings.replace(own_row, f'{own_row} aria-current="true"'))
        return {
            "event-heading": data.shared("heading"),
            "event-podium": data.shared("podium"),
            "event-you": data.render("you", player=player, is_organiser=is_organiser, **_own(data, entry)),
            "event-controls": data.render("controls") if is_organiser else "",
            "event-bracket": data.own_bracket(entry),
            "event-standings": standings,
            "event-pairings": data.shared("pairings", is_organiser=is_organiser),
        }


class ProjectorTopic(Topic):
    name = "tournament_projector"
    refresh_every = 1.5

    def load(self, key: str) -> PageData:
        return PageData(find(key))

    def render(self, data: PageData, player: Player | None) -> dict[str, str]:
        bracket, most_boards = None, PROJECTED_BOARDS
        if data.bracket:
            bracket = data.bracket.draw_for_projector(int(timezone.now().timestamp()) // BRACKET_PART_SECONDS)
            most_boards = 0 if bracket.is_mirrored else BOARDS_BESIDE_BRACKET
        boards = _boards(data, most_boards)
        rows = PROJECTED_ROWS if boards or data.tournament.is_finished else 2 * PROJECTED_ROWS
        shown = data.rows[: rows if data.tournament.round else PROJECTED_NAMES]
        return {
            "screen-heading": data.render("screen_heading"),
            "screen-body": data.render("screen_body", boards=boards, rows=shown, bracket=bracket),
        }


def _own(data: PageData, entry: Entry | None) -> dict[str, Any]:
    if entry is None:
        return {}
    pairing = data.latest_pairing.get(entry.pk)
    is_current = pairing and pairing.round == data.tournament.round
    return {
        "entry": entry,
        "row": data.row_by_entry.get(entry.pk),
        "game_url": entry.game_id and tables.game_url(data.tournament, entry.game_id),
        "is_paired": pairing and not pairing.finished,
        "has_bye": pairing and is_current and pairing.second_id is None,
    }


def _boards(data: PageData, most: int) -> list[dict[str, Any]]:
    """Those of the players who are highest in the standings."""
    ranks = {row.entry.pk: row.standing.rank for row in data.rows}
    playing = [it for it in data.pairings if it.game_id]
    playing.sort(key=lambda it: min(ranks[it.first_id], ranks[it.second_id or it.first_id]))
    boards = []
    for pairing in sorted(playing[:most], key=lambda it: it.pk):
        entries = data.entries_of(pairing)
        # Staff may have deleted the game.
        with suppress(Refusal):
            seats = entries[::-1] if len(pairing.results) % 2 else entries
            boards.append({"seats": seats, "html": services.draw_small_board(pairing.game_id or "")})
    return boards
