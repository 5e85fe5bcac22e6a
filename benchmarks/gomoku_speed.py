"""Measures how many nodes a second the Gomoku engine searches, compiled and uncompiled.

    python benchmarks/gomoku_speed.py

The positions come from its own games, which are the same in every run. docs/gomoku-engine.md has the results.
"""

import math
import time
from collections.abc import Iterator
from itertools import islice
from random import Random

from gomoku.computer import compiler, levels
from gomoku.computer.engine import Engine, SearchLimits
from gomoku.computer.kernel.state import WON
from gomoku.computer.memory import Variant
from lobby.notation import Cell

VARIANT = Variant(15, 5)
POSITIONS = 20

Stones = list[tuple[Cell, int]]


def positions(engine: Engine, rng: Random) -> Iterator[Stones]:
    """Yield undecided positions from the middle of games that the level `hard` plays against itself."""
    while True:
        engine.set_up([])
        for number in range(rng.randint(8, 30)):
            if abs(engine.search(number % 2, math.inf, SearchLimits(nodes=2000)).score) >= WON:
                break
            engine.place(levels.move("hard", engine, number % 2, rng, math.inf), number % 2)
        else:
            yield list(engine.stones)


def speed(engine: Engine, boards: list[Stones], nodes: int) -> float:
    """Return the nodes searched in a second of CPU time, so that other work on the machine matters little."""
    searched, started = 0, time.process_time()
    for stones in boards:
        engine.set_up(stones)
        engine.search(len(stones) % 2, math.inf, SearchLimits(nodes=nodes))
        searched += int(engine.state.nodes)
    return searched / (time.process_time() - started)


def main() -> None:
    compiler.prepare()
    engine = Engine(VARIANT, compiler.available())
    boards = list(islice(positions(engine, Random(0)), POSITIONS))
    if engine.kernel is not compiler.PLAIN:
        print(f"Compiled: {speed(engine, boards, 300_000):,.0f} nodes a second")
    print(f"Uncompiled: {speed(Engine(VARIANT, compiler.PLAIN), boards, 3000):,.0f} nodes a second")


if __name__ == "__main__":
    main()
