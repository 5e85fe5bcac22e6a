"""Classifies the shape that a stone would make along one line. The engine's rules of winning are all here.

A window is the `reach` cells on either side of a point, two bits each, without the point itself. A
shape is defined by those that one more stone leads to, so this serves every length of line and every rule.
"""

from ...grid import BLACK, EDGE, EMPTY, WHITE
from .state import (
    CLOSED_FOUR,
    CLOSED_ONE,
    CLOSED_THREE,
    CLOSED_TWO,
    DEAD,
    FOUL,
    LINE,
    OPEN_ONE,
    OPEN_THREE,
    OPEN_TWO,
    ROW,
    STRAIGHT_FOUR,
    WIDE_THREE,
    WIDE_TWO,
    WIDEST_TWO,
    State,
)

#: The mask of the lower shape in each of a point's four bytes.
LOW_SHAPES = 0x0F0F_0F0F


def line_index(s: State, point: int, direction: int) -> int:
    """Return the index in `lines` of the line through a point in this direction."""
    x, y = point & 31, point >> 5
    if direction < 2:
        return y if direction == 0 else 2 * ROW + x
    return 5 * ROW + x - y if direction == 2 else 6 * ROW + x + y


def place_in_line(s: State, point: int, direction: int) -> int:
    return point >> 5 if direction else point & 31


def window_in(s: State, line: int, place: int) -> int:
    bits = 2 * s.reach
    mask = (1 << bits) - 1
    return (line >> 2 * place - bits) & mask | ((line >> 2 * place + 2) & mask) << bits


def completion(s: State, window: int, colour: int) -> int:
    """Return what a stone in the middle of the window completes.

    That is LINE for a win, FOUL for renju's overline, DEAD for a line that does not win, or 0 for a shorter
    run.
    """
    low, high = s.reach - 1, s.reach
    while low >= 0 and (window >> 2 * low) & 3 == colour:
        low -= 1
    while high < 2 * s.reach and (window >> 2 * high) & 3 == colour:
        high += 1
    run = high - low
    if run < s.line:
        return 0
    if run > s.line:
        return LINE if not s.is_exact[colour] else FOUL if s.is_renju else DEAD
    if s.is_caro and (window >> 2 * low) & 3 == 1 - colour and (window >> 2 * high) & 3 == 1 - colour:
        return DEAD
    return LINE


def completing_cells(s: State, window: int, colour: int) -> int:
    """Return a mask of the window's empty cells on which one more stone would complete the line."""
    found = 0
    for at in range(2 * s.reach):
        if (window >> 2 * at) & 3 == EMPTY and completion(
            s, window ^ (EMPTY ^ colour) << 2 * at, colour
        ) == LINE:
            found |= 1 << at
    return found


def four_shape(s: State, window: int, colour: int) -> int:
    """Return the kind of four that a stone in the middle of the window makes, or 0 if it makes none."""
    ends = completing_cells(s, window, colour)
    if not ends:
        return 0
    # Two ends are not enough: in caro a stone on one can spoil the other.
    for at in range(2 * s.reach):
        if ends >> at & 1 and not completing_cells(s, window ^ (EMPTY ^ 1 - colour) << 2 * at, colour):
            return CLOSED_FOUR
    if s.is_renju and colour == BLACK and ends != (ends & -ends) * 0b10001:
        return FOUL
    return STRAIGHT_FOUR


def trimmed(s: State, window: int, colour: int) -> int:
    """Return the window without the cells behind the first obstacle on each side, which cannot matter."""
    for side in range(2):
        is_hidden = False
        for far in range(s.reach):
            shift = 2 * (s.reach + far if side else s.reach - 1 - far)
            cell = (window >> shift) & 3
            if is_hidden or (cell == 1 - colour and not s.is_caro):
                window |= EDGE << shift
            is_hidden = is_hidden or (cell != colour and cell != EMPTY)
    return window


def classify(s: State, window: int, colour: int) -> int:
    """Return the shape that a stone of this colour makes in the middle of the window, and cache it."""
    plain = trimmed(s, window, colour)
    shape = s.shape_of[plain] >> 4 * colour & 15
    if not shape:
        shape = completion(s, plain, colour)
    if not shape:
        shape = four_shape(s, plain, colour)
    if not shape:
        best, ways = DEAD, 0
        for at in range(2 * s.reach):
            if (plain >> 2 * at) & 3 != EMPTY:
                continue
            after = classify(s, plain ^ (EMPTY ^ colour) << 2 * at, colour)
            after = OPEN_THREE if after == WIDE_THREE else DEAD if after == FOUL else after
            if after > best:
                best, ways = after, 0
            ways += after == best
        if best == STRAIGHT_FOUR:
            shape = WIDE_THREE if ways > 1 else OPEN_THREE
        elif best == OPEN_THREE:
            shape = WIDEST_TWO if ways > 3 else WIDE_TWO if ways > 2 else OPEN_TWO
        elif best >= CLOSED_THREE:
            shape = CLOSED_THREE if best == CLOSED_FOUR else CLOSED_TWO
        else:
            shape = OPEN_ONE if best >= OPEN_TWO else CLOSED_ONE if best > DEAD else DEAD
    s.shape_of[plain] |= shape << 4 * colour
    return shape


def shapes_in(s: State, window: int) -> int:
    """Return both colours' shapes for a window: black's in the low four bits, and white's above it."""
    both = s.shape_of[window & 0xFFFFFF]
    if both < 16 or not both & 15:
        both = classify(s, window, BLACK) | classify(s, window, WHITE) << 4
        s.shape_of[window] = both
    return both


def shapes_of(s: State, shapes: int, colour: int) -> int:
    """Return one colour's four shapes from a point's `shapes`, packed into 16 bits."""
    own = shapes >> 4 * colour & LOW_SHAPES
    return (own | own >> 12) & 0xFFFF


def shape_at(s: State, point: int, colour: int, direction: int) -> int:
    return s.shapes[point] >> 8 * direction + 4 * colour & 15
