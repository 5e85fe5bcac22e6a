"""From the weight of each place to the cells to fire at."""

from random import Random

import numpy as np

from lobby.notation import Cell

from . import sampling
from .chart import Chart
from .places import Places, Weights, numbers

FLEETS = 384
#: What a cell gains for lying on the pattern. Anything from 1.1 to 2 saves about half a shot with five ships.
PATTERN_BONUS = 1.3
#: A review shows its chances as numbers, so it draws more fleets than a shot needs.
SURVEY_FLEETS = 1024


def by_counting(chart: Chart, count: int, rng: Random) -> list[Cell]:
    places = Places.on(chart)
    return pick(places, places.counted(), count, rng)


def by_sampling(chart: Chart, count: int, rng: Random) -> list[Cell]:
    places = Places.on(chart)
    chances = sampling.chances(places, sampling.PEOPLE, FLEETS, rng.getrandbits(64))
    return pick(places, places.counted() if chances is None else chances, count, rng, _pattern(places))


def survey(chart: Chart, count: int, rng: Random) -> tuple[dict[Cell, float], list[Cell]]:
    """The chance of a ship on each open cell, if all fleets are equally likely, and the best to fire at."""
    places = Places.on(chart)
    chances = sampling.chances(places, sampling.NO_HABIT, SURVEY_FLEETS, rng.getrandbits(64))
    weights = places.counted() if chances is None else chances
    heat = places.heat(weights)[numbers(chart.open, chart.size)]
    # The chances add up to the cells not yet hit. Sampled ones do so already, and counts are scaled to.
    unhit = sum(chart.afloat.elements()) - len(chart.wounded)
    heat = np.minimum(1, heat * unhit / heat.sum())
    return dict(zip(chart.open, heat.tolist(), strict=True)), pick(places, weights, count, rng)


def pick(
    places: Places, weights: Weights, count: int, rng: Random, worth: Weights | float = 1.0
) -> list[Cell]:
    """The hottest open cells, with ties broken at random."""
    chart, cells = places.chart, []
    left = numbers(chart.open, chart.size)
    for _shot in range(count):
        heat = (places.heat(weights) * worth)[left]
        number = left.pop(rng.choice(np.flatnonzero(heat >= heat.max() * (1 - 1e-6)).tolist()))
        cells.append(Cell(number % chart.size, number // chart.size))
        # A salvo spreads out: one shot finds a hidden ship, and only a wounded one is worth more.
        weights = np.where(places.covers[:, number], np.where(places.hits, 0.5, 0.01) * weights, weights)
    return cells


def _pattern(places: Places) -> Weights | float:
    """Favours every nth diagonal, n being the shortest ship afloat, and of those the set nearest to done.

    The hottest cell is not always the best: shots that share a pattern leave fewer gaps to be searched later.
    """
    chart, stride = places.chart, min(places.chart.afloat)
    if chart.wounded or stride == 1:
        return 1.0
    y, x = np.divmod(np.arange(chart.size**2), chart.size)
    patterns = np.array([(x + way * y) % stride == offset for way in (1, -1) for offset in range(stride)])
    unsearched = places.covers[places.lengths == stride].any(axis=0)
    return np.where(patterns[(patterns & unsearched).sum(axis=1).argmin()], PATTERN_BONUS, 1.0)
