"""The live parts of the pages that show a tournament."""

from contextlib import suppress
from functools import cached_property
from typing import Any
from zlib import crc32

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from lobby import services
from lobby.extensions import Topic
from lobby.models import ChatMode, Player
from lobby.rules import Refusal

from . import listings, state_wording, tables, wording
from .brackets import Bracket
from .models import Entry, Pairing, Ruling, State, Tournament
from .overview import Overview, Row, find
from .scoring import MOST_DECIDERS, Format
from .states import Headcount

#: Rows that are kept live on a tournament's page. The cross table has them all.
ROWS_SHOWN = 50
ARENA_RESULTS_SHOWN = 8
RULINGS_SHOWN = 8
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
    CrossTableTopic.publish(tournament.pk)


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

    def cross_table(self, number: str, *, is_organiser: bool) -> str:
        key = "cross_table", get_language(), number, is_organiser
        if key not in self._rendered:
            page = tables.cross_table_page(self, number)
            self._rendered[key] = self.render(
                "cross_table",
                page=page,
                rows=tables.cross_table(self, list(page)),
                is_matrix=self.tournament.format == Format.ROUND_ROBIN,
                is_organiser=is_organiser,
            )
        return self._rendered[key]

    def _context(self) -> dict[str, Any]:
        tournament = self.tournament
        return {
            "tournament": tournament,
            "progress": state_wording.progress(tournament, self.headcount),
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
    def half_played(self) -> list[tables.Line]:
        return tables.lines(self, [it for it in self.pairings if it.is_half_played])

    @cached_property
    def projected_rows(self) -> list[Row]:
        """A removed player's name is kept off the projector."""
        return [row for row in self.rows if row.entry.state != State.REMOVED]

    def top_rulings(self) -> list[Ruling]:
        return self.rulings[:RULINGS_SHOWN]

    def projected_rulings(self) -> list[Ruling]:
        """One of each action among those that were made while an organiser was playing."""
        return list({it.action: it for it in self.rulings if it.organiser_entry}.values())

    def top_rows(self) -> list[Row]:
        return self.rows[:ROWS_SHOWN]

    def top_lines(self) -> list[tables.Line]:
        return tables.lines(self, self.current_pairings[:ROWS_SHOWN])

    def podium(self) -> list[Row]:
        """Everyone who shares one of the first three places, if they scored and were not removed."""
        placed = [row for row in self.projected_rows if row.standing.rank <= 3 and row.standing.points]
        return placed[:PROJECTED_ROWS]

    def entrants(self) -> list[Entry]:
        return sorted(self.entries.values(), key=lambda entry: str(entry).casefold())

    def chat_modes(self) -> list[tuple[str, Any]]:
        return ChatMode.choices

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
            "event-controls": data.shared("controls") if is_organiser else "",
            "event-rulings": data.shared("rulings"),
            "event-frame": _frame(data.tournament.name, bool(entry), is_organiser and data.tournament.key),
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
        shown = data.projected_rows[: rows if data.tournament.round else PROJECTED_NAMES]
        return {
            "screen-heading": data.render("screen_heading"),
            "screen-body": data.render("screen_body", boards=boards, rows=shown, bracket=bracket),
            "event-frame": _frame(data.tournament.name, data.tournament.successor_id),
        }


class CrossTableTopic(Topic):
    """The first page of the cross table. Its key is the tournament's id."""

    name = "tournament_table"
    is_personal = True

    def load(self, key: str) -> tuple[PageData, str]:
        tournament_id, _dash, page = key.partition("-")
        return PageData(find(tournament_id)), page

    def render(self, data: tuple[PageData, str], player: Player | None) -> dict[str, str]:
        overview, page = data
        return {
            "cross-table": overview.cross_table(page, is_organiser=overview.is_organiser(player)),
            "event-frame": _frame(overview.tournament.name),
        }


class LaterCrossTableTopic(CrossTableTopic):
    """A later page of the cross table. Its key is "id-page", and nothing publishes so many keys."""

    name = "tournament_table_page"
    refresh_every = 15


class StageTopic(Topic):
    """The tournament's name and stage, or an arena's clock, beside the board of each of its games."""

    name = "tournament_stage"

    def load(self, key: str) -> tuple[Tournament, Headcount]:
        return (tournament := find(key)), Headcount.read(tournament)

    def render(self, data: tuple[Tournament, Headcount], player: Player | None) -> dict[str, str]:
        context = {"tournament": data[0], "progress": state_wording.progress(*data)}
        return {"event-stage": render_to_string("tournaments/parts/game_stage.html", context)}


class GameTopic(Topic):
    """Whether each game of a pairing counts as it was played. Its key is the pairing's id."""

    name = "tournament_game"

    def load(self, key: str) -> Pairing:
        if pairing := Pairing.objects.select_related("tournament", "first", "second").filter(pk=key).first():
            return pairing
        raise services.not_found()

    def render(self, data: Pairing, player: Player | None) -> dict[str, str]:
        parts: dict[str, str] = {}
        for number, game_id in enumerate(data.game_ids):
            context = {
                "pairing": data,
                "is_uncounted": data.is_uncounted(number),
                "decider": number + 1 - (data.tournament.games or 1),
                "most_deciders": MOST_DECIDERS,
                "higher_seed": min(data.seats(0), key=lambda entry: entry.seed or 0),
            }
            parts[f"event-note-{game_id}"] = render_to_string("tournaments/parts/game_note.html", context)
        return parts


class CardTopic(Topic):
    """The tournaments on the front page's card."""

    name = "tournament_card"
    is_personal = True
    KEY = "all"

    def load(self, key: str) -> None:
        """Nothing is shared, since each viewer's list begins with their own."""

    def render(self, data: None, player: Player | None) -> dict[str, str]:
        context = {"tournaments": listings.for_front_page(player)}
        return {"event-card-list": render_to_string("tournaments/parts/card_list.html", context)}


def _frame(*values: object) -> str:
    """Return a checksum of what a page shows outside its live parts. `reload.js` reloads when it changes."""
    return mark_safe(f'<i data-checksum="{crc32(repr(values).encode()):x}"></i>')


def _own(data: PageData, entry: Entry | None) -> dict[str, Any]:
    if entry is None:
        return {}
    return {
        "entry": entry,
        "own": state_wording.own_progress(data.tournament, entry, data.latest_pairing.get(entry.pk)),
        "row": data.row_by_entry.get(entry.pk),
        "game_url": entry.game_id and tables.game_url(data.tournament, entry.game_id),
        "forfeit_warning": state_wording.forfeit_warning(data.tournament),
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
