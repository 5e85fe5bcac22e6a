"""Reading what is known of a position, and making the engine jobs that go on from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from lobby.analysis import Evaluation, Line, evaluate_with_finder, judge_alone, line_from
from lobby.core.text import sha256_hex
from lobby.games import Kind
from lobby.models import PositionEvaluation
from lobby.rules import Judgement, Options, Played, Position, replay, sign_of

Name = TypeVar("Name")


def key_of(kind: Kind, options: Options, position: Position) -> str | None:
    """Return the key of a position's row, or None for a kind whose evaluations are not kept."""
    if (evaluator := kind.analysis.evaluator) is None:
        return None
    return sha256_hex(f"{kind.name} {evaluator.key(options, position)}")


def from_json(stored: Mapping[str, Any]) -> Evaluation:
    return Evaluation(**{**stored, "lines": [Line(**line) for line in stored["lines"]]})


def stored(kind: Kind, options: Options, positions: Mapping[Name, Position]) -> dict[Name, Evaluation]:
    """Return the stored evaluations of those positions that have one, under the same names."""
    keys = {name: key_of(kind, options, position) for name, position in positions.items()}
    rows = PositionEvaluation.objects.in_bulk([key for key in keys.values() if key])
    return {name: from_json(rows[key].evaluation) for name, key in keys.items() if key in rows}


def known(kind: Kind, options: Options, position: Position, *moves: str) -> Evaluation:
    """Return a position's evaluation, with what has been proven after its moves and after `moves`."""
    evaluation = stored(kind, options, {"": position}).get("", Evaluation())
    lines, seat = {line.move: line for line in evaluation.lines}, position.to_act()[0]
    after = {move: position.reapply(seat, move) for move in (*lines, *moves)} if lines else {}
    open_after = {move: it for move, it in after.items() if not it.outcome()}
    for move, later in stored(kind, options, open_after).items():
        old = lines.get(move)
        if abs(later.standing) == 1 and not (old and abs(old.standing) == 1):
            line = line_from(position, [move, *later.lines[0].moves], later.standing, later.effort)
            lines[move] = replace(line, earlier=old.standing if old else None)
            if old is evaluation.lines[0] and later.standing == -sign_of(seat):
                evaluation = replace(evaluation, picked=[])
    return replace(evaluation, lines=list(lines.values()))


def has_engine(kind: Kind) -> bool:
    return not kind.has_secrets and (kind.analysis.evaluator or kind.analysis.line_finder()) is not None


def evaluation_job(
    kind: Kind, options: Options, position: Position, effort: int, count: int
) -> Callable[[], Evaluation]:
    """Return a job that evaluates a position. Store its result, and repeat until that `is_complete`."""
    if evaluator := kind.analysis.evaluator:
        return partial(evaluator.evaluate, options, position, known(kind, options, position), effort, count)
    find_lines = kind.analysis.line_finder()
    assert find_lines is not None
    return partial(evaluate_with_finder, find_lines, options, position)


def judging_job(
    kind: Kind, options: Options, moves: list[Played], index: int, following: Judgement | None
) -> Callable[[], tuple[Judgement, Evaluation]]:
    """Return a job that judges `moves[index]`. Store its evaluation, which is of the position before."""
    if evaluator := kind.analysis.evaluator:
        before = known(kind, options, replay(options, moves[:index]), moves[index].move)
        return partial(evaluator.judge, options, moves, index, following, before)
    judge = kind.judge()
    assert judge is not None
    hindsight = {"following": following} if kind.judges_with_hindsight else {}
    return partial(judge_alone, partial(judge, options, moves, index, **hindsight))


def disagrees(kind: Kind, options: Options, moves: Sequence[Played], review: Sequence[Judgement]) -> bool:
    """Return whether the engine's advice has changed, since the review, where the review finds a fault."""
    if kind.analysis.evaluator is None:
        return False
    position, before_faults = options.start(), {}
    for index, (played, judgement) in enumerate(zip(moves, review, strict=True)):
        if judgement.verdict in {"mistake", "blunder"}:
            before_faults[index] = position
        position = position.reapply(*played)
    return any(
        moves[index].move in it.advised or it.advised[-1] != review[index].best
        for index, it in stored(kind, options, before_faults).items()
        if it.advised
    )
