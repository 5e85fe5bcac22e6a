"""Fits the weights by gradient descent: those that all networks share, and each network's own."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from gomoku.computer import compiler, patterns, weights
from gomoku.computer.kernel import state as k
from gomoku.computer.memory import Variant, empty_record, new_state
from gomoku.computer.weights import NETWORKS, Weights

from .gradients import accumulate
from .positions import Positions

BATCH, DECAY = 1024, 0.1
#: The learning rate and the decay of a network's own weights, as multiples of those of the shared weights.
OWN_RATE, OWN_DECAY = 0.3, 10


def first_weights(rng: np.random.Generator) -> Weights:
    """Return randomly initialised networks, with a policy that prefers long shapes."""
    rows = {name: parts.max() + 1 for name, parts in weights.rows().items()}
    shared = {
        "pattern_embeddings": rng.normal(0.005, 0.03, (rows["pattern_embeddings"], k.WIDTH)),
        "neighbourhood_embeddings": np.zeros((rows["neighbourhood_embeddings"], k.WIDTH)),
        "gates": rng.normal(0, 0.16, (rows["gates"], k.WIDTH)),
        "head": rng.normal(0, k.WIDTH**-0.5, (k.HEAD, k.WIDTH)),
        "pattern_logits": np.zeros((rows["pattern_logits"], 4)),
        "distance_logits": np.zeros((rows["distance_logits"], 2)),
    }
    shared["head"][[k.HIDDEN_BIAS, k.VALUE_BIAS]] = 0.3
    by_shape = np.array([0, 0, 0.1, 0.2, 0.5, 1.2, 1.4, 1.5, 1.3, 2.4, 2.6, 1.8, 6, 9, 0])
    best_three = by_shape[np.array(patterns.PATTERNS)[:, 1:]].sum(axis=1)
    shared["pattern_logits"][weights.features()[:, -1]] = np.outer(best_three, [1.2, 0.9, 1.2, 0.9])
    return {
        f"{owner}.{name}": (values * (owner == "shared")).astype(np.float32)
        for owner in ("shared", *NETWORKS)
        for name, values in shared.items()
    }


@numba.njit(fastmath=True)
def gather(values: Any, parts: Any, table: Any) -> None:
    """Fill a kernel table from the weights, as `weights.tables` does, but fast enough for every step."""
    table[:] = 0
    for row in range(len(parts)):
        for part in parts[row]:
            for column in range(table.shape[1]):
                table[row, column] += values[part, column]


@numba.njit(fastmath=True)
def scatter(table: Any, parts: Any, values: Any) -> None:
    """Add a table's gradients to those of the weights that `gather` made it from, and zero the table."""
    for row in range(len(parts)):
        for part in parts[row]:
            for column in range(table.shape[1]):
                values[part, column] += table[row, column]
    table[:] = 0


@numba.njit(fastmath=True, error_model="numpy")
def adam(values: Any, gradients: Any, moments: Any, step: int, rate: np.float32, decay: np.float32) -> None:
    """Update `values` by one step of Adam with decoupled weight decay."""
    blend, tiny = np.float32(max(0.002, 1 / step)), np.float32(1e-10)
    for at in range(len(values)):
        # `tiny` keeps unused weights' moments from becoming denormal, which is slow.
        moments[0, at] += np.float32(0.1) * (gradients[at] + tiny - moments[0, at])
        moments[1, at] += blend * (gradients[at] ** 2 + tiny - moments[1, at])
        values[at] -= rate * (
            moments[0, at] / (np.sqrt(moments[1, at]) + np.float32(0.03)) + decay * values[at]
        )


class Model:
    """The weights and the training data, from which it computes losses and gradients."""

    def __init__(self, learnt: Weights, data: Positions) -> None:
        self.learnt, self.data, self.rows = learnt, data, weights.rows()
        self.starts = np.cumsum(data.headers["count"], dtype=np.int64) - data.headers["count"]
        # The largest board's lines include those of the others.
        self.state, self.gradients = new_state(Variant(20, 5), learnt, compiled=True), empty_record()

    def backpropagate(self, batch: NDArray[np.intp]) -> tuple[Weights, tuple[float, float]]:
        """Return a batch's gradients and its two losses. All its positions must be for the same network."""
        headers = self.data.headers[batch]
        network = NETWORKS[headers["network"][0]]
        found = {}
        for name, parts in self.rows.items():
            values = weights.combined(self.learnt, network, name)
            gather(values, parts, self._table(self.state, name))
            found[name] = np.zeros_like(values)
        propagate = compiler.available().propagate
        losses = accumulate(
            propagate, self.state, self.gradients, headers, self.data.inputs, self.starts[batch]
        )
        for name, parts in self.rows.items():
            scatter(self._table(self.gradients, name), parts, found[name])
        return found, losses

    def _table(self, record: Any, name: str) -> Any:
        return record[name].reshape(2, len(self.rows[name]), -1)[0]


def batches(data: Positions, numbers: NDArray[np.intp], rng: np.random.Generator) -> list[NDArray[np.intp]]:
    found = []
    for network in range(len(NETWORKS)):
        own = rng.permutation(numbers[data.headers["network"][numbers] == network])
        found += np.array_split(own, -(-len(own) // BATCH)) if len(own) else []
    return [found[at] for at in rng.permutation(len(found))]


def fit(learnt: Weights, data: Positions, epochs: int, top_rate: float) -> None:
    """Train the weights in `learnt`, in place. The newest positions are held out, to show overfitting."""
    model, rng, count = Model(learnt, data), np.random.default_rng(0), len(data.headers)
    held_out = min(20_000, count // 10)
    training, validation = np.split(np.arange(count), [count - held_out])

    def report(title: str, numbers: NDArray[np.intp]) -> None:
        parts = batches(data, numbers, rng)
        value, policy = np.average([model.backpropagate(it)[1] for it in parts], 0, [len(it) for it in parts])
        print(f"{title}: value loss {value:.4f}, policy loss {policy:.4f}", flush=True)

    print(f"{count:,} positions")
    report("Held out, before", validation)
    moments = {name: np.zeros((2, values.size), np.float32) for name, values in learnt.items()}
    steps = dict.fromkeys(("shared", *NETWORKS), 0)
    schedule = [batch for _epoch in range(epochs) for batch in batches(data, training, rng)]
    for number, batch in enumerate(schedule):
        rate = top_rate * min((number + 1) / 100, 1 - number / len(schedule))
        gradients, _losses = model.backpropagate(batch)
        network = NETWORKS[data.headers["network"][batch[0]]]
        for owner, speed, decay in (("shared", 1, DECAY), (network, OWN_RATE, DECAY * OWN_DECAY)):
            steps[owner] += 1
            for name, gradient in gradients.items():
                key, terms = f"{owner}.{name}", np.float32([rate * speed, decay])
                adam(learnt[key].ravel(), gradient.ravel(), moments[key], steps[owner], *terms)
    report("Trained on", training[-held_out:])
    report("Held out, after", validation)
