"""Fours: where they are, how they are answered, and victory by continuous fours (VCF).

A function that lists points writes them to `moves` from `start`, and returns where the list ends.
"""

from ...grid import BLACK, EMPTY
from .shapes import line_index, place_in_line, shape_at, shapes_in, shapes_of, window_in
from .state import (
    BLOCK,
    BOARD_START,
    CENTRE,
    CLOSED_FOUR,
    FIVE,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    LINE,
    MAX_PLY,
    POINTS,
    THREE_THREE,
    UNSTOPPABLE,
    WIN,
    State,
)
from .stones import may_play, place, threats_of, undo
from .vectors import lowest_bit, mask_at_least


def list_fours(s: State, colour: int, least: int, start: int) -> int:
    """List the allowed points that give this colour the threat `least` or more. `least` is FOUR or above."""
    end = start
    for block in range(BOARD_START, s.points[s.area - 1] + 1, BLOCK):
        found = mask_at_least(s.threats, colour * POINTS + block, least)
        while found:
            point = block + lowest_bit(found)
            found &= found - 1
            if may_play(s, point, colour):
                s.moves[end] = point
                end += 1
    return end


def threat_after(s: State, point: int, colour: int, reply: int) -> int:
    """Return what would be left of this colour's threat at `point` with an opposing stone on `reply`."""
    if reply == point:
        return 0
    direction = s.directions[reply - point + CENTRE] - 1
    if direction < 0 or shape_at(s, point, colour, direction) < CLOSED_FOUR:
        return s.threats[colour * POINTS + point]
    line = s.lines[line_index(s, point, direction)]
    line ^= (EMPTY ^ 1 - colour) << 2 * place_in_line(s, reply, direction)
    both = shapes_in(s, window_in(s, line, place_in_line(s, point, direction)))
    shapes = s.shapes[point] & ~(255 << 8 * direction) | both << 8 * direction
    return s.threat_of[colour << 16 | shapes_of(s, shapes, colour)]


def list_defences(s: State, colour: int, threat: int, start: int) -> int:
    """List the allowed points that stop the opponent's `threat`, which is FIVE or UNSTOPPABLE.

    Return -1 if the opponent has no such threat.
    """
    first = list_fours(s, 1 - colour, threat, start)
    if first == start:
        return -1
    point, end = s.moves[start], first
    if threat == FIVE and not s.is_caro:
        return start + (first == start + 1 and may_play(s, point, colour) != 0)
    s.moves[end] = point
    end += 1
    for direction in range(4):
        if CLOSED_FOUR <= shape_at(s, point, 1 - colour, direction) <= LINE:
            for far in range(-s.reach, s.reach + 1):
                if far and s.cells[point + far * s.steps[direction]] == EMPTY:
                    s.moves[end] = point + far * s.steps[direction]
                    end += 1
    kept = first
    for at in range(first, end):
        reply, danger = s.moves[at], start
        while danger < first and threat_after(s, s.moves[danger], 1 - colour, reply) < threat:
            danger += 1
        if danger == first and may_play(s, reply, colour):
            s.moves[kept] = reply
            kept += 1
    for at in range(kept - first):
        s.moves[start + at] = s.moves[first + at]
    return start + kept - first


def plain_win(s: State, colour: int, start: int) -> int:
    """Return in how many moves this colour surely wins, as its patterns alone show, or 0.

    Neither colour may have a four on the board.
    """
    if s.is_renju and colour == BLACK:
        return (
            3
            if threats_of(s, colour) >= UNSTOPPABLE and list_fours(s, colour, UNSTOPPABLE, start) > start
            else 0
        )
    if threats_of(s, colour) >= UNSTOPPABLE:
        return 3
    is_fork = threats_of(s, colour) & (FOUR_THREE | THREE_THREE) != 0
    return 5 if is_fork and s.vcf_depth and threats_of(s, 1 - colour) < FOUR else 0


def win_by_fours(s: State, colour: int, ply: int, left: int, last: int, start: int) -> int:
    """Return the score of a win by at most `left` fours in a row, or 0 if none is found.

    Unless it is forced, each four must be in line with the one before, which was at the point `last`.
    """
    s.nodes += 1
    if threats_of(s, colour) >= FIVE:
        return WIN - ply - 1
    is_forced = threats_of(s, 1 - colour) >= FIVE
    if not is_forced:
        moves = plain_win(s, colour, start)
        if moves:
            return WIN - ply - moves
    if left <= 0 or ply >= MAX_PLY or s.nodes >= s.limit:
        return 0
    # In renju white can win with a bare four, if black may not block it.
    least = FOUR if is_forced or (s.is_renju and colour != BLACK) else FOUR_PLUS
    if threats_of(s, colour) < least:
        return 0
    end = list_defences(s, colour, FIVE, start) if is_forced else list_fours(s, colour, least, start)
    for at in range(start, end):
        point = s.moves[at]
        threat = s.threats[colour * POINTS + point]
        if threat < least or (last and not is_forced and not s.directions[point - last + CENTRE]):
            continue
        place(s, point, colour)
        score = WIN - ply - 3
        replies = list_defences(s, 1 - colour, FIVE, end)
        for reply in range(end, replies):
            place(s, s.moves[reply], 1 - colour)
            score = min(score, win_by_fours(s, colour, ply + 2, left - 1, point, replies))
            undo(s)
        undo(s)
        if score and replies >= 0:
            return score
    return 0
