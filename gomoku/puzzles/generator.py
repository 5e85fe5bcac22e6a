"""Choosing, proving and rating puzzles. docs/puzzles.md gives the criteria."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from lobby.notation import Cell

from . import play
from .collection import Entry, position_id
from .prover import QUIET_DEPTH, OutOfNodesError, Prover, in_order
from .self_play import Candidate, board, candidates
from .windows import Side, members

#: The largest share of a collection for each theme and length of win. 8 stands for 8 or more.
SHARES = {
    ("fours", 2): 0.02,
    ("fours", 3): 0.17,
    ("fours", 4): 0.2,
    ("fours", 5): 0.1,
    ("fours", 6): 0.1,
    ("fours", 7): 0.1,
    ("fours", 8): 0.1,
    ("threes", 3): 0.08,
    ("threes", 4): 0.22,
}
OTHER_SHARE = 0.04
#: A position with more winning first moves than this is too easy to solve by luck.
MOST_SOLUTIONS = 2
#: From this length a win can be checked only where the defender has a double three.
LONG = QUIET_DEPTH + 2
#: The nodes for a first look, and for checking a long win, which is either quick or hopeless.
FEW_NODES = 2_500


class Generator:
    def __init__(self, count: int, seed: int, existing: Iterable[Entry] = ()) -> None:
        self.count, self.rng = count, Random(seed)
        self.ids: set[str] = set()
        self.sorts: Counter[tuple[str, int]] = Counter()
        for entry in existing:
            self._keep(entry)

    def __iter__(self) -> Iterator[Entry]:
        while len(self.ids) < self.count:
            rule = self.rng.choice(["freestyle", "renju"])
            # A win that is overlooked stays on the board. It may make one short puzzle and one long.
            used: list[set[int]] = [set(), set()]
            for candidate in candidates(self.rng, is_renju=rule == "renju"):
                try:
                    entry = self._puzzle(rule, candidate, used)
                except (OutOfNodesError, play.UndecidedError):
                    continue
                if entry and entry.id not in self.ids and len(self.ids) < self.count:
                    self._keep(entry)
                    yield entry

    def _keep(self, entry: Entry) -> None:
        self.ids.add(entry.id)
        self.sorts[entry.theme, min(entry.wins_in, 8)] += 1

    def _wants(self, theme: str, length: int) -> bool:
        sort = theme, min(length, 8)
        return self.sorts[sort] < self.count * SHARES.get(sort, OTHER_SHARE)

    def _puzzle(self, rule: str, candidate: Candidate, used: list[set[int]]) -> Entry | None:
        moves, attacker, defender, _ = candidate
        prover = Prover(board, FEW_NODES, is_renju=rule == "renju")
        if not (length := self._length(prover, candidate)) or is_dull(candidate, length):
            return None
        # The line leaves out the last reply and the stone that makes five.
        line = play.solution(prover, attacker, defender, length)[:-2]
        theme = theme_of(prover, attacker, defender, line)
        is_stale = 2 * len(used[length >= LONG].intersection(line[::2])) >= length - 1
        if theme is None or is_stale or not self._wants(theme, length):
            return None
        if length < LONG:
            used[False].update(line[::2])
        if not (solutions := check(rule, attacker, defender, length)):
            return None
        used[length >= LONG].update(line[::2])
        rating = rating_of(prover, candidate, length, theme, solutions)
        return Entry(position_id(moves), rule, length, theme, rating, tuple(moves))

    def _length(self, prover: Prover, candidate: Candidate) -> int:
        """Return the length of a win that is worth checking in full, or 0 if there is none."""
        _, attacker, defender, chain = candidate
        if defender.four & defender.live or (attacker.three & attacker.live).bit_count() > 12:
            return 0
        blocks, lengths = prover.blocks(defender, attacker), []
        # Only the defender's threats make a long win provable: they rule out the attacker's quiet moves.
        if chain and (blocks == 0 or chain <= QUIET_DEPTH + (blocks is not None)):
            may_trap = defender.is_restricted and (blocks == 0 or chain <= QUIET_DEPTH)
            is_wanted = self._wants("fours", chain) or (may_trap and self._wants("trap", chain))
            lengths = list(range(2, chain + 1)) if is_wanted else []
        elif not chain and not defender.three & defender.live:
            lengths = [3, 4] if self._wants("threes", 4) else [3] if self._wants("threes", 3) else []
        fours, threes = (
            board.gaps(attacker, attacker.three),
            0 if chain else board.gaps(attacker, attacker.two),
        )
        points = [it for it in in_order([fours, threes], 0) if lengths and _threatens(prover, candidate, it)]
        wins = (n for n in lengths if any(prover.wins_with(attacker, defender, it, n) for it in points))
        return next(wins, 0)


def check(rule: str, attacker: Side, defender: Side, length: int) -> int:
    """Decide every legal move in every position that a solver can reach, and count the winning first moves.

    Return 0 if there are too many of them, or if there is a quicker win. Judging a solver's move repeats a
    part of this work, so it cannot run out of nodes.
    """
    prover = Prover(board, play.NODES if length < LONG else FEW_NODES, is_renju=rule == "renju")
    seen: set[tuple[int, int]] = set()

    def visit(attacker: Side, defender: Side, left: int) -> None:
        if left < 2 or (attacker.stones, defender.stones) in seen:
            return
        seen.add((attacker.stones, defender.stones))
        for point in play.winning_moves(prover, attacker, defender, left):
            ours, theirs = board.place(attacker, defender, point)
            theirs, ours = board.place(theirs, ours, play.longest_defence(prover, ours, theirs, left - 1))
            visit(ours, theirs, left - 1)

    if play.decided(prover.wins(attacker, defender, length - 1)):
        return 0
    solutions = len(play.winning_moves(prover, attacker, defender, length))
    if solutions > MOST_SOLUTIONS + (length >= LONG):
        return 0
    visit(attacker, defender, length)
    return solutions


def is_dull(candidate: Candidate, length: int) -> bool:
    """Return whether a position would make a dull puzzle.

    It would with a plain open three to extend, a short win hidden among many stones, or a last move far from
    the others.
    """
    *earlier, last = map(Cell.named, candidate.moves)
    is_stray = all(max(abs(it.x - last.x), abs(it.y - last.y)) > 2 for it in earlier)
    is_open_three = sum(fives.bit_count() > 1 for fives in board.fours(candidate.attacker).values()) > 1
    return is_stray or (is_open_three and length == 2) or len(candidate.moves) > 30 + 6 * length


def theme_of(prover: Prover, attacker: Side, defender: Side, line: list[int]) -> str | None:
    """Return a solution's theme, or None if one of its moves threatens nothing, as a mere block does."""
    theme = "fours"
    for number, point in enumerate(line):
        if number % 2:
            defender, attacker = board.place(defender, attacker, point)
            continue
        attacker, defender = board.place(attacker, defender, point)
        if not attacker.four & attacker.live:
            if not prover.wins(attacker, defender, 2):
                return None
            theme = "threes"
    return "trap" if board.gaps(attacker, attacker.four).bit_count() == 1 else theme


def rating_of(prover: Prover, candidate: Candidate, length: int, theme: str, solutions: int) -> int:
    """Estimate a puzzle's rating from its length, theme, tempting but wrong first moves, and stones."""
    attacker, stones = candidate.attacker, len(candidate.moves)
    points = members(board.gaps(attacker, attacker.three if theme == "fours" else attacker.two))
    tempting = sum(_threatens(prover, candidate, point) for point in points) - solutions
    rating = 620 * math.log2(length) + {"fours": 0, "threes": 60, "trap": 250}[theme]
    return round((rating - 150 + 18 * min(tempting, 14) + 4 * stones) / 10) * 10


def _threatens(prover: Prover, candidate: Candidate, point: int) -> bool:
    attacker, defender = board.place(candidate.attacker, candidate.defender, point)
    return bool(attacker.four & attacker.live or prover.forks(attacker, defender))
