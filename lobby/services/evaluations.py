"""Asking a kind's engine for its opinion, which is the one that hints and reviews have."""

from collections.abc import Callable
from typing import Any, cast

from lobby.actions.evaluations import store_evaluation
from lobby.analysis import SHOWN_LINES, Evaluation
from lobby.games import Kind
from lobby.play import evaluations
from lobby.rules import Judgement, Options, Played, Position, replay

#: A function that runs a job and returns its result, such as `run_engine` with its keywords filled in.
Runner = Callable[[Callable[[], Any]], Any]


def evaluate_position(
    kind: Kind,
    options: Options,
    position: Position,
    run: Runner,
    *,
    effort: int = 1,
    count: int = SHOWN_LINES,
    wait: bool = True,
) -> Evaluation | None:
    """Return an evaluation with `count` lines at this effort or more, or None if the kind has no engine.

    The game must not be over. Without `wait` it runs one job, and the result may not be `is_complete`.
    """
    if not evaluations.has_engine(kind):
        return None
    while True:
        evaluation: Evaluation = run(evaluations.evaluation_job(kind, options, position, effort, count))
        store_evaluation(kind, options, position, evaluation)
        if evaluation.is_complete or not wait:
            return evaluation


def judge_move(kind: Kind, options: Options, moves: list[Played], run: Runner) -> Judgement:
    """Return what a review would say of the last of these moves. The kind must have a judge."""
    job = evaluations.judging_job(kind, options, moves, len(moves) - 1, None)
    judgement, evaluation = cast(tuple[Judgement, Evaluation], run(job))
    store_evaluation(kind, options, replay(options, moves[:-1]), evaluation)
    return judgement
