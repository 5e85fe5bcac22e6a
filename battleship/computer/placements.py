"""Every placement that a ship still afloat can have, as arrays. A cell is `y * size + x`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lobby.notation import Cell

from ..ships import Ship, places
from .target_grid import TargetGrid

Flags = NDArray[np.bool_]
Weights = NDArray[np.float64]
#: The rectangles that ships cover, as four rows: their left, top, right and bottom coordinates.
Boxes = NDArray[np.int8]
#: The factor on a placement's weight for each hit that it covers, since a hit is seldom another ship's.
HIT_BONUS = 12.0


@dataclass(frozen=True)
class Placements:
    """The placements that are still possible on a grid.

    Those that cover a hit come first, and the others follow by length, longest first.
    """

    grid: TargetGrid
    lengths: NDArray[np.int64]
    boxes: Boxes
    #: Whether a placement covers a cell, indexed by placement and cell.
    covers: Flags
    #: Whether a placement covers a hit, indexed by placement and by the hit's place in `grid.live_hits`.
    explains: Flags
    hits: NDArray[np.int64]

    @classmethod
    def on(cls, grid: TargetGrid) -> "Placements":
        lengths, boxes, covers = _all_placements(grid.size, tuple(sorted(grid.afloat, reverse=True)))
        live_hits = numbers(grid.live_hits, grid.size)
        closed = np.ones(grid.size**2, bool)
        closed[numbers(grid.open, grid.size) + live_hits] = False
        hits = covers[:, live_hits].sum(axis=1)
        # A ship that lay on nothing but hits would have sunk.
        possible = ~(covers & closed).any(axis=1) & (hits < lengths)
        if not grid.touching:
            possible &= ~touches_hit(boxes, grid.live_hits)
        kept = np.concatenate([np.flatnonzero(possible & (hits > 0)), np.flatnonzero(possible & (hits == 0))])
        covers = covers[kept]
        return cls(grid, lengths[kept], boxes.take(kept, axis=1), covers, covers[:, live_hits], hits[kept])

    def heat(self, weights: Weights) -> Weights:
        """Return, for each cell, the total weight of the placements that cover it."""
        # A matrix product would make BLAS start threads on every core.
        heat: Weights = np.einsum("p,pc->c", weights, self.covers)
        return heat

    def counted(self) -> Weights:
        """Return each placement's weight by plain counting, which ignores clashes between ships.

        The weight is the number of ships that could take the placement, with a bonus for the hits that it
        covers.
        """
        ships = np.array([self.grid.afloat[length] for length in range(self.lengths.max() + 1)])
        weights: Weights = ships[self.lengths] * HIT_BONUS**self.hits * np.where(self.hits, HIT_BONUS, 1)
        return weights


def numbers(cells: Iterable[Cell], size: int) -> list[int]:
    return [y * size + x for x, y in cells]


def boxes_of(ships: Iterable[Ship]) -> Boxes:
    return np.array([(*ship.bow, *ship.stern) for ship in ships], np.int8).reshape(-1, 4).T.copy()


def distances(some: Boxes, others: Boxes) -> NDArray[np.int8]:
    """Return the distance from each of `some` to each of `others`: 1 if they touch, less if they overlap."""
    left, top, right, bottom = some[:, :, None]
    apart: NDArray[np.int8] = left - others[2]
    for gap in (others[0] - right, top - others[3], others[1] - bottom):
        np.maximum(apart, gap, out=apart)
    return apart


def touches_hit(boxes: Boxes, hits: list[Cell]) -> Flags:
    """Return whether each box touches a hit that it does not cover."""
    return np.asarray((distances(boxes, boxes_of(Ship(hit, hit) for hit in hits)) == 1).any(axis=1))


@lru_cache(maxsize=32)
def _all_placements(size: int, lengths: tuple[int, ...]) -> tuple[NDArray[np.int64], Boxes, Flags]:
    ships = [ship for length in lengths for ship in places(size, length)]
    boxes, cells = boxes_of(ships), boxes_of(Ship(cell, cell) for cell in Cell.grid(size))
    return np.array([ship.length for ship in ships]), boxes, distances(boxes, cells) < 1
