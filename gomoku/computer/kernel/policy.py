"""Move generation and ordering: the candidate moves, and how likely each is to be the best."""

from ...grid import EMPTY
from .evaluation import contested_points, position_key, run_network
from .network import point_logit
from .state import (
    BLOCK,
    BOARD_START,
    CENTRE,
    DEVELOPING,
    FIVE,
    FOUR,
    MAX_HISTORY,
    NAT,
    PATTERNS,
    POINTS,
    SLIGHT,
    THREE,
    UNSTOPPABLE,
    State,
)
from .stones import may_play, threats_of
from .threats import list_defences, list_fours
from .vectors import lowest_bit, mask_at_least

#: What the highest history score adds to a move's logit.
HISTORY_LOGIT = 100
#: The logit of a point that is not an input of the network. In training, all such points share a logit of 0.
IDLE_LOGIT = -3 * NAT


def list_answers(s: State, colour: int, start: int) -> int:
    """List the only moves that do not lose at once. Return the list's end, or -1 if there is no threat."""
    if threats_of(s, 1 - colour) >= FIVE:
        return list_defences(s, colour, FIVE, start)
    if threats_of(s, 1 - colour) < UNSTOPPABLE:
        return -1
    end = list_defences(s, colour, UNSTOPPABLE, start)
    if end < 0 or threats_of(s, colour) < FOUR:
        return end
    kept = start
    for at in range(start, end):
        if s.threats[colour * POINTS + s.moves[at]] < FOUR:
            s.moves[kept] = s.moves[at]
            kept += 1
    return list_fours(s, colour, FOUR, kept)


def list_allowed(s: State, colour: int, start: int) -> int:
    end = start
    for number in range(s.area):
        point = s.points[number]
        if s.cells[point] == EMPTY and may_play(s, point, colour):
            s.moves[end] = point
            end += 1
    return end


def list_free_moves(s: State, colour: int, is_root: int, start: int) -> int:
    """List the points that build or block anything, or for a threat search's attacker those that threaten."""
    if is_root and s.attacker != colour:
        return list_allowed(s, colour, start)
    end = start
    for block in range(BOARD_START, s.points[s.area - 1] + 1, BLOCK):
        if s.attacker == colour:
            found = mask_at_least(s.threats, colour * POINTS + block, THREE)
        else:
            found = contested_points(s, block, SLIGHT)
        while found:
            s.moves[end & 0x1FFFF] = block + lowest_bit(found)
            found &= found - 1
            end += 1
    return end


def rank(s: State, colour: int, is_defending: int, start: int, end: int) -> int:
    """Store each listed move's logit in the bits above its point. Return the logit of a probability of 1."""
    if end - start < 2:
        return 0
    colour &= 1
    if s.input_key != position_key(s, colour):
        run_network(s, colour)
    network = colour & s.is_renju
    patterns = network * 4 * PATTERNS + 2 * (is_defending & 1)
    last = 2 * (network * 2 * POINTS + CENTRE - s.history[s.placed + 1])
    before = 2 * (network * 2 * POINTS + CENTRE - s.history[s.placed]) + 1
    top = -(1 << 20)
    for at in range(start & 0x1FFFF, end):
        point = s.moves[at] & POINTS - 1
        # Without the distance these points would tie, and the one in the last corner would come first.
        logit = IDLE_LOGIT - s.from_middle[point]
        if s.threats[point] | s.threats[POINTS + point] >= DEVELOPING:
            number = s.input_at[point]
            nats = point_logit(s, number) + s.pattern_logits[patterns + 4 * s.input_patterns[2 * number]]
            nats += s.pattern_logits[patterns + 4 * s.input_patterns[2 * number + 1] + 1]
            nats += (
                s.distance_logits[last + 2 * point & 0x1FFF] + s.distance_logits[before + 2 * point & 0x1FFF]
            )
            logit = int(nats * NAT)
        logit += s.history_scores[colour * POINTS + point] * HISTORY_LOGIT // MAX_HISTORY
        s.moves[at] = logit * POINTS + point
        top = max(top, logit)
    total = 0
    for at in range(start & 0x1FFFF, end):
        total += s.likelihood[min(top - (s.moves[at] >> 10), 16 * NAT - 1) & 16 * NAT - 1]
    return top + s.logarithm[total >> 8]


def update_history(s: State, colour: int, depth: int, start: int, at: int) -> int:
    """Raise the history score of the move at `at`, which caused a cutoff, and lower those tried before it."""
    change = min(MAX_HISTORY // 2, NAT + max(0, depth))
    for other in range(start, at + 1):
        slot = colour * POINTS + (s.moves[other] & POINTS - 1)
        s.history_scores[slot] += (change if other == at else -change) - s.history_scores[
            slot
        ] * change // MAX_HISTORY
    return 0


def pick(s: State, at: int, end: int) -> int:
    """Swap the likeliest remaining move to `at`, and return it. A full sort would mostly be wasted."""
    best, move = at, s.moves[at]
    for other in range((at & 0x1FFFF) + 1, end):
        if s.moves[other] > move:
            best, move = other, s.moves[other]
    s.moves[best] = s.moves[at]
    s.moves[at] = move
    return move
