"""Judges one Gomoku move. The engine is imported late, so that only workers load numpy and numba."""

from lobby.analysis import Evaluation
from lobby.rules import Judgement, Played

from .rules import Options, position_after


def judge(options: Options, moves: list[Played], index: int, following: Judgement | None = None) -> Judgement:
    return judge_with(options, moves, index, following, Evaluation())[0]


def judge_with(
    options: Options, moves: list[Played], index: int, following: Judgement | None, known: Evaluation
) -> tuple[Judgement, Evaluation]:
    """Judge a move by what is `known` of the position before it, and return what is known afterwards too."""
    from .computer import judging

    before = position_after(options, [move for _seat, move in moves[:index]])
    return judging.judge(before, moves[index].move, following, known)
