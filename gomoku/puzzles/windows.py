"""A board as bit sets of windows, for the prover. It knows five in a row, freestyle and renju.

A window is five consecutive points, and a point is an index of `Grid`. A set of either is an integer.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lobby.notation import Cell

from .. import renju
from ..grid import BLACK, EDGE, WHITE, Grid

LINE = 5


class Side(NamedTuple):
    """One colour's stones, and the windows that hold at least one, two, three and four of them."""

    stones: int
    #: The windows in which this colour can still win.
    live: int
    one: int
    two: int
    three: int
    four: int
    #: Whether this side is black in renju, and so has forbidden points.
    is_restricted: bool


def members(bits: int) -> Iterator[int]:
    while bits:
        highest = bits.bit_length() - 1
        yield highest
        bits ^= 1 << highest


class Windows:
    def __init__(self, size: int) -> None:
        self.grid = grid = Grid.empty(size)
        self.points = sum(1 << point for point in grid.vacant())
        #: The points of each window.
        self.points_of: list[int] = []
        #: For each point, the windows through it, and those that a stone on it would extend to an overline.
        self.through, self.beside = [0] * len(grid.points), [0] * len(grid.points)
        self.by_direction = [0] * 4
        for direction, step in enumerate(grid.steps):
            for first in grid.vacant():
                points = range(first, first + LINE * step, step)
                if all(grid.points[point] != EDGE for point in points):
                    window = 1 << len(self.points_of)
                    self.points_of.append(sum(1 << point for point in points))
                    self.by_direction[direction] |= window
                    self.beside[first - step] |= window
                    self.beside[points.stop] |= window
                    for point in points:
                        self.through[point] |= window

    def point(self, name: str) -> int:
        return self.grid.point(Cell.named(name))

    def name(self, point: int) -> str:
        return str(self.grid.cell(point))

    def after(self, moves: Iterable[str], *, is_renju: bool) -> tuple[Side, Side]:
        """Return the side to move and the other side, after these stones and passes."""
        live = sum(self.by_direction)
        mover, other = Side(0, live, 0, 0, 0, 0, is_renju), Side(0, live, 0, 0, 0, 0, False)
        for move in moves:
            other, mover = (mover, other) if move == "pass" else self.place(mover, other, self.point(move))
        return mover, other

    def place(self, side: Side, other: Side, point: int) -> tuple[Side, Side]:
        stones, live, one, two, three, four, is_restricted = side
        new = self.through[point]
        if is_restricted:
            live ^= live & self.beside[point]
        counts = one | new, two | one & new, three | two & new, four | three & new
        return (
            Side(stones | 1 << point, live, *counts, is_restricted),
            Side(other.stones, other.live ^ (other.live & new), *other[2:]),
        )

    def gaps(self, side: Side, windows: int) -> int:
        """Return the empty points of those of `windows` that are live for this side."""
        points = 0
        for window in members(windows & side.live):
            points |= self.points_of[window]
        return points & ~side.stones

    def fours(self, side: Side) -> dict[int, int]:
        """Return the points that make a four, each with the points that would then make five.

        The side must not have a four already.
        """
        found: dict[int, int] = {}
        for window in members(side.three & side.live):
            first, second = members(self.points_of[window] & ~side.stones)
            found[first] = found.get(first, 0) | 1 << second
            found[second] = found.get(second, 0) | 1 << first
        return found

    def may_make_two_threes(self, side: Side, point: int) -> bool:
        """Return False if a stone on `point` cannot make two open threes.

        True means only that it might. An open three lies in at least two windows, which this counts.
        """
        twos = side.two & side.live & self.through[point]
        return twos.bit_count() > 3 and sum((twos & it).bit_count() > 1 for it in self.by_direction) > 1

    def may_play(self, side: Side, other: Side, point: int) -> bool:
        if not side.is_restricted:
            return True
        through = self.through[point]
        is_suspect = (
            side.four & through
            or (side.three & side.live & through).bit_count() > 1
            or self.may_make_two_threes(side, point)
        )
        if not is_suspect:
            return True
        points = bytearray(self.grid.points)
        for colour, stones in ((BLACK, side.stones), (WHITE, other.stones)):
            for stone in members(stones):
                points[stone] = colour
        return renju.foul(Grid(self.grid.size, bytes(points)), point) is None


windows_for = cache(Windows)
