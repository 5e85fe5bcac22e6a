"""The easy level, a heuristic without search. Like a beginner, it looks at one line at a time."""

from random import Random

from lobby.notation import Cell

from .engine import Engine
from .kernel import state as k

#: The score of each shape that a stone would make.
SHAPE_SCORES = {
    k.CLOSED_ONE: 0.5,
    k.OPEN_ONE: 1,
    k.CLOSED_TWO: 2,
    k.OPEN_TWO: 4,
    k.WIDE_TWO: 4.5,
    k.WIDEST_TWO: 5,
    k.CLOSED_THREE: 6,
    k.OPEN_THREE: 9,
    k.WIDE_THREE: 10,
    k.CLOSED_FOUR: 11,
    k.STRAIGHT_FOUR: 40,
}
#: The chance of noticing the opponent's lines across, up, and on each diagonal. A four is always noticed.
ATTENTION = (0.9, 0.9, 0.7, 0.7)


def move(engine: Engine, colour: int, rng: Random) -> Cell:
    noticed = [rng.random() < chance for chance in ATTENTION]
    last = engine.stones[-1][0] if engine.stones else Cell(engine.variant.size // 2, engine.variant.size // 2)

    def priority(cell: Cell) -> tuple[bool, bool, float]:
        ours, theirs = engine.shapes(cell, colour), engine.shapes(cell, 1 - colour)
        building = max(SHAPE_SCORES.get(shape, 0) for shape in ours)
        blocking = max(SHAPE_SCORES.get(shape, 0) * seen for shape, seen in zip(theirs, noticed, strict=True))
        distance = max(abs(cell.x - last.x), abs(cell.y - last.y))
        score = max(building, 0.7 * blocking) * rng.uniform(0.85, 1.15) - 0.3 * distance
        return k.LINE in ours, k.LINE in theirs, score

    return max(engine.allowed(colour), key=priority)
