"""The stones on a board. Looking along a line costs the same however many stones there are."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from lobby.notation import Cell

BLACK, WHITE, EMPTY, EDGE = range(4)
COLOURS = ("black", "white")
#: The furthest that a line can be seen on either side of a point.
REACH = 5


@dataclass(frozen=True)
class Grid:
    """A board's stones.

    A point is an index into `points`, which has a margin of EDGE so that no line wraps.
    """

    size: int
    points: bytes

    @classmethod
    def empty(cls, size: int) -> Self:
        margin = bytes([EDGE]) * (REACH * (size + 2))
        return cls(size, margin + bytes([EMPTY] * size + [EDGE]) * size + margin)

    @property
    def steps(self) -> tuple[int, int, int, int]:
        """The offsets from a point to the next one across, up, and on the two diagonals."""
        return 1, self.size + 1, self.size + 2, self.size

    def point(self, cell: Cell) -> int:
        return REACH * (self.size + 2) + cell.y * (self.size + 1) + cell.x

    def cell(self, point: int) -> Cell:
        y, x = divmod(point - REACH * (self.size + 2), self.size + 1)
        return Cell(x, y)

    def with_stone(self, point: int, colour: int) -> Self:
        return type(self)(self.size, self.points[:point] + bytes([colour]) + self.points[point + 1 :])

    def vacant(self) -> Iterator[int]:
        point = -1
        while (point := self.points.find(EMPTY, point + 1)) >= 0:
            yield point

    def line(self, point: int, step: int, reach: int) -> bytes:
        """Return the contents of the points from `reach` steps before `point` to `reach` steps after it."""
        return self.points[point - reach * step : point + reach * step + 1 : step]

    def run(self, point: int, step: int) -> range:
        """Return the points of the unbroken row of one colour that the stone on `point` is part of."""
        colour, first, last = self.points[point], point, point
        while self.points[first - step] == colour:
            first -= step
        while self.points[last + step] == colour:
            last += step
        return range(first, last + step, step)
