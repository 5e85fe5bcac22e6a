"""The computer player, evaluator and judge of any kind whose positions have `legal_moves`."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from random import Random

from lobby.analysis import Evaluation, Evaluator, Line, line_from
from lobby.rules import Judgement, Options, Played, Position, Verdict, replay, sign_of

from .search import Search, ranked

#: Stored evaluations with another name are searched again.
ENGINE = "generic 1"
#: For each level, the nodes that it searches and the depth within which it overlooks nothing.
LEVELS = {"easy": (150, 1), "medium": (2500, 2), "hard": (40_000, 2)}
#: The CPU time after which a level stops, in a game whose rules are slow.
SECONDS = 2.0
#: An evaluation at effort 1 searches this many nodes, and each further effort four times as many.
EFFORT_NODES = 15_000
#: A move whose standing is this far below the best move's is a mistake.
MISTAKE = 0.5


def choose(
    level: str, options: Options, position: Position, seat: int, rng: Random, seconds: float = SECONDS
) -> str:
    """Return the move of one of the `LEVELS`."""
    if len(moves := position.legal_moves(seat)) == 1:
        return moves[0]
    nodes, sure_depth = LEVELS[level]
    # The system's random source is too slow for the random games.
    search = Search(Random(rng.random()), nodes, seconds)
    return search.lines(position, seat, sure_depth, stop_at_win=True)[0].move


def key(options: Options, position: Position) -> str:
    """Return text that names the options and everything in the position, alike in every process."""
    return _spelled([options.model_dump(), position])


def evaluate(options: Options, position: Position, known: Evaluation, effort: int, count: int) -> Evaluation:
    """Return an evaluation with a line for every legal move, whatever `count` is."""
    return _with_advice(_searched(options, position, known, effort), position)


def judge_move(
    options: Options, moves: Sequence[Played], index: int, following: Judgement | None, known: Evaluation
) -> tuple[Judgement, Evaluation]:
    """Return the judgement of `moves[index]`, and the evaluation of the position before it."""
    position, (seat, move) = replay(options, list(moves[:index])), moves[index]
    found, sign = _searched(options, position, known, 1), sign_of(seat)
    lines = {line.move: line for line in found.lines}
    played = lines.get(move, Line([move], 0.0))
    # The next move's judgement had a whole search for the position that this move leads to.
    later = following.notes.get("before") if following else None
    if later and abs(later["standing"]) == 1 and abs(played.standing) < 1:
        played = lines[move] = line_from(position, [move, *later["moves"]], later["standing"])
    found = _with_advice(replace(found, lines=list(lines.values())), position)
    best = found.lines[0]

    # The two searches' estimates differ by luck, so the move is given the kinder one.
    worth = max(sign * played.standing, sign * later["standing"] if later else -1)
    is_lost = sign * best.standing == -1
    verdict: Verdict = "good"
    if move == best.move and not is_lost:
        verdict = "best"
    elif is_lost or move in found.advised:
        best = played
    elif sign * played.standing == -1:
        verdict = "blunder"
    elif sign * best.standing - worth > MISTAKE:
        verdict = "mistake"
    notes = {"before": {"standing": found.standing, "moves": found.lines[0].moves}}
    line = played.moves[1:] if abs(played.standing) == 1 else []
    return Judgement(verdict, best.move, played.standing, notes, is_lost, line), found


def judge(options: Options, moves: Sequence[Played], index: int) -> Judgement:
    """Return the judgement of one move, without any stored evaluation."""
    return judge_move(options, moves, index, None, Evaluation())[0]


EVALUATOR = Evaluator(key, evaluate, judge_move)


def _searched(options: Options, position: Position, known: Evaluation, effort: int) -> Evaluation:
    """Return `known` if it is deep enough, and otherwise a new search that keeps what `known` has proven."""
    if known.engine != ENGINE:
        known = Evaluation(advised=known.advised)
    if known.effort >= effort:
        return known
    search = Search(Random(key(options, position)), EFFORT_NODES * 4 ** (effort - 1), seconds=effort)
    earlier, lines = {line.move: line for line in known.lines}, []
    for line in search.lines(position, position.to_act()[0]):
        old = earlier.get(line.move)
        if old and abs(old.standing) == 1:
            lines.append(old)
        else:
            was = old.standing if old and abs(line.standing) == 1 else None
            lines.append(replace(line, effort=effort, earlier=was))
    nodes, depth = known.nodes + search.nodes, max(known.depth, search.depth)
    return replace(known, lines=lines, effort=effort, nodes=nodes, depth=depth, engine=ENGINE)


def _with_advice(evaluation: Evaluation, position: Position) -> Evaluation:
    """Return the evaluation with its lines in order, and with the first recorded as the advice."""
    lines = ranked(evaluation.lines, position.to_act()[0])
    best = lines[0]
    advised = [*(move for move in evaluation.advised if move != best.move), best.move]
    return replace(evaluation, lines=lines, standing=best.standing, picked=[best.move], advised=advised)


def _spelled(value: object) -> str:
    """Return a `repr` that depends neither on the order of sets nor on addresses in memory."""
    if is_dataclass(value):
        parts = [getattr(value, it.name) for it in fields(value) if it.compare]
        return type(value).__name__ + _spelled(parts)
    if isinstance(value, Mapping | Set):
        return str(sorted(map(_spelled, value.items() if isinstance(value, Mapping) else value)))
    if isinstance(value, list | tuple):
        return f"({','.join(map(_spelled, value))})"
    if hasattr(value, "__dict__") and not isinstance(value, Enum | type):
        return type(value).__name__ + _spelled(vars(value))
    return repr(value)
