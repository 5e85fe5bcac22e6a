"""Positions whose stones were set up, in any numbers: `setup black h8 h9 white i9 next white`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lobby.analysis import SETUP
from lobby.notation import Cell, plain
from lobby.rules import Refusal, gettext_noop

from .grid import BLACK, COLOURS, WHITE, Grid
from .rules import Options, Position, stones_in

_CELLS = "((?: [a-z][0-9]{1,2})*)"
_TEXT = re.compile(f"{SETUP}(?: black{_CELLS})?(?: white{_CELLS})?(?: next (black|white))?")


@dataclass(frozen=True)
class SetUpPosition(Position):
    """A position that was set up.

    `moves` has only later moves, no opening rule applies, and seat 0 is black.
    """

    def with_next(self, colour: int) -> "SetUpPosition":
        return replace(self, passes=(colour - self.placed) % 2)

    def winning_stones(self, colour: int) -> frozenset[Cell]:
        mover, grid = self.with_next(colour), self.grid
        # Most positions have no long row, which this finds out without looking at each stone.
        row = bytes([colour]) * self.options.line
        if not any(row in grid.points[start::step] for step in grid.steps for start in range(step)):
            return frozenset()
        points = (point for point, stone in enumerate(grid.points) if stone == colour)
        runs = [
            grid.run(it, step) for it in points for step in grid.steps if grid.points[it - step] != colour
        ]
        return frozenset(grid.cell(point) for run in runs if mover._wins(run) for point in run)


def read(options: Options, text: str) -> Position:
    if not (match := _TEXT.fullmatch(plain(text))):
        raise Refusal("bad_move", gettext_noop("That is not a position that can be set up."))
    stones: dict[Cell, int] = {}
    for colour in (BLACK, WHITE):
        for cell in map(Cell.named, (match[colour + 1] or "").split()):
            if cell in stones:
                raise Refusal("occupied", gettext_noop("There is already a stone on %(cell)s."), cell=cell)
            stones[cell] = colour
    return position_of(options, stones, COLOURS.index(match[3] or "black"))


def write(stones: Mapping[Cell, int], next_colour: int) -> str:
    words = [SETUP]
    for colour, name in enumerate(COLOURS):
        if cells := sorted(cell for cell, stone in stones.items() if stone == colour):
            words += [name, *map(str, cells)]
    return " ".join([*words, "next", COLOURS[next_colour]])


def position_of(options: Options, stones: Mapping[Cell, int], next_colour: int) -> Position:
    """Return the position with these stones. If they include a winning line, the game is over."""
    empty = Grid.empty(options.size)
    points = bytearray(empty.points)
    for cell, colour in stones.items():
        if not cell.is_on(options.size):
            raise Refusal("off_board", gettext_noop("That cell is not on the board."))
        points[empty.point(cell)] = colour
    grid = Grid(options.size, bytes(points))
    position = SetUpPosition(options.model_copy(update={"opening": "free"}), grid, 0, placed=len(stones))
    black, white = position.winning_stones(BLACK), position.winning_stones(WHITE)
    if black and white:
        raise Refusal("bad_move", gettext_noop("Black and white cannot both have a winning line."))
    return replace(
        position.with_next(WHITE if black else BLACK if white else next_colour), line=black | white
    )


def stones_of(position: Position) -> dict[Cell, int]:
    """Return every stone's colour: first the stones that were set up, then the others in the order played."""
    grid = position.grid
    stones = {grid.cell(point): it for point, it in enumerate(grid.points) if it in (BLACK, WHITE)}
    played = {cell: stones.pop(cell) for cell in map(Cell.named, stones_in(position.moves))}
    return stones | played
