"""The rules of Gomoku. Turns alternate in colour from black, and row 1 is the bottom row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from pydantic import Field, model_validator

from lobby import rules
from lobby.notation import Cell, plain
from lobby.rules import Outcome, Refusal, gettext_noop

from . import openings, renju
from .grid import BLACK, COLOURS, EMPTY, WHITE, Grid
from .openings import OPENING_STONES, RENJU_OPENINGS, RENJU_SIZE, Action, Opening, Step

Rule = Literal["freestyle", "exact", "caro", "caro_exact", "renju"]
SMALLEST_FOR_SWAP2 = 9

FOULS: dict[renju.Foul, str] = {
    "overline": gettext_noop("Black may not play %(cell)s: it would make more than five in a row."),
    "double_four": gettext_noop("Black may not play %(cell)s: it would make two fours at once."),
    "double_three": gettext_noop("Black may not play %(cell)s: it would make two open threes at once."),
}
#: Why a kind of move is refused where the step does not allow it.
ACTION_REFUSALS: dict[Action, str] = {
    "colour": gettext_noop("There is no colour to choose now. Place a stone."),
    "swap": gettext_noop("You may not swap now."),
    "declare": gettext_noop("There is no number to declare now."),
    "offer": gettext_noop("You may not offer fifth moves now."),
    "pass": gettext_noop("You may pass only once six stones are down."),
}
#: Why a stone is refused, by what the step asks for instead.
STONE_REFUSALS: dict[Action, str] = {
    "colour": gettext_noop("Choose a colour first: black or white."),
    "declare": gettext_noop("First declare how many fifth moves black must offer, from 1 to 8."),
    "offer": gettext_noop("Black’s fifth move is offered, not played. Choose the points to offer."),
}
SYMMETRIC = gettext_noop(
    "%(cell)s gives the same position as %(twin)s, reflected or rotated. Offer only one."
)
_KEYWORDS: dict[str, Action] = {
    "black": "colour",
    "white": "colour",
    "swap": "swap",
    "declare": "declare",
    "offer": "offer",
    "pass": "pass",
}
_DECLARATION = re.compile(r"declare\s*+([0-9]{1,3})")


class Options(rules.Options):
    size: int = Field(15, ge=3, le=20, description="Cells along each side of the board.")
    line: int = Field(5, ge=3, le=6, description="Stones in a row that win. At most `size`.")
    rule: Rule = Field(
        "freestyle",
        description="`freestyle`: a longer line wins too. `exact`: it does not. `caro`: it does, but five "
        "with an opposing stone at both ends does not. `caro_exact`: neither does. `renju`: black needs "
        "exactly five, and may not make an overline, two fours or two open threes. The last three need "
        "`line` 5.",
    )
    opening: Opening = Field(
        "free",
        description="`swap2`: seat 0 places three stones. Seat 1 plays `black` or `white`, or places two "
        "more and leaves that choice to seat 0. Needs `line` 5, `size` 9 or more, and not `renju`. "
        "`taraguchi10` and `soosyrv8`: the tournament openings of `renju`, which need `size` 15.",
    )

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.line > self.size:
            message = gettext_noop("A line of %(line)s does not fit on a board of %(size)s by %(size)s.")
            raise Refusal("bad_option", message, line=self.line, size=self.size)
        if self.rule in ("caro", "caro_exact", "renju") and self.line != 5:
            raise Refusal("bad_option", gettext_noop("Caro and renju are played with five in a row."))
        if self.opening == "swap2" and (self.line != 5 or self.size < SMALLEST_FOR_SWAP2):
            message = gettext_noop("Swap2 needs five in a row, on a board of 9 by 9 or more.")
            raise Refusal("bad_option", message)
        if self.opening == "swap2" and self.rule == "renju":
            raise Refusal("bad_option", gettext_noop("Swap2 cannot be combined with renju."))
        if self.opening in RENJU_OPENINGS and (self.rule, self.size) != ("renju", RENJU_SIZE):
            message = gettext_noop("Taraguchi-10 and Soosõrv-8 are for renju on a board of 15 by 15.")
            raise Refusal("bad_option", message)
        return self

    def start(self) -> "Position":
        return Position(self, Grid.empty(self.size), black=None if self.opening == "swap2" else 0)


@dataclass(frozen=True)
class View:
    #: Cells, and the moves that are not stones, such as `white`, `swap` and `pass`.
    moves: list[str]
    line: list[str]
    #: Each seat's present colour. It is None until swap2's choice.
    colours: list[str] | None
    #: Under renju, while black is to move: the forbidden cells, and why each is.
    forbidden: list[str]
    fouls: dict[str, renju.Foul]
    #: The kinds of move that the player to act may make.
    actions: list[Action] = field(default_factory=list)
    #: The side of the central square in which the next stone must lie.
    square: int | None = None
    #: How many fifth moves an offer must have, while one may be made.
    fifths: int | None = None
    #: The fifth moves on offer, until white has picked one.
    offered: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Position(rules.Position):
    options: Options
    grid: Grid
    #: The seat that plays black now. None until swap2's choice.
    black: int | None
    moves: tuple[str, ...] = ()
    #: How many of the moves are stones.
    placed: int = 0
    #: The stones of every winning run.
    line: frozenset[Cell] = frozenset()
    passes: int = 0

    @property
    def colour(self) -> int:
        """The colour of the next stone."""
        return (self.placed + self.passes) % 2

    @property
    def step(self) -> Step:
        if self.black is None:
            return openings.swap2_step(self.placed)
        if self.placed >= OPENING_STONES:
            return Step(self.colour, ("stone", "pass") if self.options.rule == "renju" else ("stone",))
        if self.options.opening == "taraguchi10":
            return openings.taraguchi_step(self.placed, self.moves)
        if self.options.opening == "soosyrv8":
            return openings.soosyrv_step(self.placed, self.moves)
        return Step(self.colour, ("stone",))

    @property
    def is_opening(self) -> bool:
        """Whether the next move is governed by an opening rule, and is not simply the best stone."""
        return self.black is None or (self.options.opening in RENJU_OPENINGS and self.placed < 5)

    def read(self, text: str) -> str:
        text = plain(text)
        if cell := Cell.read(text):
            return str(cell)
        if text in self._words():
            return text
        if self.options.opening == "soosyrv8" and (declaration := _DECLARATION.fullmatch(text)):
            return f"declare {int(declaration[1])}"
        keyword, *names = text.replace(",", " ").split() or [""]
        cells = [Cell.read(name) for name in names]
        if self.options.opening in RENJU_OPENINGS and keyword == "offer" and all(cells):
            return " ".join(["offer", *map(str, cells)])
        raise Refusal("bad_move", gettext_noop("A move is a column letter and a row number, like h8."))

    def to_act(self) -> tuple[int, ...]:
        return ((self.black or 0) ^ self.step.player,)

    def apply(self, seat: int, move: str) -> Self:
        action, step = action_of(move), self.step
        if action == "stone":
            return self._place(move, step)
        if action not in step.actions:
            raise Refusal("bad_move", ACTION_REFUSALS[action])
        moves = (*self.moves, move)
        match action:
            case "colour":
                return replace(self, moves=moves, black=seat ^ COLOURS.index(move))
            case "swap":
                return replace(self, moves=moves, black=int(not self.black))
            case "pass":
                return replace(self, moves=moves, passes=self.passes + 1)
            case "declare" if not 1 <= int(move.split()[1]) <= openings.MOST_DECLARED:
                raise Refusal("bad_move", gettext_noop("Declare a number from 1 to 8."))
            case "offer":
                self._check_offer(move.split()[1:], step)
        return replace(self, moves=moves)

    def reapply(self, seat: int, move: str) -> Self:
        """Apply a stored move.

        Unlike `apply`, accept a stone that version 0.1's looser renju rule allowed.
        """
        try:
            return self.apply(seat, move)
        except Refusal as refusal:
            if refusal.code != "forbidden_point":
                raise
            point = self._empty_point(move)
            if renju.foul(self.grid, point, released_rule=True):
                raise
            return self._with_stone(move, point)

    def outcome(self) -> Outcome | None:
        if self.line:
            return Outcome(1 - self.to_act()[0], "line")
        if self.moves[-2:] == ("pass", "pass"):
            return Outcome(None, "passed")
        if self.placed == self.options.size**2 or self._black_is_stuck():
            return Outcome(None, "full_board")
        return None

    def view(self, viewer: int | None, *, over: bool) -> View:
        points = renju.fouls(self.grid) if self._is_restricted() and not self.line else {}
        fouls = {str(self.grid.cell(point)): why for point, why in points.items()}
        step = self.step
        return View(
            moves=list(self.moves),
            line=[str(cell) for cell in sorted(self.line)],
            colours=None if self.black is None else [COLOURS[self.black], COLOURS[1 - self.black]],
            forbidden=list(fouls),
            fouls=fouls,
            actions=[] if over or self.line else list(step.actions),
            square=step.square,
            fifths=step.fifths,
            offered=openings.offered_in(self.moves) if "pick" in step.actions else [],
        )

    def is_final(self, index: int) -> bool:
        """Return whether `moves[index]` can never be taken back, as for a choice or swap of colours."""
        return action_of(self.moves[index]) in ("colour", "swap")

    def _words(self) -> tuple[str, ...]:
        """Return the one-word moves that these options have."""
        if self.options.opening in RENJU_OPENINGS:
            return "pass", "swap"
        if self.options.rule == "renju":
            return ("pass",)
        return COLOURS if self.options.opening == "swap2" else ()

    def _check_offer(self, names: Sequence[str], step: Step) -> None:
        stones = [Cell.named(name) for name in stones_in(self.moves)]
        earlier: set[Cell] = set()
        for name in names:
            self._empty_point(name)
            cell = Cell.named(name)
            if cell in earlier:
                raise Refusal("bad_move", gettext_noop("%(cell)s is offered twice."), cell=name)
            if twins := earlier & openings.twins(stones, cell):
                raise Refusal("bad_move", SYMMETRIC, cell=name, twin=str(min(twins)))
            earlier.add(cell)
        if len(names) != step.fifths:
            message = gettext_noop("Fifth moves to offer: %(needed)s. You chose %(given)s.")
            raise Refusal("bad_move", message, needed=step.fifths, given=len(names))

    def _place(self, move: str, step: Step) -> Self:
        if step.actions[0] in STONE_REFUSALS:
            raise Refusal("bad_move", STONE_REFUSALS[step.actions[0]])
        point = self._empty_point(move)
        if "pick" in step.actions and move not in (offered := openings.offered_in(self.moves)):
            message = gettext_noop("Pick one of the fifth moves on offer: %(cells)s.")
            raise Refusal("bad_move", message, cells=", ".join(offered))
        if step.square and not openings.is_in_square(Cell.named(move), step.square):
            if step.square == 1:
                raise Refusal("bad_move", gettext_noop("The first stone goes on the centre, h8."))
            message = gettext_noop("This stone must lie within the central %(side)s×%(side)s square.")
            raise Refusal("bad_move", message, side=step.square)
        if self._is_restricted() and (why := renju.foul(self.grid, point)):
            raise Refusal("forbidden_point", FOULS[why], cell=move)
        return self._with_stone(move, point)

    def _empty_point(self, name: str) -> int:
        cell = Cell.named(name)
        if not cell.is_on(self.options.size):
            raise Refusal("off_board", gettext_noop("That cell is not on the board."))
        point = self.grid.point(cell)
        if self.grid.points[point] != EMPTY:
            raise Refusal("occupied", gettext_noop("There is already a stone on %(cell)s."), cell=name)
        return point

    def _with_stone(self, move: str, point: int) -> Self:
        grid = self.grid.with_stone(point, self.colour)
        runs = [grid.run(point, step) for step in grid.steps]
        line = frozenset(grid.cell(stone) for run in runs if self._wins(run) for stone in run)
        return replace(self, grid=grid, moves=(*self.moves, move), placed=self.placed + 1, line=line)

    def _wins(self, run: range) -> bool:
        if len(run) > self.options.line:
            return not (self.options.rule in ("exact", "caro_exact") or self._is_restricted())
        if len(run) < self.options.line:
            return False
        ends = self.grid.points[run.start - run.step], self.grid.points[run.stop]
        return self.options.rule not in ("caro", "caro_exact") or ends != (1 - self.colour,) * 2

    def _is_restricted(self) -> bool:
        return self.options.rule == "renju" and self.colour == BLACK

    def _black_is_stuck(self) -> bool:
        return self._is_restricted() and all(renju.foul(self.grid, point) for point in self.grid.vacant())


def position_after(options: Options, moves: Iterable[str]) -> Position:
    """Return the position that these accepted moves lead to, each made by the seat whose turn it was."""
    position = options.start()
    for move in moves:
        position = position.reapply(position.to_act()[0], move)
    return position


def action_of(move: str) -> Action:
    """Return the kind of a move that `Position.read` gave. A picked fifth move counts as a stone."""
    return _KEYWORDS.get(move.partition(" ")[0], "stone")


def stones_in(moves: Iterable[str]) -> list[str]:
    """Return the moves that are cells."""
    return [move for move in moves if action_of(move) == "stone"]


def stone_colours(moves: Iterable[str]) -> dict[str, int]:
    """Return each stone's colour, in the order played. Colours alternate, except across a pass."""
    return {move: number % 2 for number, move in enumerate(_turns(moves)) if move != "pass"}


def next_colour(moves: Iterable[str]) -> int:
    """Return the colour of the stone that would follow these moves."""
    return WHITE if len(_turns(moves)) % 2 else BLACK


def _turns(moves: Iterable[str]) -> list[str]:
    return [move for move in moves if action_of(move) in ("stone", "pass")]
