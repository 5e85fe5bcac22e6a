"""Operations on many bytes or bits at once. `simd.py` has their compiled forms."""

import numpy as np

from .state import BLOCK, BOARD_SPAN


def union(flags: list[int], start: int) -> int:
    """Return the bitwise or of the BOARD_SPAN bytes from `start`."""
    return int(np.bitwise_or.reduce(np.asarray(flags[start : start + BOARD_SPAN])))


def mask_at_least(values: list[int], start: int, least: int) -> int:
    """Return a mask with a bit for each of the BLOCK bytes from `start` that is `least` or more."""
    return int.from_bytes(
        np.packbits(np.asarray(values[start : start + BLOCK]) >= least, bitorder="little").tobytes(), "little"
    )


def lowest_bit(mask: int) -> int:
    """Return the index of the lowest set bit. `mask` must not be zero."""
    return (mask & -mask).bit_length() - 1
