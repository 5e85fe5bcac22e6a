"""The four levels. The lower ones see less and judge more roughly; none plays a stone at random."""

import time
from random import Random

from lobby.notation import Cell

from . import novice
from .engine import Engine, Sight
from .kernel.state import NAT

SIGHTS = {
    # Only for choosing a colour: `novice.py` places its stones.
    "easy": Sight(depth=NAT, foresight=0),
    "medium": Sight(depth=2 * NAT, nodes=300, foresight=0, blur=300),
    "hard": Sight(nodes=4000, foresight=6, blur=60),
    "best": Sight(),
}
#: Until there are this many stones even `best` blurs its judgement a little, so that its openings vary.
OPENING, OPENING_BLUR = 4, 40
#: On a smaller board the first stone decides too much to be left to chance.
ROOMY = 9


def move(level: str, engine: Engine, colour: int, rng: Random, seconds: float) -> Cell:
    """Where this level puts a stone of `colour`. There must be an allowed cell."""
    size, sight = engine.terms.size, SIGHTS[level]
    if not engine.stones and size >= ROOMY:
        return Cell(size // 2 + rng.randint(-1, 1), size // 2 + rng.randint(-1, 1))
    if level == "easy":
        return novice.move(engine, colour, rng)
    if len(engine.stones) < OPENING:
        sight = sight._replace(blur=max(sight.blur, OPENING_BLUR))
    if sight.blur:
        sight = sight._replace(salt=rng.getrandbits(24) | 1)
    if only := engine.only_move(colour):
        return only
    deadline = time.monotonic() + seconds
    if level == "best" and not sight.blur and (win := engine.win_by_threats(colour, seconds / 10)):
        # The full search may know a quicker one.
        thought = engine.think(colour, seconds / 10, sight)
        return max(win, thought, key=lambda it: it.score).cell
    return engine.think(colour, deadline - time.monotonic(), sight).cell
