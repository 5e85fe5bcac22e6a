"""Allocating and filling the kernel's `State`."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, cast, get_type_hints

import numpy as np

from ..grid import EDGE, EMPTY
from . import patterns, weights
from .kernel import state as k
from .kernel.shapes import line_index, place_in_line
from .kernel.state import State

CACHE_LINE = 64


class Variant(NamedTuple):
    """The rules, as far as they matter to a search."""

    size: int
    line: int
    #: Whether a longer line fails to win. In renju that is so for black whatever this says.
    is_exact: bool = False
    is_caro: bool = False
    is_renju: bool = False

    @property
    def networks(self) -> tuple[str, ...]:
        """The names of the networks for these rules. Renju has one for black's moves and one for white's."""
        if self.is_renju:
            return ("renju_black", "renju_white")
        return ("caro" if self.is_caro else "exact" if self.is_exact else "freestyle",)


def point_at(x: int, y: int) -> int:
    return (y + k.MARGIN) * k.ROW + x + k.MARGIN


@cache
def record_type() -> np.dtype[np.void]:
    layout = [
        (name, "i8") if hint is int else (name, hint.__metadata__[0], (hint.__metadata__[1],))
        for name, hint in get_type_hints(State, include_extras=True).items()
    ]
    return np.dtype((np.record, np.dtype(layout, align=True)))


def empty_record() -> Any:
    """Return a zeroed `State` record that is aligned to a cache line, as numpy's own arrays may not be."""
    size = record_type().itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(record_type())[0]


def new_state(variant: Variant, trained: weights.Weights, *, compiled: bool) -> State:
    """Return the `State` of an empty board. Call the kernel's `initialize` on it before any other use."""
    record = empty_record()
    for name, value in (*_constants(), *_board(variant)):
        record[name] = value
    for number, network in enumerate(variant.networks):
        for name, table in weights.tables(trained, network).items():
            record[name].reshape(2, -1)[number] = table.ravel()
    if compiled:
        return cast(State, record)
    # A memoryview gives Python's own integers, which are quicker than numpy's and do not overflow.
    state = State()
    for name in record_type().names or ():
        setattr(state, name, memoryview(record[name]) if record[name].shape else int(record[name]))
    return state


def _constants() -> Iterator[tuple[str, Any]]:
    yield "keys", np.random.default_rng(0).integers(1 << 62, size=2 * k.POINTS)
    yield "pattern_of", patterns.by_shapes()
    yield "neighbourhood_of", patterns.neighbourhoods()
    yield "legality", patterns.legality()
    yield "likelihood", 4096 * np.exp(-np.arange(16 * k.NAT) / k.NAT)
    yield "logarithm", np.rint(np.log(np.maximum(np.arange(16 * 401), 16) / 16) * k.NAT)


def _board(variant: Variant) -> Iterator[tuple[str, Any]]:
    # Only the cell beyond a full line tells it from an overline, or from a blocked one.
    reach = variant.line if variant.is_exact or variant.is_caro or variant.is_renju else variant.line - 1
    steps = [1, k.ROW, k.ROW + 1, k.ROW - 1]
    points = [point_at(x, y) for y in range(variant.size) for x in range(variant.size)]
    cells, lines, directions = np.full(k.POINTS, EDGE), [-1] * k.LINES, np.zeros(2 * k.POINTS)
    cells[points] = EMPTY
    through = np.zeros((k.POINTS, 4), np.uint32)
    for direction, step in enumerate(steps):
        directions[k.CENTRE - reach * step : k.CENTRE + reach * step + 1 : step] = direction + 1
        for point in points:
            through[point, direction] = index = line_index(State(), point, direction)
            lines[index] ^= (EDGE ^ EMPTY) << 2 * place_in_line(State(), point, direction)
    yield from {
        "line": variant.line,
        "reach": reach,
        "is_caro": variant.is_caro,
        "is_renju": variant.is_renju,
    }.items()
    yield "is_exact", [variant.is_exact or variant.is_renju, variant.is_exact and not variant.is_renju]
    yield from {"area": len(points), "points": points + [0] * (400 - len(points)), "cells": cells}.items()
    yield "from_middle", np.hypot(*(np.indices((k.ROW, k.ROW)) - k.MARGIN - (variant.size - 1) / 2)).ravel()
    indexes = np.unique(through[points])
    yield "lines_through", through @ (1 << np.arange(0, 32, 8))
    yield from {"line_count": len(indexes), "line_indexes": np.resize(indexes, k.LINES)}.items()
    threats = np.array([patterns.threats(restricted=variant.is_renju), patterns.threats(restricted=False)])
    yield "threat_of", threats[:, patterns.by_shapes()].ravel()
    yield from {"lines": lines, "steps": steps, "directions": directions, "attacker": k.NOBODY}.items()
