"""The rules of Gomoku. Seat 0 plays black, and row 1 is the bottom row."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from pydantic import Field, model_validator

from lobby import rules
from lobby.notation import Cell, plain
from lobby.rules import Outcome, Refusal, gettext_noop

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
COLOURS = ("black", "white")


class Options(rules.Options):
    size: int = Field(15, ge=3, le=20, description="Cells along each side of the board.")
    line: int = Field(5, ge=3, le=6, description="Stones in a row that win. At most `size`.")
    rule: Literal["freestyle"] = Field("freestyle", description="A longer line wins too.")
    opening: Literal["free"] = Field("free", description="Any first moves.")

    @model_validator(mode="after")
    def _line_fits(self) -> Self:
        if self.line > self.size:
            message = gettext_noop("A line of %(line)s does not fit on a board of %(size)s by %(size)s.")
            raise Refusal("bad_option", message, line=self.line, size=self.size)
        return self

    def start(self) -> "Position":
        return Position(self)


@dataclass(frozen=True)
class View:
    moves: list[str]
    line: list[str]
    colours: list[str]


@dataclass(frozen=True)
class Position(rules.Position):
    options: Options
    #: Whose stone is where, in the order played.
    stones: Mapping[Cell, int] = field(default_factory=dict)
    #: The stones of every winning run.
    line: frozenset[Cell] = frozenset()

    def read(self, text: str) -> str:
        cell = Cell.read(plain(text))
        if cell is None:
            raise Refusal("bad_move", gettext_noop("A move is a column letter and a row number, like h8."))
        return str(cell)

    def to_act(self) -> tuple[int, ...]:
        return (len(self.stones) % 2,)

    def apply(self, seat: int, move: str) -> Self:
        cell = Cell.named(move)
        if not cell.is_on(self.options.size):
            raise Refusal("off_board", gettext_noop("That cell is not on the board."))
        if cell in self.stones:
            raise Refusal("occupied", gettext_noop("There is already a stone on %(cell)s."), cell=move)
        runs = [self._run(cell, seat, *direction) for direction in DIRECTIONS]
        line = frozenset(stone for run in runs if len(run) >= self.options.line for stone in run)
        return replace(self, stones={**self.stones, cell: seat}, line=line)

    def outcome(self) -> Outcome | None:
        if self.line:
            return Outcome(self.stones[min(self.line)], "line")
        if len(self.stones) == self.options.size**2:
            return Outcome(None, "full_board")
        return None

    def view(self, viewer: int | None, *, over: bool) -> View:
        return View(
            moves=[str(cell) for cell in self.stones],
            line=[str(cell) for cell in sorted(self.line)],
            colours=list(COLOURS),
        )

    def _run(self, cell: Cell, seat: int, dx: int, dy: int) -> list[Cell]:
        """The unbroken row of that seat's stones which a stone on `cell` would be part of."""
        run = [cell]
        for sign in (1, -1):
            step = cell
            while self.stones.get(step := step.moved(sign * dx, sign * dy)) == seat:
                run.append(step)
        return run
