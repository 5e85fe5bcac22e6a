"""The computer's levels in Gomoku. docs/gomoku-engine.md explains the engine behind them.

The server imports this module to name these functions, and a worker calls them. So each imports the engine
only when called: numpy and numba are slow to load and large.
"""

import time
from random import Random

from ..rules import Options, View

#: The seconds that a level searches for, unless its caller gives a time.
SECONDS = 0.2


def easy(options: Options, view: View, seat: int, rng: Random) -> str:
    return _choose("easy", options, view, rng, SECONDS)


def medium(options: Options, view: View, seat: int, rng: Random, seconds: float = SECONDS) -> str:
    return _choose("medium", options, view, rng, seconds)


def hard(options: Options, view: View, seat: int, rng: Random, seconds: float = SECONDS) -> str:
    return _choose("hard", options, view, rng, seconds)


def best(options: Options, view: View, seat: int, rng: Random, seconds: float = SECONDS) -> str:
    return _choose("best", options, view, rng, seconds)


def prepare() -> None:
    """Compile the engine into its cache. Until that is done the levels run uncompiled, and never wait."""
    from . import compiler

    compiler.prepare()


def _choose(level: str, options: Options, view: View, rng: Random, seconds: float) -> str:
    deadline = time.monotonic() + seconds
    from . import player

    return player.choose(level, options, view.moves, rng, deadline)
