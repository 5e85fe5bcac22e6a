"""The patterns that a point can have, and the threat that each makes."""

from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from .kernel import state as k

#: Each pattern is a point's four shapes, weakest first. Pattern 0 is a point that holds a stone.
PATTERNS = [(0, 0, 0, 0), *combinations_with_replacement(range(k.DEAD, k.FOUL + 1), 4)]


@cache
def by_shapes() -> NDArray[np.uint16]:
    """Return the table of each pattern's number, by its four shapes packed into 16 bits in any order."""
    shifts = np.arange(0, 16, 4, dtype=np.uint16)
    in_order = np.sort(np.arange(1 << 16, dtype=np.uint16)[:, None] >> shifts & 15, axis=1)
    numbers = np.zeros(1 << 16, np.uint16)
    numbers[np.array(PATTERNS) @ (1 << shifts)] = np.arange(len(PATTERNS))
    found: NDArray[np.uint16] = numbers[in_order @ (1 << shifts)]
    return found


@cache
def neighbourhoods() -> NDArray[np.intp]:
    """Return the table that numbers each neighbourhood, with one number for all its symmetries.

    An index is the mover's colour, followed by two bits for each of the eight cells around a point, row by
    row.
    """
    places = np.insert(np.arange(8), 4, -1).reshape(3, 3)
    orders = [np.delete(np.rot90(it, turns), 4) for it in (places, places.T) for turns in range(4)]
    # In base 3: no stone, the mover's, the opponent's.
    digits = np.arange(3**8)[:, None] // 3 ** np.arange(8) % 3
    numbers = np.unique((digits[:, orders] @ 3 ** np.arange(8)).min(axis=1), return_inverse=True)[1]
    cells = np.arange(1 << 16)[:, None] >> np.arange(0, 16, 2) & 3
    digit_of = np.array([[1, 2, 0, 0], [2, 1, 0, 0]])
    found: NDArray[np.intp] = numbers[digit_of[:, cells] @ 3 ** np.arange(8)].ravel()
    return found


@cache
def threats(*, restricted: bool) -> list[int]:
    """Return the threat that each pattern makes.

    `restricted` is for black in renju, for whom two threes count as one at best.
    """
    found = [_threat(shapes) for shapes in PATTERNS]
    if not restricted:
        return found
    return [
        k.DEVELOPING if verdict == k.FORBIDDEN else k.THREE if threat == k.THREE_THREE else threat
        for threat, verdict in zip(found, legality(), strict=True)
    ]


@cache
def legality() -> list[int]:
    """Return, for each pattern, whether renju allows it to black, forbids it, or needs a closer look."""
    return [_legality(shapes) for shapes in PATTERNS]


def _threat(shapes: tuple[int, ...]) -> int:
    second, first = shapes[2:]
    if k.LINE in shapes:
        return k.FIVE
    if first >= k.STRAIGHT_FOUR or second == k.CLOSED_FOUR:
        return k.UNSTOPPABLE
    if first == k.CLOSED_FOUR:
        return k.FOUR_THREE if second >= k.OPEN_THREE else k.FOUR_PLUS if second >= k.OPEN_TWO else k.FOUR
    if first >= k.OPEN_THREE:
        return k.THREE_THREE if second >= k.OPEN_THREE else k.THREE
    if first >= k.OPEN_TWO or second == k.CLOSED_TWO:
        return k.DEVELOPING
    return k.SLIGHT if first == k.CLOSED_TWO else k.NO_THREAT


def _legality(shapes: tuple[int, ...]) -> int:
    if k.LINE in shapes:
        return k.ALLOWED
    if k.FOUL in shapes or shapes[2] >= k.CLOSED_FOUR:
        return k.FORBIDDEN
    return k.SUSPECT if shapes.count(k.OPEN_THREE) + shapes.count(k.WIDE_THREE) > 1 else k.ALLOWED
