"""Reads the weights that `benchmarks/gomoku_train` learns, and lays them out for the kernel."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import patterns
from .kernel import state as k

FILE = Path(__file__).with_name("weights.npz")
#: Stones further apart than this, across or up, all count as far.
FAR = 6

#: In renju the two colours play by different rules.
NETWORKS = ("freestyle", "exact", "caro", "renju_black", "renju_white")

Weights = dict[str, NDArray[Any]]


@cache
def read(file: Path = FILE) -> Weights:
    with np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


@cache
def features() -> NDArray[np.intp]:
    """Return each pattern's rows of weights: one for each pair of its shapes, and one for its best three.

    Similar patterns therefore share most of their weights.
    """
    shapes = np.array(patterns.PATTERNS)
    pairs = [shapes[:, low] * 15 + shapes[:, high] for high in range(4) for low in range(high)]
    codes = np.stack([*pairs, (shapes[:, 1:] @ [225, 15, 1]) + 225], axis=1)
    return np.unique(codes, return_inverse=True)[1].reshape(codes.shape)


@cache
def distances() -> NDArray[np.intp]:
    """Return a number for each offset between two points, the same for all its rotations and reflections."""
    up, across = np.divmod(np.arange(2 * k.POINTS) - k.CENTRE + k.ROW // 2, k.ROW)
    near, far = np.sort(np.abs([up, across - k.ROW // 2]), axis=0)
    return np.where(far > FAR, 0, far * (far + 1) // 2 + near)


@cache
def shape_pairs() -> NDArray[np.intp]:
    """Return the rows of weights for each byte of two shapes: one for either shape, and one for the pair."""
    pairs = np.arange(256)
    return np.stack([pairs & 15, 16 + (pairs >> 4), 32 + pairs], axis=1)


@cache
def rows() -> dict[str, NDArray[np.intp]]:
    """Return, for each row of each of the kernel's tables, the rows of weights that add up to it."""
    return {
        "pattern_embeddings": _repeated(features(), 2 * k.LAYERS),
        "neighbourhood_embeddings": np.arange(k.LAYERS * k.NEIGHBOURHOODS)[:, None],
        "gates": _repeated(shape_pairs(), 2 * (k.LAYERS - 1)),
        "head": np.arange(k.HEAD)[:, None],
        "pattern_logits": features(),
        "distance_logits": distances()[:, None],
    }


def combined(weights: Weights, network: str, name: str) -> NDArray[Any]:
    """Return a network's weights for one table, which are the shared weights plus the network's own."""
    values: NDArray[Any] = weights[f"shared.{name}"] + weights[f"{network}.{name}"]
    return values


def tables(weights: Weights, network: str) -> Weights:
    """Return one network's tables, by the names of their fields in `State`."""
    return {name: combined(weights, network, name)[parts].sum(axis=1) for name, parts in rows().items()}


def _repeated(parts: NDArray[np.intp], times: int) -> NDArray[np.intp]:
    """Return the rows of a table repeated several times, each copy with weights of its own."""
    return np.concatenate([parts + number * (parts.max() + 1) for number in range(times)])
