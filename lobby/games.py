"""The registry of kinds. Each game app registers one from its `game.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar, final

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from lobby.analysis import AnalysisHooks
from lobby.boards import Changes
from lobby.core import replay_cache
from lobby.engines import generic
from lobby.forms import OptionsForm, options_form
from lobby.models import Game, GameOptions, Move
from lobby.puzzles import Hunt, PuzzleSet
from lobby.records import Format
from lobby.rules import CHANCE, Judgement, Options, Outcome, Played, Position
from lobby.sketches import Sketch

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


#: Chooses a move from (options, view, seat, rng). It runs in a worker process, which imports it by name.
Chooser = Callable[..., str]
#: Judges `moves[index]` from (options, moves, index), in a worker process too. The last move is first.
Judge = Callable[..., Judgement]
#: The arguments of `Kind.restore`, and a picklable call that gives its result without a query.
StoredGame = tuple[Game, Options, list[Played]]
Restorer = Callable[[], tuple[list[Played], Position]]


@dataclass(frozen=True)
class Preset:
    name: str
    title: "StrOrPromise"
    description: "StrOrPromise"
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Level:
    name: str
    title: "StrOrPromise"
    choose: Chooser
    is_default: bool = False
    #: For a chooser that searches: its usual time. It is then called with the keyword `seconds`, which
    #: is less than this on a busy site.
    seconds: float | None = None
    #: Whether the chooser is given the position in place of a view. A kind with secrets must not set it.
    sees_position: bool = False

    def shown(self, position: Position, seat: int) -> Any:
        """Return what the chooser is given of a position in which it has this seat."""
        return position if self.sees_position else position.view(seat, over=False)


GENERIC_LEVELS = [
    Level(name, title, partial(generic.choose, name), name == "medium", generic.SECONDS, sees_position=True)
    for name, title in [
        ("easy", gettext_lazy("Easy")),
        ("medium", gettext_lazy("Medium")),
        ("hard", gettext_lazy("Hard")),
    ]
]


@dataclass(frozen=True)
class Preference:
    """A player's on/off preference. While it is on, its name is in the root's `data-preferences`."""

    name: str
    title: "StrOrPromise"


class Sample(NamedTuple):
    """A made-up game. Each move is made by the first seat that may act."""

    options: dict[str, Any]
    moves: Sequence[str]


class Narration(NamedTuple):
    """A move, for those who do not see it happen."""

    text: str
    #: Its sound: move, water, hit or sunk.
    cue: str = "move"


@dataclass(frozen=True)
class Board:
    """What one viewer's board is drawn from. It holds a view, so a template cannot leak a secret."""

    options: Any
    view: Any
    you: int | None
    names: Sequence[str]
    to_act: Sequence[int]
    over: bool
    #: In a replay: all the game's moves, and how many of them the view shows.
    moves: Sequence[Played] = ()
    step: int | None = None
    #: In a replay that has been reviewed: one for each of the moves.
    review: Sequence[Judgement] = ()
    #: It came from a file, so this site has verified no commitment in it.
    imported: bool = False
    #: The computer's advice for the viewer's move.
    hint: str | None = None
    game_id: str = ""
    #: Without JavaScript: the move that was just refused, so that a form of several fields can keep them.
    refused_move: str = ""

    @property
    def judgement(self) -> Judgement | None:
        """Of the last move shown."""
        return self.review[self.step - 1] if self.review and self.step else None

    @property
    def your_turn(self) -> bool:
        return self.you in self.to_act


class Kind(ABC):
    """A kind of game. docs/new-game.md walks through writing one."""

    #: The app's label, which is also its URL segment and its template folder.
    name: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    tagline: ClassVar["StrOrPromise"]
    options: ClassVar[type[Options]]
    model: ClassVar[type[GameOptions]]
    #: Without one, `register` makes it from the model's columns.
    form: ClassVar[type[OptionsForm]]
    #: The first preset is the default.
    presets: ClassVar[Sequence[Preset]]
    #: Without any, a kind that has `Position.legal_moves` and no secrets gets the `GENERIC_LEVELS`.
    levels: ClassVar[Sequence[Level]] = ()
    #: Whether its positions override `Position.chance`. `register` sets it.
    has_chance: ClassVar[bool] = False
    #: A kind with secrets has no takebacks, since a move reveals information.
    has_secrets: ClassVar[bool] = False
    #: Whether only its set-up moves are secret, so that a live game's move list can name the others.
    secrets_are_setup: ClassVar[bool] = False
    #: The position that a link's preview shows for an invitation or a private game. It needs `sketch`.
    sample: ClassVar[Sample | None] = None
    #: For a kind that overrides `save_move`: how many of a game's first moves need it, if not all do. The
    #: others are stored in bulk, and in an import `save_move` is given the game's last position.
    secret_move_count: ClassVar[int | None] = None
    #: Whether its judge takes the keyword `following`: the next move's judgement, or None for the last move.
    judges_with_hindsight: ClassVar[bool] = False
    #: Whether skill decides it, so that it has ratings.
    is_rated: ClassVar[bool] = False
    #: File formats of the kind's own, beside the JSON that every kind has. They are tried in this order.
    formats: ClassVar[Sequence[Format]] = ()
    #: What the kind adds to the analysis board, which a kind without secrets gets from its rules alone.
    analysis: ClassVar[AnalysisHooks] = AnalysisHooks()
    rematch_title: ClassVar["StrOrPromise | None"] = None
    swaps_seats_with_computer: ClassVar[bool] = True
    preferences: ClassVar[Sequence[Preference]] = ()
    #: Shown in the box for typing a move. Without one there is no box.
    example_move: ClassVar[str] = ""
    #: Static files for the page of a game. Scripts are ES modules.
    stylesheets: ClassVar[Sequence[str]] = ()
    scripts: ClassVar[Sequence[str]] = ()

    @abstractmethod
    def describe(self, options: Any) -> str:
        """The options in a few words, for lists."""

    @abstractmethod
    def explain(self, board: Board, outcome: Outcome) -> str:
        """A sentence that tells the viewer why the rules ended the game."""

    def board_context(self, board: Board) -> dict[str, Any]:
        """What `<name>/board.html` needs beside `board`."""
        return {}

    def draw(self, board: Board) -> str:
        """The board's HTML, marked safe. Equal boards must give the same HTML."""
        context = {"board": board, "game_url": lambda: f"{self.url}{board.game_id}/"}
        return render_to_string(f"{self.name}/board.html", context | self.board_context(board))

    def board_changes(self, before: Board, after: Board) -> Changes | None:
        """The edits that turn the drawing of `before` into that of `after`, or None to draw it again.

        `after` is the same position or one move later. Any other field may differ too, such as `over`.
        """
        return None

    def prompt(self, board: Board) -> str | None:
        """What to tell the viewer of a game under way, where "Your turn" is not enough."""
        return None

    def hint_label(self, board: Board) -> str | None:
        """Text for the hint button in place of `board.hint`, where no move is worth advising."""
        return None

    def narrate(self, board: Board, seat: int, move: str | None) -> Narration | None:
        """The last move, in words. A kind with secrets is not given its text, and has only the view.

        It is also called for each outcome that chance has given since that move, with the seat `CHANCE`.
        """
        if move is None:
            return None
        if seat == CHANCE:
            return Narration(gettext("Chance gave %(outcome)s.") % {"outcome": move})
        if seat == board.you:
            return Narration(gettext("You played %(move)s.") % {"move": move})
        return Narration(gettext("%(name)s played %(move)s.") % {"name": board.names[seat], "move": move})

    def adviser(self) -> Level:
        """Return the level that gives hints where the analysis board has no engine to give them.

        A review should find no fault with its moves.
        """
        return self.levels[-1]

    def judge(self) -> Judge | None:
        """The function that reviews a move. `<name>/review.html`, if there is one, explains its verdicts."""
        return generic.judge if self.analysis.evaluator is generic.EVALUATOR else None

    def review_context(self, board: Board) -> dict[str, Any]:
        """What `<name>/review.html` needs beside `board`, to explain the game and the move shown."""
        return {}

    def review_summary(self, board: Board, winner: int | None) -> str | None:
        """The plain sentence that a review begins with. With None, the lobby makes one from the verdicts."""
        return None

    def puzzles(self) -> PuzzleSet | None:
        """For `lobby.contrib.puzzles`, as docs/puzzles.md describes. Keep the call cheap."""
        return None

    def hunt(self) -> Hunt | None:
        """The same, for a daily challenge against a secret."""
        return None

    def preparation(self) -> Callable[[], None] | None:
        """Slow work, such as compiling an engine, for a process of its own to do when the server starts."""
        return None

    def picture(self, board: Board) -> str | None:
        """The board as an SVG file that stands alone."""
        return None

    def sketch(self, board: Board) -> Sketch | None:
        """A watcher's board, for "Your games" and link previews. With None they show the site's icon."""
        return None

    def save_move(self, move: Move, position: Any) -> Position:
        """Store a move, and return the position that it led to. A secret move can be kept elsewhere."""
        move.save()
        return position  # type: ignore[no-any-return]

    @final
    def needs_save_move(self, index: int) -> bool:
        """Whether the move with this index must go through `save_move`."""
        is_overridden = type(self).save_move is not Kind.save_move
        return is_overridden and (self.secret_move_count is None or index < self.secret_move_count)

    def restore(self, game: Game, options: Options, moves: list[Played]) -> tuple[list[Played], Position]:
        """The whole moves and their position, from what `save_move` stored."""
        return moves, replay_cache.replay(game.pk, options, moves)

    def restore_many(self, games: Sequence[StoredGame]) -> list[Restorer]:
        """`restore` for a batch, in two steps: the queries now, and the replays later in a worker.

        A kind that overrides `restore` gets a call of it for each game, unless it overrides this too.
        """
        if type(self).restore is Kind.restore:
            return [partial(self.restore, *game) for game in games]
        return [partial(copy, self.restore(*game)) for game in games]

    def extras(self, position: Any) -> dict[str, Any]:
        """What a finished game's record holds beside its moves."""
        return {}

    def store_extras(self, game: Game, extras: dict[str, Any]) -> None:
        """Take a record's `extras`, which are not to be trusted, once its moves are stored."""
        return

    def level(self, name: str) -> Level | None:
        return next((level for level in self.levels if level.name == name), None)

    @property
    def default_level(self) -> Level:
        return next((level for level in self.levels if level.is_default), self.levels[0])

    def options_of(self, game: Game) -> Options:
        """A game's stored options. They were validated when it was created."""
        row = getattr(game, self.relation)
        return self.options.model_construct(
            **{name: getattr(row, name) for name in self.options.model_fields}
        )

    @property
    def url(self) -> str:
        return reverse(f"lobby:{self.name}:new")

    @property
    def relation(self) -> str:
        return f"{self.name}_options"

    @property
    def module(self) -> str:
        return apps.get_app_config(self.name).name


kinds: dict[str, Kind] = {}
KindClass = TypeVar("KindClass", bound=type[Kind])


def register(kind: KindClass) -> KindClass:
    """A class decorator that adds a kind to the site."""
    if kind.name in kinds:
        raise ImproperlyConfigured(f"Two kinds are named {kind.name!r}. Rename one of their apps.")
    if not hasattr(kind, "form"):
        kind.form = options_form(kind.model, kind.options)
    rules = type(kind.options.model_construct().dealt(Random(0)).start())
    kind.has_chance = rules.chance is not Position.chance
    if rules.legal_moves is not Position.legal_moves and not (kind.levels or kind.has_secrets):
        _add_generic_computer(kind)
    kinds[kind.name] = kind()
    return kind


def _add_generic_computer(kind: type[Kind]) -> None:
    """Give a kind the generic levels, and their evaluator unless it has chance, a judge or an engine."""
    kind.levels, hooks = GENERIC_LEVELS, kind.analysis
    if not (kind.has_chance or kind.judge is not Kind.judge or hooks.evaluator or hooks.line_finder()):
        kind.analysis = copy(hooks)
        vars(kind.analysis)["evaluator"] = generic.EVALUATOR
