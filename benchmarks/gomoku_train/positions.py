"""The training data: positions as the network is shown them, with what it should answer."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gomoku.computer.engine import Engine, SearchResult
from gomoku.computer.kernel import state as k
from gomoku.computer.memory import point_at
from gomoku.computer.weights import NETWORKS

#: The share of a label that comes from the next position's label. The rest is the position's own score.
TD_LAMBDA = 0.75
#: Special values of a header's `best`: the best point is not an input, or every move loses.
IDLE, NO_MOVE = -1, -2
HEADER = np.dtype(
    [
        ("network", "u1"),
        ("is_defending", "u1"),
        ("count", "u2"),
        ("last_points", "u2", (2,)),
        ("best", "i2"),
        ("label", "f4"),
    ]
)
INPUT = np.dtype([("shapes", "u4"), ("point", "u2"), ("neighbourhood", "u2"), ("is_move", "?")])


class Positions(NamedTuple):
    headers: NDArray[Any]
    #: The inputs of all the positions, end to end. A header's `count` says how many are its own.
    inputs: NDArray[Any]


def of_game(engine: Engine, results: list[SearchResult | None]) -> Positions:
    """Return the positions of the engine's game that a search could evaluate, with their labels.

    This undoes the game on the engine's board, back to its opening.
    """
    state, headers, inputs, label = engine.state, [], [np.zeros(0, INPUT)], None
    threats, networks = np.asarray(state.threats).reshape(2, -1), engine.variant.networks
    for result in reversed(results):
        played, colour = engine.stones[-1]
        engine.undo()
        if result is None:
            label = None if label is None else 1 - label
            continue
        cell, score, _depth = result
        own = 1 / (1 + math.exp(-max(-20, min(20, score / k.SCALE))))
        is_own = label is None or played != cell or abs(score) >= k.WON
        label = own if is_own else (1 - TD_LAMBDA) * own + TD_LAMBDA * (1 - label)
        if threats[1 - colour].max() == k.FIVE or threats[colour].max() >= k.UNSTOPPABLE:
            continue
        answers = engine.kernel.list_answers(state, colour, 0)
        engine.kernel.run_network(state, colour)
        shown = np.zeros(state.input_count, INPUT)
        shown["shapes"], shown["point"] = state.input_shapes[: len(shown)], state.input_points[: len(shown)]
        shown["neighbourhood"] = state.input_neighbourhoods[: len(shown)]
        shown["is_move"] = answers < 0 or np.isin(shown["point"], state.moves[:answers])
        found = np.flatnonzero((shown["point"] == point_at(*cell)) & shown["is_move"])
        best = NO_MOVE if score <= -k.WON else found[0] if len(found) else IDLE
        last_points = [point_at(*stone) for stone, _colour in engine.stones[:-3:-1]]
        network = NETWORKS.index(networks[colour % len(networks)])
        headers.append((network, answers >= 0, len(shown), last_points, best, label))
        inputs.append(shown)
    return Positions(np.array(headers, HEADER), np.concatenate(inputs))


def join(parts: Iterable[Positions]) -> Positions:
    return Positions(*map(np.concatenate, zip(*parts, strict=True)))


def write(positions: Positions, file: Path) -> None:
    np.savez(file, headers=positions.headers, inputs=positions.inputs)


def read(files: Sequence[Path]) -> Positions:
    parts = []
    for file in files:
        with np.load(file) as stored:
            parts.append(Positions(**stored))
    return join(parts)
