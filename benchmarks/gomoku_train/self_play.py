"""The engine's games against itself."""

import math
from random import Random

import numpy as np

from gomoku.computer.engine import Engine, SearchLimits, SearchResult
from gomoku.computer.kernel import state as k
from gomoku.computer.memory import Variant
from lobby.notation import Cell

#: The variants are played in turn. Renju has two networks to train, so it is played more often.
VARIANTS = [
    *[Variant(15, 5), Variant(20, 5), Variant(15, 5, is_exact=True)] * 2,
    *[Variant(15, 5, is_renju=True)] * 3,
    Variant(15, 5, is_caro=True),
]
MAX_STONES = 110
#: A search mostly evaluates positions after poor moves, so the games must have some.
POOR_MOVE_CHANCE = 0.06


def random_opening(engine: Engine, rng: Random) -> None:
    """Set up a few stones close together, anywhere on the board, that leave neither side far ahead."""
    size = engine.variant.size
    while True:
        x, y, spread = rng.randint(1, size - 2), rng.randint(1, size - 2), rng.choice((2, 2, 3, 4, 6))
        near = [it for it in Cell.grid(size) if max(abs(it.x - x), abs(it.y - y)) <= spread]
        engine.set_up([(cell, number % 2) for number, cell in enumerate(rng.sample(near, rng.randint(2, 8)))])
        score = engine.search(len(engine.stones) % 2, math.inf, SearchLimits(nodes=300)).score
        if abs(score) < rng.expovariate(1 / 200):
            return


def play(engine: Engine, rng: Random, nodes: int) -> list[SearchResult | None]:
    """Play a game, and leave it on the engine's board.

    Return the search's result for each stone after the opening, or None where the stone was forced.
    """
    random_opening(engine, rng)
    results: list[SearchResult | None] = []
    while len(engine.stones) < MAX_STONES:
        colour = len(engine.stones) % 2
        if forced := engine.only_move(colour):
            results.append(None)
            engine.place(forced, colour)
            continue
        result = engine.search(colour, math.inf, SearchLimits(nodes=nodes))
        results.append(result)
        cell = result.cell
        is_quiet = np.asarray(engine.state.threats).max() < k.FIVE and abs(result.score) < k.WON
        if is_quiet and rng.random() < POOR_MOVE_CHANCE:
            others = [it for it in engine.allowed(colour) if it != cell]
            among = rng.sample(others, len(others) // 4)
            cell = engine.search(colour, math.inf, SearchLimits(nodes=100), among=among).cell
        engine.place(cell, colour)
        if result.score >= k.WIN - 5:
            break
    return results
