"""The four levels. The lower ones search less, with a noisy evaluation; none plays a stone at random."""

import time
from random import Random

from lobby.notation import Cell

from . import easy_level
from .engine import Engine, SearchLimits
from .kernel.state import NAT

LIMITS = {
    # `easy` uses these limits only to choose a colour. `easy_level.py` places its stones.
    "easy": SearchLimits(depth=NAT, vcf_depth=0),
    "medium": SearchLimits(depth=NAT, nodes=300, vcf_depth=0, noise=500),
    "hard": SearchLimits(nodes=800, vcf_depth=6, noise=60),
    "best": SearchLimits(),
}
#: Until there are this many stones even `best` has a little noise, so that its openings vary.
OPENING, OPENING_NOISE = 4, 40
#: On a smaller board the first stone decides too much to be left to chance.
MIN_SIZE_FOR_RANDOM_START = 9


def move(level: str, engine: Engine, colour: int, rng: Random, seconds: float) -> Cell:
    """Return the cell on which a level puts a stone of `colour`. The colour must have an allowed cell."""
    size, limits = engine.variant.size, LIMITS[level]
    if not engine.stones and size >= MIN_SIZE_FOR_RANDOM_START:
        return Cell(size // 2 + rng.randint(-1, 1), size // 2 + rng.randint(-1, 1))
    if level == "easy":
        return easy_level.move(engine, colour, rng)
    if len(engine.stones) < OPENING:
        limits = limits._replace(noise=max(limits.noise, OPENING_NOISE))
    if limits.noise:
        limits = limits._replace(noise_seed=rng.getrandbits(24) | 1)
    if only := engine.only_move(colour):
        return only
    deadline = time.monotonic() + seconds
    if level == "best" and not limits.noise and (win := engine.win_by_threats(colour, seconds / 10)):
        # The full search may find a quicker win than the threat search did.
        result = engine.search(colour, seconds / 10, limits)
        return max(win, result, key=lambda it: it.score).cell
    return engine.search(colour, deadline - time.monotonic(), limits).cell
