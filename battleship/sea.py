"""One seat's sea as one viewer sees it. `Sea` renders the parts, and `sea.html` puts them together."""

from functools import cache
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from lobby import boards
from lobby.games import Board
from lobby.notation import Cell

from . import drawing, wording
from .rules import Shot

HULL = (
    '<g id="ship-{}-{}" class="hull" transform="{transform}"{}><path d="{outline}"/><path d="{cabins}"/></g>'
)


class LastMove(NamedTuple):
    result: str
    html: str


class Sea:
    def __init__(self, board: Board, owner: int) -> None:
        self.board, self.owner, self.name = board, owner, board.names[owner]
        self.is_yours, self.is_target = board.you == owner, board.you == 1 - owner
        self.is_playing = self.is_target and board.your_turn
        # A finished game keeps its buttons, so that the keyboard's focus is not lost with the last shot.
        self.has_buttons = self.is_target and board.step is None
        #: How many cells the viewer must choose here, if more than one.
        self.salvo = board.view.shots_due if self.is_playing and board.view.shots_due > 1 else 0
        self.shots: list[Shot] = board.view.shots[1 - owner]
        self.latest_turn = self.shots[len(self.shots) - board.view.latest[1 - owner] :]

    def marks(self) -> dict[str, str]:
        """Return the marks of the cells that the viewer knows, with `last` added for the latest turn."""
        marks = drawing.cell_marks(self.board, self.owner)
        for shot in self.latest_turn:
            marks[shot.at] += " last"
        return marks

    def cells(self) -> SafeString:
        size, marks = self.board.options.size, self.marks()
        if not self.has_buttons:
            # A button has its cell's name for a label already, and must stay unmarked to be played.
            marks = dict.fromkeys(_cell_names(size), "unknown") | marks
        return boards.cells(size, marks, _labels(), playable=self.has_buttons)

    def last(self) -> LastMove:
        shots = wording.last_move(self.board, 1 - self.owner)
        if not shots:
            return LastMove("", "")
        if len(shots) == 1:
            return LastMove(
                shots[0].result, format_html("{}: <b>{}</b>", shots[0].at, wording.answer(shots[0]))
            )
        result = "hit" if wording.hits(shots) else "water"
        return LastMove(result, format_html("<b>{}</b>", wording.hit_count(shots)))

    def hulls(self) -> SafeString:
        view, hulls = self.board.view, []
        wrecks = drawing.wrecks(view, self.owner)
        fatal = {shot.at for shot in wording.last_move(self.board, 1 - self.owner) if shot.result == "sunk"}
        for ship in drawing.known_ships(view, self.owner):
            is_sinking = not fatal.isdisjoint(drawing.cells_of(ship))
            state = " data-sunk" * (ship in wrecks) + " data-sinking" * is_sinking
            hulls.append(HULL.format(self.owner, ship, state, **drawing.shape(ship)))
        return mark_safe("".join(hulls))

    def classes(self) -> tuple[drawing.ShipClass, ...]:
        return drawing.classes(self.board, drawing.wrecks(self.board.view, self.owner))

    def score(self) -> str:
        if not (allowed := self.board.options.shots):
            return ""
        counts = {"hits": wording.hits(self.shots), "left": allowed - len(self.shots)}
        return _("Hits: %(hits)s. Shots left: %(left)s.") % counts

    def damage(self) -> str:
        """Return the state of each ship, for a screen reader."""
        struck, states = {shot.at for shot in self.shots}, []
        for ship in drawing.known_ships(self.board.view, self.owner):
            state = f"{wording.ship_name(ship.length)} {ship}"
            if (hits := len(struck.intersection(drawing.cells_of(ship)))) == ship.length:
                state += ", " + pgettext("a cell", "sunk")
            elif hits:
                state += ", " + ngettext("%d hit", "%d hits", hits) % hits
            states.append(f"{state}.")
        return " ".join(states)


@cache
def _cell_names(size: int) -> tuple[str, ...]:
    return tuple(map(str, Cell.grid(size)))


def _labels() -> dict[str, str]:
    return {
        "unknown": pgettext("a cell", "not shot"),
        "ship": pgettext("a cell", "ship"),
        "water": pgettext("a cell", "water"),
        "hit": pgettext("a cell", "hit"),
        "sunk": pgettext("a cell", "sunk"),
        "clear": pgettext("a cell", "water"),
        "last": _("last shot"),
    }
