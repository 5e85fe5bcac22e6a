"""Ranking the moves of any position that lists them: an exact search first, and then a Monte Carlo one."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from lobby.analysis import Line, line_from
from lobby.rules import CHANCE, Position, draw_outcome, sign_of

#: The exact search may use this share of the nodes, and goes no deeper than this many moves.
EXACT_SHARE, DEEPEST = 0.35, 60
#: A random game that has not ended after this many moves counts as a draw.
LONGEST_PLAYOUT = 400
#: The weight of the UCB1 formula's bonus for a move that has seldom been tried.
EXPLORATION = 1.4
#: Only a proof gives a standing of 1 or -1, so an estimate is scaled by this.
ESTIMATE_SCALE = 0.95


def ranked(lines: list[Line], seat: int) -> list[Line]:
    """Return the lines from this seat's best, with quick wins before slow ones and slow losses first."""

    def worth(line: Line) -> tuple[float, int]:
        value = line.standing * sign_of(seat)
        return value, -int(value) * len(line.moves)

    return sorted(lines, key=worth, reverse=True)


class _OutOfNodes(Exception):
    """The exact search has used its share of the nodes or of the time."""


@dataclass(slots=True)
class _Node:
    position: Position
    #: The standing, if the game is over here or the exact search has found its result.
    result: float | None
    visits: int = 0
    #: The sum of the results of the visits, for seat 0.
    total: float = 0.0
    children: dict[str, "_Node"] = field(default_factory=dict)
    untried: list[str] | None = None


class Search:
    """One search, which ends after `nodes` applied moves or `seconds` of CPU time, whichever is first."""

    def __init__(self, rng: Random, nodes: int, seconds: float) -> None:
        self.nodes, self.depth = 0, 0
        self._rng, self._most_nodes, self._seconds = rng, nodes, seconds
        self._started = time.thread_time()
        self._is_limited = self._met_horizon = False

    def lines(
        self, position: Position, seat: int, sure_depth: int = 2, *, stop_at_win: bool = False
    ) -> list[Line]:
        """Return a line for each legal move, from the best.

        A win or a loss within `sure_depth` moves is always found, whatever the limits are.
        With `stop_at_win`, a move that is proven to win is the only line.
        """
        moves = list(_moves_of(position, seat))
        self._rng.shuffle(moves)
        after = {move: self._apply(position, seat, move) for move in moves}
        proven = self._prove(after, sure_depth, sign_of(seat) if stop_at_win else None)
        lines = [
            line_from(position, [move, *rest], result) for move, (result, rest) in proven.items() if result
        ]
        if stop_at_win and (wins := [line for line in lines if line.standing == sign_of(seat)]):
            return wins
        playable = {
            move: _Node(it, 0.0 if move in proven else None)
            for move, it in after.items()
            if move not in proven or not proven[move][0]
        }
        return ranked([*lines, *self._estimate(_Node(position, None, children=playable), seat)], seat)

    def _apply(self, position: Position, seat: int, move: str) -> Position:
        self.nodes += 1
        return position.apply(seat, move)

    def _has_used(self, share: float) -> bool:
        seconds = time.thread_time() - self._started
        return self.nodes >= share * self._most_nodes or seconds >= share * self._seconds

    def _prove(
        self, after: dict[str, Position], sure_depth: int, stop_at: int | None
    ) -> dict[str, tuple[int, list[str]]]:
        """Return the result and the play that follows, for each move that ever deeper searches decide."""
        proven: dict[str, tuple[int, list[str]]] = {}
        for depth in range(1, DEEPEST + 1):
            self._is_limited = depth > sure_depth
            for move, position in after.items():
                if move in proven:
                    continue
                self._met_horizon = False
                try:
                    result, rest = self._alpha_beta(position, depth - 1, -1, 1)
                except _OutOfNodes:
                    return proven
                if result or not self._met_horizon:
                    proven[move] = result, rest
                if result == stop_at:
                    return proven
            self.depth = depth
            if len(proven) == len(after):
                break
        return proven

    def _alpha_beta(self, position: Position, depth: int, low: int, high: int) -> tuple[int, list[str]]:
        """Return 1 or -1 and its moves if a seat can force a win within `depth` moves, and otherwise 0."""
        if (result := _result_of(position)) is not None:
            return result, []
        if depth == 0 or position.chance():
            self._met_horizon = True
            return 0, []
        if self._is_limited and self._has_used(EXACT_SHARE):
            raise _OutOfNodes
        seat = position.to_act()[0]
        sign = sign_of(seat)
        best, line = -sign, list[str]()
        for move in _moves_of(position, seat):
            result, rest = self._alpha_beta(self._apply(position, seat, move), depth - 1, low, high)
            if result * sign > best * sign or (result == best == -sign and len(rest) >= len(line)):
                best, line = result, [move, *rest]
            low, high = (low, min(high, best)) if seat else (max(low, best), high)
            if low >= high:
                break
        return best, line

    def _estimate(self, root: _Node, seat: int) -> list[Line]:
        """Return lines for the root's children, from the one that the Monte Carlo search tried most."""
        children = root.children
        while any(it.result is None for it in children.values()) and not (root.visits and self._has_used(1)):
            self._visit(root, seat)
        lines, ceiling = [], 1.0
        for move, child in sorted(children.items(), key=lambda item: -item[1].visits):
            # A move that was seldom tried has an unsure average, which must not rank it above the others.
            average = sign_of(seat) * child.total / child.visits if child.visits else 0.0
            ceiling = min(ceiling, ESTIMATE_SCALE * average)
            standing = round(sign_of(seat) * ceiling, 3) if child.result is None else child.result
            lines.append(Line([move, *_expected_play(child)], standing))
        return lines

    def _visit(self, root: _Node, seat: int) -> None:
        """Walk down to a new node, play a random game from it, and add the result to the nodes passed."""
        node = _most_promising(root, seat)
        path = [root, node]
        while node.visits and node.result is None:
            node = self._step(node)
            path.append(node)
        self.nodes += 1
        result = self._play_out(node.position) if node.result is None else node.result
        for passed in path:
            passed.visits += 1
            passed.total += result

    def _step(self, node: _Node) -> _Node:
        position = node.position
        if position.chance():
            seat, move = CHANCE, draw_outcome(position, self._rng)
        else:
            seat = position.to_act()[0]
            if node.untried is None:
                node.untried = list(_moves_of(position, seat))
                self._rng.shuffle(node.untried)
            if not node.untried:
                return _most_promising(node, seat)
            move = node.untried.pop()
        if move not in node.children:
            after = self._apply(position, seat, move)
            node.children[move] = _Node(after, _result_of(after))
        return node.children[move]

    def _play_out(self, position: Position) -> int:
        for _move in range(LONGEST_PLAYOUT):
            if position.chance():
                position = self._apply(position, CHANCE, draw_outcome(position, self._rng))
            else:
                seat = position.to_act()[0]
                position = self._apply(position, seat, self._rng.choice(_moves_of(position, seat)))
            if (result := _result_of(position)) is not None:
                return result
        return 0


def _result_of(position: Position) -> int | None:
    if (outcome := position.outcome()) is None:
        return None
    return 0 if outcome.winner is None else sign_of(outcome.winner)


def _most_promising(node: _Node, seat: int) -> _Node:
    sign, spread = sign_of(seat), EXPLORATION * math.sqrt(math.log(node.visits + 1))
    return max(
        node.children.values(),
        key=lambda it: sign * it.total / it.visits + spread / math.sqrt(it.visits) if it.visits else math.inf,
    )


def _expected_play(node: _Node) -> list[str]:
    """Return the most tried moves from a node, as far as every move there has been tried."""
    moves = []
    while node.untried == []:
        move, node = max(node.children.items(), key=lambda item: item[1].visits)
        moves.append(move)
    return moves


def _moves_of(position: Position, seat: int) -> Sequence[str]:
    if not (moves := position.legal_moves(seat)):
        raise ValueError(f"{position} has neither an outcome nor a legal move. End it, or offer a pass.")
    return moves
