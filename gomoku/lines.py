"""Finds a position's best moves. The engine is imported late, so that only workers load numpy and numba."""

from lobby.analysis import SHOWN_LINES, Evaluation, Line

from . import setups
from .rules import Options, Position, action_of


def evaluate(options: Options, position: Position, known: Evaluation, effort: int, count: int) -> Evaluation:
    from .computer.ranking import Ranking

    ranking = Ranking(position, known)
    return ranking.evaluation(is_complete=ranking.search(effort, count, may_pause=True))


def find_lines(options: Options, position: Position) -> list[Line]:
    from .computer.ranking import Ranking

    ranking = Ranking(position, Evaluation())
    ranking.search(1, SHOWN_LINES)
    return ranking.lines[:SHOWN_LINES]


def evaluation_key(options: Options, position: Position) -> str:
    """Return a key that is the same for the same stones and the same choices, in any order of moves."""
    stones = setups.write(setups.stones_of(position), position.colour)
    rules = f"{options.size} {options.line} {options.rule}"
    if position.is_opening:
        offers = [move for move in position.moves if action_of(move) in ("declare", "offer")]
        rules += f" {options.opening} {position.step.square} {' '.join(offers)}"
    follows_pass = position.moves[-1:] == ("pass",)
    return f"{rules}; {stones}; {position.black} {' '.join(position.step.actions)} {follows_pass}"
