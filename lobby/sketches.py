"""A board as a few plain shapes, from which the lobby draws small boards and link previews."""

from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Line:
    start: Point
    end: Point
    colour: str
    width: float


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float
    colour: str


@dataclass(frozen=True)
class Polygon:
    corners: tuple[Point, ...]
    colour: str


Shape = Line | Circle | Polygon


@dataclass(frozen=True)
class Sketch:
    """A picture in any units, from the top left. Later shapes are on top. A colour is `#rrggbb`."""

    width: float
    height: float
    background: str
    shapes: tuple[Shape, ...]


def rectangle(left: float, top: float, width: float, height: float, colour: str) -> Polygon:
    right, bottom = left + width, top + height
    return Polygon(((left, top), (right, top), (right, bottom), (left, bottom)), colour)


def grid(left: float, top: float, cells: int, colour: str, width: float) -> Sequence[Line]:
    """Return the lines of a square grid that has `cells` unit squares along each side."""
    across = [Line((left, top + n), (left + cells, top + n), colour, width) for n in range(cells + 1)]
    down = [Line((left + n, top), (left + n, top + cells), colour, width) for n in range(cells + 1)]
    return across + down
