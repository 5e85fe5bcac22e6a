"""The neural network, in numpy. `simd_network.py` computes the same for the compiled kernel.

In each layer a point's features come from its two patterns and its neighbourhood. They are added up along its
four lines, and the next layer reads those sums, so a point learns of the threats that it shares a line with.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import state as k
from .state import LAYERS, WIDTH, State

#: The shift of each direction's byte in a 32-bit word.
SHIFTS = np.arange(0, 32, 8)

Floats = NDArray[np.floating]


def propagate(s: State, network: int) -> float:
    """Return the log-odds that the mover wins, computed from the inputs that the state lists."""
    count = s.input_count
    shapes = np.asarray(s.input_shapes)[:count, None] >> SHIFTS & 255
    lines = np.asarray(s.lines_through)[np.asarray(s.input_points)[:count], None] >> SHIFTS & 255
    patterns = np.asarray(s.pattern_of)[np.array([shapes & 15, shapes >> 4]) @ (1 << SHIFTS // 2)]
    np.asarray(s.input_patterns)[: 2 * count] = patterns.T.ravel()
    by_pattern = _vectors(s.pattern_embeddings, network, LAYERS, 2, k.PATTERNS)
    by_neighbourhood = _vectors(s.neighbourhood_embeddings, network, LAYERS, k.NEIGHBOURHOODS)
    gates, head = _vectors(s.gates, network, LAYERS - 1, 2, 256), _vectors(s.head, network, k.HEAD)

    hidden, from_lines = head[k.HIDDEN_BIAS], np.zeros(WIDTH)
    for layer in range(LAYERS):
        embedded = by_pattern[layer, 0, patterns[0]] + by_pattern[layer, 1, patterns[1]]
        features = _relu(embedded + by_neighbourhood[layer, s.input_neighbourhoods[:count]] + from_lines)
        hidden = hidden + features.sum(axis=0) * k.POOLING @ head[layer * WIDTH :][:WIDTH]
        if layer < LAYERS - 1:
            sums = _line_sums(lines, features[:, None] * gates[layer, 0, shapes])
            from_lines = (_relu(sums + head[k.LINE_BIASES + layer])[lines] * gates[layer, 1, shapes]).sum(
                axis=1
            )
    hidden = _relu(hidden)
    query = hidden @ head[k.QUERY_MATRIX :][:WIDTH] + head[k.QUERY_BIAS]
    np.asarray(s.point_logits)[:count] = features @ query
    return float(_relu(hidden @ head[k.VALUE_MATRIX :][:WIDTH] + head[k.VALUE_BIAS]) @ head[k.VALUE_WEIGHTS])


def point_logit(s: State, number: int) -> float:
    """Return the network's part of the logit of a move on the input with this number."""
    return s.point_logits[number]


def _vectors(table: list[float], network: int, *shape: int) -> Floats:
    vectors: Floats = np.asarray(table).reshape(2, *shape, WIDTH)[network]
    return vectors


def _line_sums(lines: NDArray[np.intp], vectors: Floats) -> NDArray[Any]:
    places = lines[..., None] * WIDTH + np.arange(WIDTH)
    return np.bincount(places.ravel(), vectors.ravel(), k.LINES * WIDTH).reshape(-1, WIDTH)


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0)
