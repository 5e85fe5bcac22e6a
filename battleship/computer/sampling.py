"""Estimates the chance of each placement by sampling whole fleets that agree with every answer so far.

This is sequential importance sampling. A few hundred fleets are built side by side, one ship at a time, each
ship on a placement that the earlier ones left free. A fleet that had more choices stands for more fleets, and
weighs that much more, so the result is that of drawing among all possible fleets.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .placements import Boxes, Placements, Weights, boxes_of, distances, touches_hit
from .target_grid import TargetGrid

Numbers = NDArray[np.intp]
#: This bias favours placements that cover several hits. The weights undo it, so it only reduces noise.
PROPOSAL_BIAS = 5.0
#: The distance at which two ships clash, where they may touch and where they keep apart.
GAPS = np.array([0, 1], np.int8).reshape(2, 1, 1)


class PlacementStyle(NamedTuple):
    """A way of placing a fleet, and how likely it is before the first shot."""

    prior: float
    #: How much likelier a placement is for reaching the edge of the grid.
    edge: float = 1.0
    #: Whether ships never touch, although they may.
    apart: bool = False


UNIFORM = (PlacementStyle(1.0),)
HUMAN_STYLES = (
    PlacementStyle(0.66),
    PlacementStyle(0.22, apart=True),
    PlacementStyle(0.06, edge=10),
    PlacementStyle(0.06, edge=10, apart=True),
)


def chances(
    placements: Placements, styles: tuple[PlacementStyle, ...], fleets: int, seed: int
) -> Weights | None:
    """Return the chance of a ship on each placement, or None if the sea is too crowded to finish a fleet."""
    grid = placements.grid
    if not grid.touching:
        styles = tuple(style._replace(apart=True) for style in styles if not style.apart)
    # A style's likelihood is the weight of the fleets that fit the answers, over that of all fleets.
    totals = _totals(grid.size, grid.fleet, grid.touching, styles) if len(styles) > 1 else (1.0,)
    beliefs = {
        style: style.prior * _preference_for_sunk(grid, style) / total
        for style, total in zip(styles, totals, strict=True)
        if total
    }
    beliefs = {style: belief for style, belief in beliefs.items() if belief}
    return Sample(placements, beliefs, fleets, seed).chances() if beliefs else None


@dataclass(frozen=True)
class _Drawn:
    """The last ship of one length to be drawn in open water, for the fleets that have one."""

    span: slice
    fleets: Numbers
    placement: Numbers
    #: The number of unhit ships of this length in each of `fleets`.
    ships: Numbers


class Sample:
    """A weighted sample of fleets, all built together one ship at a time. Most arrays have a row a fleet."""

    def __init__(
        self, placements: Placements, beliefs: dict[PlacementStyle, float], fleets: int, seed: int
    ) -> None:
        self.placements, self.rng = placements, np.random.default_rng(seed)
        grid, styles = placements.grid, list(beliefs)
        shares = np.sqrt([style.prior for style in styles])
        counts = np.ceil(fleets * shares / shares.sum()).astype(np.intp)
        self.style = np.repeat(np.arange(len(styles)), counts)
        self.weight = (np.array(list(beliefs.values())) / counts)[self.style]
        self.preference = _preferences(placements, styles)
        #: 1 if two placements cannot both hold a ship, indexed by the fleet's gap and the two placements.
        self.clashes = (distances(placements.boxes, placements.boxes) <= GAPS).view(np.uint8)
        self.gap = np.array([int(style.apart) for style in styles])[self.style]
        #: The number of a fleet's ships that are in a placement's way, indexed by fleet and placement.
        self.blocked = np.zeros((len(self.style), len(placements.lengths)), np.uint8)
        #: The number of ships that are yet to be drawn, indexed by fleet and length.
        self.left = np.tile([grid.afloat[n] for n in range(max(grid.afloat) + 1)], (len(self.style), 1))
        self.live_hits = self._explain_hits()
        self.hidden = [self._place_unhit(length) for length in sorted(grid.afloat, reverse=True)]

    def chances(self) -> Weights | None:
        total = self.weight.sum()
        if not total:
            return None
        share, chances = self.weight / total, np.zeros(len(self.placements.lengths))
        for fleets, placement in self.live_hits:
            np.add.at(chances, placement, share[fleets])
        # A hidden ship is taken out again and spread over every placement that the rest of its fleet leaves
        # free. That has the same mean as counting where it was drawn, and far less noise.
        for drawn in filter(None, self.hidden):
            own = self.clashes[self.gap[drawn.fleets], drawn.placement, drawn.span]
            free = self.preference[self.style[drawn.fleets], drawn.span]
            free *= self.blocked[drawn.fleets, drawn.span] == own
            each = share[drawn.fleets] * drawn.ships / np.maximum(free.sum(axis=1), 1)
            chances[drawn.span] += np.einsum("f,fp->p", each.astype(np.float32), free)
        return chances

    def _explain_hits(self) -> list[tuple[Numbers, Numbers]]:
        """Add ships to each fleet until every hit is covered, taking the first uncovered hit each time."""
        placements, laid = self.placements, []
        span = slice(0, np.count_nonzero(placements.hits))
        lengths, explains = placements.lengths[span], placements.explains[span]
        room = np.bincount(placements.lengths[span.stop :], minlength=self.left.shape[1])
        proposal = PROPOSAL_BIAS ** placements.hits[span] / (1 + room[lengths])
        unexplained = np.ones((len(self.style), explains.shape[1]), bool)
        while len(fleets := np.flatnonzero(unexplained.any(axis=1) & (self.weight > 0))):
            through = explains.T[unexplained[fleets].argmax(axis=1)]
            placement = self._draw(fleets, span, through * self.left[fleets][:, lengths] * proposal)
            self.weight[fleets] /= proposal[placement]
            self.left[fleets, lengths[placement]] -= 1
            unexplained[fleets] &= ~explains[placement]
            laid.append((fleets, placement))
        return laid

    def _place_unhit(self, length: int) -> _Drawn | None:
        """Add to each fleet its ships of this length that have not been hit."""
        found = np.flatnonzero((self.placements.lengths == length) & (self.placements.hits == 0))
        ships = self.left[:, length]
        if not len(found):
            self.weight[ships > 0] = 0
            return None
        span, last = slice(found[0], found[-1] + 1), np.zeros(len(ships), np.intp)
        for number in range(ships.max()):
            fleets = np.flatnonzero(ships > number)
            last[fleets] = self._draw(fleets, span)
        fleets = np.flatnonzero(ships > 0)
        return _Drawn(span, fleets, last[fleets], ships[fleets])

    def _draw(self, fleets: Numbers, span: slice, bias: Weights | None = None) -> Numbers:
        """Add a ship to each of these fleets, and return its placement.

        A fleet with no room gets weight 0.
        """
        odds = self.preference[self.style[fleets], span]
        odds *= self.blocked[fleets, span] == 0
        running = (odds if bias is None else odds * bias).cumsum(axis=1)
        total = running[:, -1]
        drawn = total * self.rng.random(len(fleets), np.float32)
        placement: Numbers = span.start + (running > drawn[:, None]).argmax(axis=1)
        self.weight[fleets] *= total
        self.blocked[fleets] += self.clashes[self.gap[fleets], placement]
        return placement


def _preferences(placements: Placements, styles: list[PlacementStyle]) -> NDArray[np.float32]:
    """Return how likely each style is to use each placement, where a placement in open water has 1."""
    grid = placements.grid
    on_edge = _on_edge(placements.boxes, grid.size)
    touches = (distances(placements.boxes, boxes_of(grid.sunk)) == 1).any(axis=1)
    touches |= touches_hit(placements.boxes, grid.live_hits)
    return np.array([np.where(on_edge, it.edge, 1) * ~(touches & it.apart) for it in styles], np.float32)


def _preference_for_sunk(grid: TargetGrid, style: PlacementStyle) -> float:
    boxes = boxes_of(grid.sunk)
    if style.apart and (distances(boxes, boxes) == 1).any():
        return 0.0
    return float(style.edge ** int(_on_edge(boxes, grid.size).sum()))


def _on_edge(boxes: Boxes, size: int) -> NDArray[np.bool_]:
    return np.asarray(((boxes == 0) | (boxes == size - 1)).any(axis=0))


@lru_cache(maxsize=64)
def _totals(
    size: int, fleet: tuple[int, ...], touching: bool, styles: tuple[PlacementStyle, ...]
) -> tuple[float, ...]:
    """Return, for each style, the total weight of all fleets on a grid that has had no shot."""
    sample = Sample(
        Placements.on(TargetGrid.blank(size, fleet, touching)), dict.fromkeys(styles, 1.0), 400, seed=0
    )
    return tuple(np.bincount(sample.style, sample.weight).tolist())
