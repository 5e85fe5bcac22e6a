"""Backpropagation. The engine's own forward pass fills the `State` `s`, and the `State` `g` holds gradients.

The loss is the cross-entropy of the policy, plus that of the evaluation times VALUE_WEIGHT.
"""

from typing import Any

import numba
import numpy as np

from gomoku.computer import simd
from gomoku.computer.kernel import state as k
from gomoku.computer.kernel.state import LAYERS, WIDTH
from gomoku.computer.simd import dot, load, relu, store, zeros

from .positions import IDLE, NO_MOVE

VALUE_WEIGHT = 4.0
LAST_FEATURES = (LAYERS - 1) * 400

#: The decorator for functions that allocate nothing, which can do without numba's runtime.
compiled = numba.njit(fastmath=True, error_model="numpy", _nrt=False)


@simd.intrinsic(simd.VECTOR)
def where_positive(builder: Any, output: Any, gradient: Any) -> Any:
    """Return the gradient at a rectifier's input, given its output and the gradient there."""
    return builder.select(builder.fcmp_ordered(">", output, simd.FLOATS(None)), gradient, simd.FLOATS(None))


@compiled
def add(table: Any, row: int, vector: Any) -> None:
    store(table, row, load(table, row) + vector)


@compiled
def back_through_matrix(s: Any, g: Any, matrix: int, source: int, gradient: Any) -> None:
    """Backpropagate through the product of a matrix of `head` and the vector `source` of `summary`."""
    for lane in range(WIDTH):
        add(g.head, matrix + lane, gradient * s.summary[source * WIDTH + lane])
        g.summary[source * WIDTH + lane] += dot(load(s.head, matrix + lane), gradient)


@compiled
def logit_rows(s: Any, header: Any, number: int) -> tuple[int, int, int, int]:
    """Return the indexes of an input's logit terms: two in `pattern_logits`, two in `distance_logits`."""
    offset = k.CENTRE + s.input_points[number]
    return (
        4 * s.input_patterns[2 * number] + 2 * header.is_defending,
        4 * s.input_patterns[2 * number + 1] + 2 * header.is_defending + 1,
        2 * (offset - header.last_points[0]),
        2 * (offset - header.last_points[1]) + 1,
    )


@compiled
def back_from_policy(s: Any, g: Any, header: Any, inputs: Any, odds: Any) -> float:
    """Add the policy's gradients to `g`, and return its loss.

    All the points that are not inputs count together as one move, whose logit is 0.
    """
    query, total = load(s.summary, k.QUERY), 1.0
    for number in range(header.count):
        if inputs[number].is_move:
            ours, theirs, last, before = logit_rows(s, header, number)
            logit = dot(load(s.features, LAST_FEATURES + number), query)
            logit += s.pattern_logits[ours] + s.pattern_logits[theirs]
            odds[number] = np.exp(
                min(np.float32(60), logit + s.distance_logits[last] + s.distance_logits[before])
            )
            total += odds[number]
    for number in range(header.count):
        if inputs[number].is_move:
            error = odds[number] / total - (number == header.best)
            ours, theirs, last, before = logit_rows(s, header, number)
            g.pattern_logits[ours] += error
            g.pattern_logits[theirs] += error
            g.distance_logits[last] += error
            g.distance_logits[before] += error
            store(g.features, LAST_FEATURES + number, query * error)
            add(g.summary, k.QUERY, load(s.features, LAST_FEATURES + number) * error)
    return np.log(total / (1.0 if header.best == IDLE else odds[header.best] + 1e-20))


@compiled
def back_through_head(s: Any, g: Any, error: float) -> None:
    add(g.head, k.VALUE_WEIGHTS, load(s.summary, k.VALUE) * error)
    gradient = where_positive(load(s.summary, k.VALUE), load(s.head, k.VALUE_WEIGHTS) * error)
    add(g.head, k.VALUE_BIAS, gradient)
    back_through_matrix(s, g, k.VALUE_MATRIX, k.HIDDEN, gradient)
    add(g.head, k.QUERY_BIAS, load(g.summary, k.QUERY))
    back_through_matrix(s, g, k.QUERY_MATRIX, k.HIDDEN, load(g.summary, k.QUERY))
    gradient = where_positive(load(s.summary, k.HIDDEN), load(g.summary, k.HIDDEN))
    add(g.head, k.HIDDEN_BIAS, gradient)
    for layer in range(LAYERS):
        back_through_matrix(s, g, layer * WIDTH, layer, gradient)


@compiled
def back_through_layer(s: Any, g: Any, layer: int) -> None:
    pooled = load(g.summary, layer) * k.POOLING
    for number in range(s.input_count):
        shapes, lines = s.input_shapes[number], s.lines_through[s.input_points[number]]
        features, gradient = load(s.features, layer * 400 + number), pooled
        if layer == LAYERS - 1:
            gradient = gradient + load(g.features, LAST_FEATURES + number)
        else:
            for shift in range(0, 32, 8):
                gate = 2 * layer * 256 + (shapes >> shift & 255)
                from_line = load(g.line_sums, layer * k.LINES + (lines >> shift & 255))
                gradient = gradient + from_line * load(s.gates, gate)
                add(g.gates, gate, from_line * features)
        gradient = where_positive(features, gradient)
        add(g.neighbourhood_embeddings, layer * k.NEIGHBOURHOODS + s.input_neighbourhoods[number], gradient)
        for side in range(2):
            add(
                g.pattern_embeddings,
                (2 * layer + side) * k.PATTERNS + s.input_patterns[2 * number + side],
                gradient,
            )
        if layer:
            for shift in range(0, 32, 8):
                gate = (2 * layer - 1) * 256 + (shapes >> shift & 255)
                line = (layer - 1) * k.LINES + (lines >> shift & 255)
                add(g.gates, gate, gradient * relu(load(s.line_sums, line)))
                add(
                    g.line_sums, line, where_positive(load(s.line_sums, line), gradient * load(s.gates, gate))
                )
    for number in range(s.line_count if layer else 0):
        line = (layer - 1) * k.LINES + s.line_indexes[number]
        add(g.head, k.LINE_BIASES + layer - 1, load(g.line_sums, line))


@numba.njit(fastmath=True)
def accumulate(propagate: Any, s: Any, g: Any, headers: Any, inputs: Any, starts: Any) -> tuple[float, float]:
    """Add these positions' gradients to `g`, and return the mean losses of the evaluation and the policy."""
    odds, value_loss, policy_loss, moves = np.zeros(400, np.float32), 0.0, 0.0, 0
    for at in range(len(headers)):
        header = headers[at]
        shown = inputs[starts[at] : starts[at] + header.count]
        s.input_count = header.count
        for number in range(header.count):
            s.input_shapes[number], s.input_points[number] = shown[number].shapes, shown[number].point
            s.input_neighbourhoods[number] = shown[number].neighbourhood
            store(g.features, LAST_FEATURES + number, zeros())
        for number in range(s.line_count):
            for layer in range(LAYERS - 1):
                store(g.line_sums, layer * k.LINES + s.line_indexes[number], zeros())
        g.summary[:] = 0
        output = propagate(s, 0)
        value_loss += np.logaddexp(0, output) - header.label * output
        if header.best != NO_MOVE:
            policy_loss += back_from_policy(s, g, header, shown, odds)
            moves += 1
        back_through_head(s, g, VALUE_WEIGHT * (0.5 + 0.5 * np.tanh(output / 2) - header.label))
        for layer in range(LAYERS - 1, -1, -1):
            back_through_layer(s, g, layer)
    return value_loss / len(headers), policy_loss / max(1, moves)
