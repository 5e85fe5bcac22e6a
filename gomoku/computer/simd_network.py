"""The compiled kernel's form of `kernel/network.py`. It also keeps each layer's results, for training."""

from .kernel.shapes import shapes_of
from .kernel.state import (
    HEAD,
    HIDDEN,
    HIDDEN_BIAS,
    LAYERS,
    LINE_BIASES,
    LINES,
    NEIGHBOURHOODS,
    PATTERNS,
    POOLING,
    QUERY,
    QUERY_BIAS,
    QUERY_MATRIX,
    VALUE,
    VALUE_BIAS,
    VALUE_MATRIX,
    VALUE_WEIGHTS,
    WIDTH,
    State,
)
from .simd import dot, load, matmul, relu, store, zeros


def propagate(s: State, network: int) -> float:
    for number in range(s.input_count):
        for side in range(2):
            s.input_patterns[2 * number + side] = s.pattern_of[shapes_of(s, s.input_shapes[number], side)]
    head = network * HEAD
    hidden = load(s.head, head + HIDDEN_BIAS)
    for layer in range(LAYERS):
        # Where this layer's rows begin in each table.
        ours = (network * LAYERS + layer) * 2 * PATTERNS
        around = (network * LAYERS + layer) * NEIGHBOURHOODS
        gates = (network * (LAYERS - 1) + layer) * 2 * 256
        if layer < LAYERS - 1:
            vector = load(s.head, head + LINE_BIASES + layer)
            for number in range(s.line_count):
                store(s.line_sums, layer * LINES + s.line_indexes[number], vector)
        pooled = zeros()
        for number in range(s.input_count):
            shapes, lines = s.input_shapes[number], s.lines_through[s.input_points[number]]
            vector = (
                load(s.pattern_embeddings, ours + s.input_patterns[2 * number])
                + load(s.pattern_embeddings, ours + PATTERNS + s.input_patterns[2 * number + 1])
                + load(s.neighbourhood_embeddings, around + s.input_neighbourhoods[number])
            )
            if layer:
                for shift in range(0, 32, 8):
                    line, gate = (layer - 1) * LINES + (lines >> shift & 255), gates + (shapes >> shift & 255)
                    vector = vector + relu(load(s.line_sums, line)) * load(s.gates, gate - 256)
            vector = relu(vector)
            store(s.features, layer * 400 + number, vector)
            pooled = pooled + vector
            if layer < LAYERS - 1:
                for shift in range(0, 32, 8):
                    line, gate = layer * LINES + (lines >> shift & 255), gates + (shapes >> shift & 255)
                    store(s.line_sums, line, load(s.line_sums, line) + vector * load(s.gates, gate))
        pooled = pooled * POOLING
        store(s.summary, layer, pooled)
        hidden = hidden + matmul(pooled, s.head, head + layer * WIDTH)
    hidden = relu(hidden)
    store(s.summary, HIDDEN, hidden)
    store(s.summary, QUERY, matmul(hidden, s.head, head + QUERY_MATRIX) + load(s.head, head + QUERY_BIAS))
    vector = relu(matmul(hidden, s.head, head + VALUE_MATRIX) + load(s.head, head + VALUE_BIAS))
    store(s.summary, VALUE, vector)
    return float(dot(vector, load(s.head, head + VALUE_WEIGHTS)))


def point_logit(s: State, number: int) -> float:
    return float(dot(load(s.features, (LAYERS - 1) * 400 + number), load(s.summary, QUERY)))
