"""Making and undoing moves. The update is incremental: only points in line with the stone change."""

from ...grid import BLACK, EMPTY, WHITE
from .shapes import line_index, place_in_line, shape_at, shapes_in, shapes_of, window_in
from .state import (
    BOARD_START,
    FIVE,
    FORBIDDEN,
    OPEN_THREE,
    POINTS,
    STRAIGHT_FOUR,
    SUSPECT,
    WIDE_THREE,
    State,
)
from .vectors import lowest_bit, union

#: The lower of each cell's two bits in a line.
LOW_BITS = 0x5555_5555_5555_5555


def set_shapes(s: State, point: int, shapes: int, entry: int) -> int:
    """Set a point's shapes and threats, save the old ones in this undo log entry, and return the next."""
    point &= POINTS - 1  # Tells the compiler that it is not negative, which saves a test on each use.
    s.undo_log[entry & 0x7FFF] = (
        s.shapes[point] << 26 | s.threats[POINTS + point] << 18 | s.threats[point] << 10 | point
    )
    s.shapes[point] = shapes
    s.threats[point] = s.threat_of[shapes_of(s, shapes, BLACK)]
    s.threats[POINTS + point] = s.threat_of[1 << 16 | shapes_of(s, shapes, WHITE)]
    return entry + 1


def initialize(s: State) -> int:
    """Compute the shapes of an empty board."""
    for number in range(s.area):
        point, shapes = s.points[number], 0
        for direction in range(4):
            line = s.lines[line_index(s, point, direction)]
            shapes |= shapes_in(s, window_in(s, line, place_in_line(s, point, direction))) << 8 * direction
        set_shapes(s, point, shapes, 0)
    for colour in range(2):
        s.all_threats[colour] = union(s.threats, colour * POINTS + BOARD_START)
    return 0


def place(s: State, point: int, colour: int) -> int:
    """Place a stone, and update the shapes and threats of the empty points in line with it.

    Each is written even if it has not changed, since the processor would often mispredict a test for that.
    """
    entry = set_shapes(s, point, 0, s.undo_ends[s.placed])
    s.history[s.placed + 2] = point
    s.placed += 1
    s.cells[point] = colour
    s.hash ^= s.keys[colour * POINTS + point]
    for direction in range(4):
        index, at = line_index(s, point, direction), place_in_line(s, point, direction)
        line = s.lines[index] ^ (EMPTY ^ colour) << 2 * at
        s.lines[index] = line
        step, shift = s.steps[direction], 8 * direction
        empties = line >> 1 & ~line & LOW_BITS & (4 << 4 * s.reach) - 1 << 2 * (at - s.reach)
        while empties:
            other_at = lowest_bit(empties) >> 1
            empties &= empties - 1
            other = point + (other_at - at) * step & POINTS - 1
            shapes = s.shapes[other] & ~(255 << shift) | shapes_in(s, window_in(s, line, other_at)) << shift
            entry = set_shapes(s, other, shapes, entry)
    s.undo_ends[s.placed] = entry
    for side in range(2):
        s.all_threats[2 * s.placed + side] = union(s.threats, side * POINTS + BOARD_START)
    return 0


def undo(s: State) -> int:
    """Take back the last stone."""
    s.placed -= 1
    point = s.history[s.placed + 2]
    colour = s.cells[point]
    for entry in range(s.undo_ends[s.placed], s.undo_ends[s.placed + 1]):
        saved = s.undo_log[entry & 0x7FFF]
        other = saved & POINTS - 1
        s.shapes[other] = saved >> 26
        s.threats[other], s.threats[POINTS + other] = saved >> 10 & 255, saved >> 18 & 255
    for direction in range(4):
        s.lines[line_index(s, point, direction)] ^= (EMPTY ^ colour) << 2 * place_in_line(s, point, direction)
    s.cells[point] = EMPTY
    s.hash ^= s.keys[colour * POINTS + point]
    return 0


def threats_of(s: State, colour: int) -> int:
    """Return the union of the threats that this colour could make with one stone."""
    return s.all_threats[2 * s.placed + colour]


def is_foul(s: State, point: int) -> int:
    """Return whether renju forbids this point to black."""
    legality = s.legality[s.pattern_of[shapes_of(s, s.shapes[point], BLACK)]]
    if legality != SUSPECT:
        return 1 if legality == FORBIDDEN else 0
    shapes, threes = s.shapes[point], 0
    place(s, point, BLACK)
    for direction in range(4):
        shape = shapes >> 8 * direction & 15
        if shape != OPEN_THREE and shape != WIDE_THREE:
            continue
        for far in range(-3, 4):
            other = point + far * s.steps[direction]
            if shape_at(s, other, BLACK, direction) != STRAIGHT_FOUR or s.threats[other] == FIVE:
                continue
            if not is_foul(s, other):
                threes += 1
                break
    undo(s)
    return 1 if threes > 1 else 0


def may_play(s: State, point: int, colour: int) -> int:
    return not (s.is_renju and colour == BLACK and is_foul(s, point))
