"""The engine's games against itself, played so as to leave combinations on the board."""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..computer.engine import SearchLimits, engine_for
from ..computer.kernel.state import NAT
from ..computer.memory import Variant
from .collection import SIZE
from .prover import Prover
from .windows import LINE, Side, members, windows_for

FEWEST_STONES, MOST_STONES = 10, 70
LONGEST = 12
#: A player sees chains of up to `SEEN` fours, and tries up to `TRIES` moves to stop one.
SEEN, TRIES = 4, 12
#: The share of players who play every four at once, and so have none left to delay a defeat with.
HASTY = 0.2

board = windows_for(SIZE)


class Candidate(NamedTuple):
    moves: list[str]
    attacker: Side
    defender: Side
    #: The length of a chain of fours that seems to win, or 0.
    chain: int


def candidates(rng: Random, *, is_renju: bool) -> Iterator[Candidate]:
    """Yield the positions of one game, and those after the losing moves that its players considered.

    Neither player carries out a winning attack, so the game goes on and long chains of fours build up.
    """
    engine, prover = engine_for(Variant(SIZE, LINE, is_renju=is_renju)), Prover(board, 0, is_renju=is_renju)
    limits = SearchLimits(2 * NAT, 100, vcf_depth=0, noise=200, noise_seed=rng.getrandbits(24) | 1)
    is_hasty = [rng.random() < HASTY, rng.random() < HASTY]
    moves = rng.sample([f"{column}{row}" for column in "fghij" for row in range(6, 11)], 3)
    mover, other = board.after(moves, is_renju=is_renju)
    engine.set_up([(board.grid.cell(board.point(move)), at % 2) for at, move in enumerate(moves)])

    def after(point: int) -> Candidate:
        defender, attacker = board.place(mover, other, point)
        return Candidate([*moves, board.name(point)], attacker, defender, shortest_chain(attacker, defender))

    while len(moves) < MOST_STONES:
        colour, has_room = len(moves) % 2, len(moves) >= FEWEST_STONES
        points, winning = _choices(prover, mover, other, is_hasty=is_hasty[colour])
        if has_room and shortest_chain(other, mover) > 2:
            yield from map(after, winning)
            promise = {point: _promise(prover, after(point)) for point in points}
            if (best := max(promise.values(), default=0)) > 0:
                points = [point for point in points if promise[point] == best]
        if has_room and shortest_chain(mover, other) > SEEN:
            points = _waiting_moves(prover, mover, other) or points
        cells = [board.grid.cell(point) for point in points]
        for _ in range(min(TRIES, len(cells))):
            cell = engine.search(colour, math.inf, limits, among=cells).cell
            candidate = after(board.grid.point(cell))
            if has_room:
                yield candidate
            if not 0 < candidate.chain <= SEEN:
                break
            cells.remove(cell)
        else:
            return
        engine.place(cell, colour)
        moves, mover, other, _ = candidate


def shortest_chain(attacker: Side, defender: Side, left: int = LONGEST, windows: int = -1) -> int:
    """Return the length of a win by fours, or 0. It is a quick guess, in which each four uses the last."""
    if attacker.four & attacker.live:
        return 1
    if defender.four & defender.live:
        return 0
    best = 0
    for point in members(board.gaps(attacker, attacker.three & windows)):
        if left < 2 or not board.may_play(attacker, defender, point):
            continue
        ours, theirs = board.place(attacker, defender, point)
        block, *others = members(board.gaps(ours, ours.four))
        if others or not board.may_play(theirs, ours, block):
            return 2
        theirs, ours = board.place(theirs, ours, block)
        if left > 2 and (length := shortest_chain(ours, theirs, left - 1, board.through[point])):
            best, left = length + 1, length
    return best


def _choices(prover: Prover, mover: Side, other: Side, *, is_hasty: bool) -> tuple[list[int], list[int]]:
    """Return the moves to choose from, and separately the double threes, which would end the game."""
    fours = board.gaps(mover, mover.three)
    choices = board.gaps(other, other.four) or prover.blocks(other, mover)
    if choices is None:
        near = board.gaps(mover, mover.two) | board.gaps(other, other.two) or board.gaps(other, other.one)
        choices = fours if is_hasty and fours else (near | board.gaps(other, other.three)) & ~fours
    points: list[int] = []
    winning: list[int] = []
    for point in members(choices):
        if board.may_play(mover, other, point):
            is_double = board.may_make_two_threes(mover, point) and not fours >> point & 1
            is_winning = is_double and prover.blocks(*board.place(mover, other, point)) == 0
            (winning if is_winning else points).append(point)
    return points, winning


def _promise(prover: Prover, candidate: Candidate) -> float:
    """Score how near a position is to a long puzzle, which needs a long chain against a double three."""
    _, attacker, defender, chain = candidate
    if chain <= SEEN or defender.four & defender.live or prover.forks(defender, attacker):
        return 0
    points = members(board.gaps(defender, defender.two))
    return chain + 0.5 * any(board.may_make_two_threes(defender, point) for point in points)


def _waiting_moves(prover: Prover, mover: Side, other: Side) -> list[int]:
    """Return the moves that neither threaten nor defend, or none if the mover must answer a threat."""
    if other.four & other.live or prover.forks(other, mover):
        return []
    busy = board.gaps(mover, mover.two) | board.gaps(other, other.two)
    return list(members(board.gaps(mover, mover.one) & ~busy))
