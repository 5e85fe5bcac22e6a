"""The points that renju forbids to black."""

from collections import Counter
from functools import lru_cache
from typing import Literal, NamedTuple

from .grid import BLACK, EMPTY, Grid

Foul = Literal["overline", "double_four", "double_three"]
#: The index of a line's middle point. A five through it ends within 4 steps, and step 5 shows an overline.
MIDDLE = 5


class Shape(NamedTuple):
    """What a black stone makes along one line."""

    run: int
    fours: int
    #: Where, in steps from the stone, one more would make a straight four.
    straighteners: tuple[int, ...]


def foul(grid: Grid, point: int, *, released_rule: bool = False) -> Foul | None:
    """Return why black may not play this empty point, or None if black may.

    By RIF's definition, a three can become a straight four without making five at the same time.
    Version 0.1 lacked that condition, and `released_rule` judges as it did, to replay its games.
    """
    shapes = [(step, _shape(grid.line(point, step, MIDDLE))) for step in grid.steps]
    if any(shape.run == 5 for _step, shape in shapes):
        return None
    if any(shape.run > 5 for _step, shape in shapes):
        return "overline"
    if sum(shape.fours for _step, shape in shapes) > 1:
        return "double_four"
    threes = [(step, shape.straighteners) for step, shape in shapes if shape.straighteners]
    if len(threes) < 2:
        return None
    after = grid.with_stone(point, BLACK)

    def makes_straight_four(other: int) -> bool:
        if not released_rule and _makes_five(after, other):
            return False
        return foul(after, other, released_rule=released_rule) is None

    are_open = [any(makes_straight_four(point + far * step) for far in ways) for step, ways in threes]
    return "double_three" if sum(are_open) > 1 else None


def fouls(grid: Grid) -> dict[int, Foul]:
    """Return every forbidden point. A foul needs four black stones within four steps, so few are tried."""
    offsets = [far * step for step in grid.steps for far in range(1 - MIDDLE, MIDDLE) if far]
    black = [point for point, stone in enumerate(grid.points) if stone == BLACK]
    near = Counter(point + offset for point in black for offset in offsets)
    return {point: why for point in grid.vacant() if near[point] >= 4 and (why := foul(grid, point))}


def _makes_five(grid: Grid, point: int) -> bool:
    return any(_shape(grid.line(point, step, MIDDLE)).run == 5 for step in grid.steps)


@lru_cache(maxsize=1 << 14)
def _shape(around: bytes) -> Shape:
    line = _with_black(around, MIDDLE)
    if _run(line) >= 5:
        return Shape(_run(line), 0, ())
    if ends := _five_makers(line):
        return Shape(_run(line), 1 if _is_straight(ends) else len(ends), ())
    straighteners = [
        at - MIDDLE
        for at in range(MIDDLE - 3, MIDDLE + 4)
        if line[at] == EMPTY and _is_straight(_five_makers(_with_black(line, at)))
    ]
    return Shape(_run(line), 0, tuple(straighteners))


def _five_makers(line: bytes) -> list[int]:
    """Return the empty places that would make exactly five through the middle."""
    return [at for at in range(1, 2 * MIDDLE) if line[at] == EMPTY and _run(_with_black(line, at)) == 5]


def _is_straight(five_makers: list[int]) -> bool:
    """Return whether the places that make five are the two ends of the same four stones."""
    return len(five_makers) == 2 and five_makers[1] - five_makers[0] == 5


def _run(line: bytes) -> int:
    black = bytes([BLACK])
    return len(line) - len(line[:MIDDLE].rstrip(black)) - len(line[MIDDLE:].lstrip(black))


def _with_black(line: bytes, at: int) -> bytes:
    return line[:at] + bytes([BLACK]) + line[at + 1 :]
