"""The static evaluation, which lists the network's inputs and caches its answers."""

from .network import propagate
from .shapes import LOW_SHAPES
from .state import BLOCK, BOARD_START, DEVELOPING, EVALUATIONS, POINTS, SCALE, State
from .vectors import lowest_bit, mask_at_least


def position_key(s: State, colour: int) -> int:
    """Return the hash of the position and the colour to move. The colours use two margin points' keys."""
    return s.hash ^ s.keys[colour & 1]


def contested_points(s: State, block: int, least: int) -> int:
    """Return a mask of the block's points where either colour has the threat `least` or more."""
    return mask_at_least(s.threats, block, least) | mask_at_least(s.threats, POINTS + block, least)


def neighbourhood(s: State, point: int, colour: int) -> int:
    row, shift = point >> 5, 2 * (point & 31) - 2
    beside = s.lines[row] >> shift
    cells = s.lines[row - 1 & 31] >> shift & 63 | (beside & 3) << 6 | (beside & 48) << 4
    return s.neighbourhood_of[(colour & 1) << 16 | (s.lines[row + 1] >> shift & 63) << 10 | cells]


def run_network(s: State, colour: int) -> int:
    """Return the network's score for the colour to move, and leave what the policy needs in the state."""
    count = 0
    for block in range(BOARD_START, s.points[s.area - 1] + 1, BLOCK):
        found = contested_points(s, block, DEVELOPING)
        while found:
            point = block + lowest_bit(found) & POINTS - 1
            found &= found - 1
            shapes = s.shapes[point]
            s.input_shapes[count] = (
                (shapes & LOW_SHAPES) << 4 | shapes >> 4 & LOW_SHAPES if colour else shapes
            )
            s.input_neighbourhoods[count] = neighbourhood(s, point, colour)
            s.input_points[count], s.input_at[point] = point, count
            count = count + 1 & 511
    s.input_key, s.input_count = position_key(s, colour), count
    return max(-10 * SCALE, min(10 * SCALE, int(SCALE * propagate(s, colour & s.is_renju))))


def evaluate(s: State, colour: int) -> int:
    """Return the network's score for the colour to move, cached, with the level's noise added."""
    key = position_key(s, colour)
    entry = s.evaluations[key & EVALUATIONS - 1]
    if entry >> 16 != key >> 16:
        entry = key >> 16 << 16 | run_network(s, colour) + 0x8000
        s.evaluations[key & EVALUATIONS - 1] = entry
    score = (entry & 0xFFFF) - 0x8000
    if s.noise:
        score += ((((s.hash >> 20 & 0xFFFFF) * s.noise_seed) >> 12 & 255) - 128) * s.noise >> 7
    return score
