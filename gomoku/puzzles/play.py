"""Playing a puzzle out: which moves win, and what the defender answers."""

from .prover import Prover, in_order
from .windows import Side, members

#: No search for a shipped puzzle takes more nodes than this. The generator checks every legal move.
NODES = 20_000
#: How many natural replies are tried before settling for whichever one the proof found.
NATURAL_REPLIES = 3


class UndecidedError(Exception):
    pass


def decided(result: bool | None) -> bool:
    if result is None:
        raise UndecidedError
    return result


def winning_moves(prover: Prover, attacker: Side, defender: Side, left: int) -> list[int]:
    board = prover.board
    if attacker.four & attacker.live:
        return list(members(board.gaps(attacker, attacker.four)))
    points = in_order([board.points], attacker.stones | defender.stones)
    return [point for point in points if decided(prover.wins_with(attacker, defender, point, left))]


def winning_move(prover: Prover, attacker: Side, defender: Side, left: int) -> int:
    """Return the most forcing of `winning_moves`, of which there must be at least one."""
    board = prover.board
    if attacker.four & attacker.live:
        return next(members(board.gaps(attacker, attacker.four)))
    groups = [board.gaps(attacker, attacker.three), board.gaps(attacker, attacker.two), board.points]
    points = in_order(groups, attacker.stones | defender.stones)
    return next(point for point in points if prover.wins_with(attacker, defender, point, left))


def longest_defence(prover: Prover, attacker: Side, defender: Side, left: int) -> int:
    """Return the reply that delays a win in `left` moves the longest, and of several the most natural."""
    board, replies = prover.board, _natural_replies(prover, attacker, defender)
    for sooner in range(left - 1, 0, -1):
        if decided(prover.defence(attacker, defender, sooner)[0]):
            continue
        for reply in replies:
            after, before = board.place(defender, attacker, reply)
            if prover.wins(before, after, sooner) is False:
                return reply
    return replies[0]


def solution(prover: Prover, attacker: Side, defender: Side, left: int) -> list[int]:
    """Return both sides' moves up to the five, with the defender resisting as long as possible."""
    point = winning_move(prover, attacker, defender, left)
    if attacker.four & attacker.live:
        return [point]
    attacker, defender = prover.board.place(attacker, defender, point)
    reply = longest_defence(prover, attacker, defender, left - 1)
    defender, attacker = prover.board.place(defender, attacker, reply)
    return [point, reply, *solution(prover, attacker, defender, left - 1)]


def refutation(prover: Prover, attacker: Side, defender: Side, left: int) -> int | None:
    """Return a reply that stops a win in `left` moves, or None if only a pass was proven to stop it."""
    _, proven = prover.defence(attacker, defender, left)
    if proven is not None and prover.board.may_play(defender, attacker, proven):
        return proven
    for reply in _natural_replies(prover, attacker, defender)[:NATURAL_REPLIES]:
        after, before = prover.board.place(defender, attacker, reply)
        if not prover.is_renju or prover.wins(before, after, left) is False:
            return reply
    return None


def _natural_replies(prover: Prover, attacker: Side, defender: Side) -> list[int]:
    """Return every legal reply, ordered by how much it blocks and then by how much it builds."""
    board = prover.board
    windows = [attacker.four, attacker.three, attacker.two]
    windows = [it & attacker.live for it in windows] + [defender.two & defender.live]
    points = in_order([board.points], attacker.stones | defender.stones)
    legal = [point for point in points if board.may_play(defender, attacker, point)]
    return sorted(legal, key=lambda point: [-(it & board.through[point]).bit_count() for it in windows])
