"""The part of `Kind` that draws a board: as HTML, as edits to that HTML, and as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from django.template.loader import render_to_string
from django.urls import reverse

from lobby.boards import Changes
from lobby.rules import Judgement, Played
from lobby.sketches import Sketch

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

#: Words for people, which may come from `gettext_lazy`.
Text: TypeAlias = "StrOrPromise"


@dataclass(frozen=True)
class Board:
    """What one viewer's board is drawn from. It holds a view, so a template cannot leak a secret."""

    options: Any
    view: Any
    you: int | None
    names: Sequence[str]
    to_act: Sequence[int]
    over: bool
    #: In a replay, `moves` are all the game's moves, and `step` is how many of them the view shows.
    moves: Sequence[Played] = ()
    step: int | None = None
    #: In the replay of a reviewed game, this holds a judgement for each move.
    review: Sequence[Judgement] = ()
    #: Whether the game came from a file, so that this site has verified no commitment in it.
    imported: bool = False
    #: The computer's advice for the viewer's move.
    hint: str | None = None
    game_id: str = ""
    #: The move that a page without JavaScript just had refused, so that its form can keep the fields' values.
    refused_move: str = ""

    @property
    def judgement(self) -> Judgement | None:
        """Return the review's judgement of the last move that the board shows."""
        return self.review[self.step - 1] if self.review and self.step else None

    @property
    def your_turn(self) -> bool:
        return self.you in self.to_act


@dataclass(frozen=True)
class Preference:
    """A player's on/off preference. While it is on, its name is in the root element's `data-preferences`."""

    name: str
    title: Text


class Sample(NamedTuple):
    """A made-up game for link previews. Each move is made by the first seat that may act."""

    options: dict[str, Any]
    moves: Sequence[str]


class Drawing:
    #: The label of the kind's app, which is also its URL segment and its template folder.
    name: ClassVar[str]
    #: Static files for the page of a game. Scripts are ES modules.
    stylesheets: ClassVar[Sequence[str]] = ()
    scripts: ClassVar[Sequence[str]] = ()
    preferences: ClassVar[Sequence[Preference]] = ()
    #: The position that `sketch` draws in the link preview of an invitation or a private game.
    sample: ClassVar[Sample | None] = None

    @property
    def url(self) -> str:
        return reverse(f"lobby:{self.name}:new")

    def board_context(self, board: Board) -> dict[str, Any]:
        """Return the context that `<name>/board.html` needs beside `board`."""
        return {}

    def draw(self, board: Board) -> str:
        """Return the board's HTML, marked safe. Equal boards must give the same HTML."""
        context = {"board": board, "game_url": lambda: f"{self.url}{board.game_id}/"}
        return render_to_string(f"{self.name}/board.html", context | self.board_context(board))

    def board_changes(self, before: Board, after: Board) -> Changes | None:
        """Return the edits that turn the drawing of `before` into that of `after`, or None to draw it again.

        `after` is the same position or one move later. Any other field may differ too, such as `over`.
        """
        return None

    def picture(self, board: Board) -> str | None:
        """Return the board as an SVG file that needs no stylesheet, or None if the kind has no picture."""
        return None

    def sketch(self, board: Board) -> Sketch | None:
        """Return a watcher's board for "Your games" and link previews, or None to show the site's icon."""
        return None
