"""An exact search for a win within a number of moves. docs/puzzles.md explains it.

The engine prunes unlikely moves, so it cannot show that there is no win. This search leaves a move out only
where that cannot change the answer, and gives None where an answer would take too long. It is plain Python
and counts nodes, so it gives the same answer on any machine.
"""

from collections.abc import Iterator

from .windows import Side, Windows, members

#: With more moves left than this, moves that threaten nothing are too many to search.
QUIET_DEPTH = 4


class OutOfNodesError(Exception):
    pass


class Prover:
    """Proves or disproves wins. In each method, `left` counts the attacker's moves, including the five."""

    def __init__(self, board: Windows, nodes: int, *, is_renju: bool) -> None:
        self.board, self.nodes_left, self.is_renju = board, nodes, is_renju
        self._known: dict[tuple[int, int, int], bool | None] = {}

    def wins(self, attacker: Side, defender: Side, left: int) -> bool | None:
        """Return whether the attacker, who is to move, wins by force, or None if that cannot be decided."""
        if attacker.four & attacker.live:
            return left > 0
        if left < 2 or (left == 2 and not attacker.three & attacker.live):
            return False
        key = attacker.stones, defender.stones, left
        if key not in self._known:
            self.nodes_left -= 1
            if self.nodes_left < 0:
                raise OutOfNodesError
            self._known[key] = self._search(attacker, defender, left)
        return self._known[key]

    def wins_with(self, attacker: Side, defender: Side, point: int, left: int) -> bool | None:
        """Return whether a move that makes no five is allowed and wins by force, or None if undecided."""
        if not self.board.may_play(attacker, defender, point):
            return False
        return self.defence(*self.board.place(attacker, defender, point), left - 1)[0]

    def defence(self, attacker: Side, defender: Side, left: int) -> tuple[bool | None, int | None]:
        """Return whether the attacker wins against every reply, and if not, a reply that holds.

        A reply of None is a pass. A pass is legal in renju, and in freestyle any stone is at least as good as
        one.
        """
        board = self.board
        if defender.four & defender.live:
            return False, next(members(board.gaps(defender, defender.four)))
        if attacker.four & attacker.live:
            block, *others = members(board.gaps(attacker, attacker.four))
            if others or not board.may_play(defender, attacker, block):
                return left > 0, block
            defender, attacker = board.place(defender, attacker, block)
            return self.wins(attacker, defender, left), block
        for fork in self.forks(defender, attacker):
            return False, fork

        result: bool | None = True
        blocks = self.blocks(attacker, defender) if left > 1 else None
        if blocks is not None:
            replies = [blocks, board.gaps(defender, defender.three)]
        elif self.wins(attacker, defender, left) is False:
            return False, None
        elif left > QUIET_DEPTH:
            result, replies = None, [board.gaps(defender, defender.three)]
        else:
            replies = [board.gaps(attacker, attacker.three), board.gaps(attacker, attacker.two), board.points]
        for reply in in_order(replies, attacker.stones | defender.stones):
            if board.may_play(defender, attacker, reply):
                after, before = board.place(defender, attacker, reply)
                outcome = self.wins(before, after, left)
                if outcome is False:
                    return False, reply
                result = result and outcome
        return result, None

    def forks(self, side: Side, other: Side) -> dict[int, int]:
        """Return the `Windows.fours` that cannot be blocked, and that no other stone could make forbidden."""
        board = self.board
        if (side.three & side.live).bit_count() < 2:
            return {}
        return {
            point: fives
            for point, fives in board.fours(side).items()
            if fives.bit_count() > 1
            and not (side.is_restricted and board.may_make_two_threes(side, point))
            and board.may_play(side, other, point)
        }

    def blocks(self, side: Side, other: Side) -> int | None:
        """Return the points that stop all of this side's forks, or None if it has none."""
        forks = self.forks(side, other)
        blocks = self.board.points
        for point, fives in forks.items():
            blocks &= 1 << point | (fives if fives.bit_count() == 2 else 0)
        return blocks if forks else None

    def _search(self, attacker: Side, defender: Side, left: int) -> bool | None:
        board = self.board
        result: bool | None = False
        fours = board.gaps(attacker, attacker.three)
        if defender.four & defender.live:
            fives = board.gaps(defender, defender.four)
            moves = [fives if fives.bit_count() == 1 else 0]
        elif left == 2:
            can_trap = defender.is_restricted
            made = board.fours(attacker).items()
            moves = [sum(1 << point for point, fives in made if can_trap or fives.bit_count() > 1)]
        elif self.wins(attacker, defender, 2):
            return True
        elif (blocks := self.blocks(defender, attacker)) is not None:
            moves = [fours, blocks]
        elif left == 3:
            moves = self._fork_makers(attacker, defender, fours)
        elif left <= QUIET_DEPTH:
            moves = [fours, board.gaps(attacker, attacker.two), board.points]
        else:
            result, moves = None, [fours]
        for point in in_order(moves, attacker.stones | defender.stones):
            outcome = self.wins_with(attacker, defender, point, left)
            if outcome:
                return True
            if outcome is None:
                result = None
        return result

    def _fork_makers(self, attacker: Side, defender: Side, fours: int) -> list[int]:
        """Return the sets of points that could win in three moves, given that nothing wins in two."""
        board = self.board
        threes = board.gaps(attacker, attacker.two)
        # In renju a stone far away can change whether a point is forbidden.
        if defender.is_restricted:
            is_delicate = any(board.may_make_two_threes(defender, it) for it in members(fours))
            return [fours, board.points if is_delicate else threes]
        if attacker.is_restricted and any(it.bit_count() > 1 for it in board.fours(attacker).values()):
            return [fours, board.points]
        # A fork needs a new window of three. Without a four, one stone stops every fork unless they have
        # four windows between them, two of them new.
        twos, through = (attacker.two ^ attacker.three) & attacker.live, board.through
        needed = max(2, 4 - (attacker.three & attacker.live).bit_count())
        return [
            sum(1 << it for it in members(fours) if twos & through[it]),
            sum(1 << it for it in members(threes) if (twos & through[it]).bit_count() >= needed),
        ]


def in_order(groups: list[int], taken: int) -> Iterator[int]:
    """Yield the points of each bit set in turn, once each, leaving out those in `taken`."""
    for group in groups:
        yield from members(group & ~taken)
        taken |= group
