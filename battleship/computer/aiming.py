"""Chooses the cells to fire at, given a weight for each possible placement of a ship."""

from random import Random

import numpy as np

from lobby.notation import Cell

from . import sampling
from .placements import Placements, Weights, numbers
from .target_grid import TargetGrid

FLEETS = 384
#: A cell's bonus for lying on the search pattern. From 1.1 to 2, it saves about half a shot with five ships.
PATTERN_BONUS = 1.3
#: A review shows its chances as numbers, so it draws more fleets than a shot needs.
SURVEY_FLEETS = 1024


def by_counting(grid: TargetGrid, count: int, rng: Random) -> list[Cell]:
    placements = Placements.on(grid)
    return pick(placements, placements.counted(), count, rng)


def by_sampling(grid: TargetGrid, count: int, rng: Random) -> list[Cell]:
    placements = Placements.on(grid)
    chances = sampling.chances(placements, sampling.HUMAN_STYLES, FLEETS, rng.getrandbits(64))
    return pick(
        placements, placements.counted() if chances is None else chances, count, rng, _pattern(placements)
    )


def survey(grid: TargetGrid, count: int, rng: Random) -> tuple[dict[Cell, float], list[Cell]]:
    """Return the chance of a ship on each open cell, and the `count` best cells to fire at.

    Every fleet that agrees with the answers so far is taken to be equally likely.
    """
    placements = Placements.on(grid)
    chances = sampling.chances(placements, sampling.UNIFORM, SURVEY_FLEETS, rng.getrandbits(64))
    weights = placements.counted() if chances is None else chances
    heat = placements.heat(weights)[numbers(grid.open, grid.size)]
    # The chances must add up to the ships' cells that are not yet hit. Sampled ones do, and counts do not.
    unhit = sum(grid.afloat.elements()) - len(grid.live_hits)
    heat = np.minimum(1, heat * unhit / heat.sum())
    return dict(zip(grid.open, heat.tolist(), strict=True)), pick(placements, weights, count, rng)


def pick(
    placements: Placements, weights: Weights, count: int, rng: Random, worth: Weights | float = 1.0
) -> list[Cell]:
    """Return the `count` open cells that the most weight covers, with ties broken at random."""
    grid, cells = placements.grid, []
    left = numbers(grid.open, grid.size)
    for _shot in range(count):
        heat = (placements.heat(weights) * worth)[left]
        number = left.pop(rng.choice(np.flatnonzero(heat >= heat.max() * (1 - 1e-6)).tolist()))
        cells.append(Cell(number % grid.size, number // grid.size))
        # A salvo spreads out: one shot finds a hidden ship, and only one that was hit is worth more.
        weights = np.where(
            placements.covers[:, number], np.where(placements.hits, 0.5, 0.01) * weights, weights
        )
    return cells


def _pattern(placements: Placements) -> Weights | float:
    """Return a factor for each cell that favours every nth diagonal, where n is the shortest ship's length.

    Of the possible sets of diagonals, the one with the fewest cells left is chosen. Shots that share a
    pattern leave fewer gaps to be searched later, so the likeliest cell is not always the best.
    """
    grid, stride = placements.grid, min(placements.grid.afloat)
    if grid.live_hits or stride == 1:
        return 1.0
    y, x = np.divmod(np.arange(grid.size**2), grid.size)
    patterns = np.array([(x + way * y) % stride == offset for way in (1, -1) for offset in range(stride)])
    unsearched = placements.covers[placements.lengths == stride].any(axis=0)
    return np.where(patterns[(patterns & unsearched).sum(axis=1).argmin()], PATTERN_BONUS, 1.0)
