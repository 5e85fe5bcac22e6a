"""Judging the moves of a finished game by the ranking of each position.

A game is judged from its last move to its first. When the position after a move turns out to be won or lost,
that move's line learns it, so a review sees further than a search does. It never faults a move for that if
the engine has advised it.

A judgement's notes:

- `outlook` and `outlook_line`: seat 0's standing before the move, and the play from there, once decided.
- `missed_win`: the moves of a forced win that the move threw away.
- `unproven`: true if the win after the move rests on the failure of the best defences, and not on a proof.
- `still_hard`: true for a blunder whose defence would still have left a bad position.
- `advised`: true for a move that is not the best now, but that the engine has advised.
- `opening`: true for a move of an opening rule, which is judged only by whether it loses by force.
"""

import math
from dataclasses import replace
from typing import Any

from lobby.analysis import Evaluation, Line, line_from
from lobby.rules import Judgement, Verdict

from ..rules import Position, position_after
from .analyst import DECISIVE, for_seat
from .ranking import Ranking

#: The most standing that a `best` move may lose, and the least loss that makes a mistake.
BEST_MARGIN, MISTAKE_MARGIN = 0.03, 0.35
#: The effort with which a defence must be examined before a review names it.
DEFENCE_EFFORT = 2
#: A much longer search often refutes a defence that stands no better than this, so an earlier one is sought.
DOUBTFUL = -0.87
#: A position is very hard to hold if its advice fails, and the next defence stands no better than this.
HARD_TO_HOLD = -0.6


def judge(
    before: Position, move: str, following: Judgement | None, known: Evaluation
) -> tuple[Judgement, Evaluation]:
    """Judge a move. `following` is the judgement of the next move, if there is one."""
    (seat,) = before.to_act()
    if before.reapply(seat, move).line:
        won = for_seat(1.0, seat)
        return Judgement("best", move, won, {"outlook": won, "outlook_line": [move]}), known
    ranking = Ranking(before, known)
    ranking.search(1)
    is_advised = move in ranking.advised
    played = ranking.line_of(move, min(ranking.advice.effort, DEFENCE_EFFORT))
    if following is None:
        is_decided = abs(played.standing) >= DECISIVE
    elif is_decided := "outlook" in following.notes:
        played = _with_hindsight(ranking, played, following)

    if not is_decided:
        judgement = _judge_open(ranking, played, is_advised=is_advised)
    elif ranking.worth(played) > 0:
        judgement = _judge_win(ranking, played)
    elif is_advised:
        judgement = _judge_failed_advice(ranking, played)
    elif ranking.confirm_advice(DEFENCE_EFFORT) and not _was_lost_earlier(ranking):
        judgement = _judge_blunder(ranking, played)
    else:
        judgement = _judge_lost(ranking, played)
    return judgement, ranking.evaluation()


def _with_hindsight(ranking: Ranking, played: Line, following: Judgement) -> Line:
    """Return the line that the rest of the game shows, unless the move already has a proof."""
    moves = [played.move, *following.notes["outlook_line"]]
    line = line_from(ranking.position, moves, following.notes["outlook"], DEFENCE_EFFORT)
    if abs(played.standing) < 1:
        return ranking.add(line)
    return played if played.standing * line.standing > 0 else line


def _was_lost_earlier(ranking: Ranking) -> bool:
    """Return whether the defence is doubtful, and the mover passed up a sound one on their previous move."""
    options, moves = ranking.position.options, ranking.position.moves
    if ranking.worth(ranking.advice) > DOUBTFUL or len(moves) < 2:
        return False
    earlier = Ranking(position_after(options, moves[:-2]), Evaluation())
    if earlier.seat != ranking.seat or not earlier.search(1, may_pause=True) or moves[-2] in earlier.advised:
        return False
    return earlier.worth(earlier.line_of(earlier.advice.move, DEFENCE_EFFORT)) > DOUBTFUL


def _judge_open(ranking: Ranking, played: Line, *, is_advised: bool) -> Judgement:
    """Judge a move after which neither side has a decided win."""
    best, position = ranking.advice, ranking.position
    standing = max(-DECISIVE, min(DECISIVE, played.standing))
    loss = ranking.worth(best) - ranking.worth(played)
    if position.is_opening and "colour" not in position.step.actions:
        return Judgement("good", played.move, 0.0 if position.black is None else standing, {"opening": True})
    if position.black is None and played.move not in ("black", "white"):
        # Swap2 lets the chooser place two more stones instead.
        return Judgement("good", played.move, 0.0, {"opening": True})
    if is_advised and best.move != played.move:
        return Judgement("good", played.move, standing, {"advised": True})
    if ranking.worth(best) == 1 and ranking.worth(played) < DECISIVE:
        return Judgement("mistake", best.move, standing, {"missed_win": best.moves, **_outlook(best)})
    verdict: Verdict = "good" if loss > BEST_MARGIN else "best"
    if loss >= MISTAKE_MARGIN or (verdict == "good" and ranking.holds(best) and not ranking.holds(played)):
        verdict = "mistake"
    return Judgement(verdict, played.move if verdict == "best" else best.move, standing)


def _judge_win(ranking: Ranking, played: Line) -> Judgement:
    best = ranking.advice if ranking.worth(ranking.advice) == 1 else played
    if best.wins_in and played.wins_in and best.wins_in < played.wins_in:
        return _decided("good", best.move, played, _outlook(best))
    return _decided("best", played.move, played, _outlook(best))


def _judge_blunder(ranking: Ranking, played: Line) -> Judgement:
    best = ranking.advice
    notes = {"missed_win": best.moves, **_outlook(best)} if ranking.worth(best) == 1 else {}
    if ranking.worth(best) <= HARD_TO_HOLD:
        notes["still_hard"] = True
    return replace(_decided("blunder", best.move, played, notes), revised=played.earlier is not None)


def _judge_failed_advice(ranking: Ranking, played: Line) -> Judgement:
    """Judge a losing move that the engine advised. If its position was bad, the fault lies earlier."""
    for effort in (1, DEFENCE_EFFORT):
        if not ranking.confirm_advice(effort) or ranking.worth(ranking.advice) <= HARD_TO_HOLD:
            return _judge_lost(ranking, played)
    judgement = _decided("good", played.move, played, {"advised": True})
    # The game was open before the move, and only a blunder may end that for certain.
    return replace(judgement, standing=judgement.standing * DECISIVE, revised=True)


def _judge_lost(ranking: Ranking, played: Line) -> Judgement:
    """Judge a move in a position that had no defence, or none that could be expected to hold."""
    line = ranking.advice if ranking.worth(ranking.advice) == -1 else played
    if ranking.is_lost:
        notes = _outlook(replace(line, standing=_result(played)))
    else:
        notes = {**_outlook(replace(line, standing=_result(played) * DECISIVE)), "unproven": True}
    return replace(_decided("good", played.move, played, notes), lost=True)


def _decided(verdict: Verdict, best: str, played: Line, notes: dict[str, Any]) -> Judgement:
    """Return the judgement of a move after which the game is decided, with the win that follows."""
    if abs(played.standing) < 1:
        notes = {**notes, "unproven": True}
    return Judgement(verdict, best, _result(played), notes, line=played.moves[1:])


def _outlook(line: Line) -> dict[str, Any]:
    return {"outlook": line.standing, "outlook_line": line.moves}


def _result(line: Line) -> float:
    """Return 1 or -1, by which seat a decided line wins for."""
    return math.copysign(1, line.standing)
