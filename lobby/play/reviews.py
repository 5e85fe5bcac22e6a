"""Reading a complete review: making its judgements agree, and finding the move that decided the game."""

from collections.abc import Sequence
from dataclasses import replace

from lobby.rules import Judgement, Played


def certain_winner(judgement: Judgement) -> int | None:
    """Return the seat whose win is certain after the move, if there is one."""
    return None if abs(judgement.standing) < 1 else int(judgement.standing < 0)


def reconcile(
    moves: Sequence[Played], judgements: Sequence[Judgement], *, has_secrets: bool
) -> list[Judgement]:
    """Return the judgements, with `lost` and the verdicts corrected where the standings contradict them."""
    reconciled: list[Judgement] = []
    for (seat, move), judgement in zip(moves, judgements, strict=True):
        loses = certain_winner(judgement) == 1 - seat
        was_lost = bool(reconciled) and certain_winner(reconciled[-1]) == 1 - seat
        # With secrets, a move can lose by bad luck. Without them, it either had an alternative or was forced.
        is_accountable = loses and not has_secrets
        had_alternative = judgement.verdict != "best" and judgement.best != move
        if judgement.lost or (loses and was_lost) or (is_accountable and not had_alternative):
            reconciled.append(replace(judgement, verdict="good", best=move, lost=True))
        elif is_accountable:
            reconciled.append(replace(judgement, verdict="blunder"))
        elif judgement.verdict == "blunder" and certain_winner(judgement) == seat:
            reconciled.append(replace(judgement, verdict="good"))
        else:
            reconciled.append(judgement)
    return reconciled


def last_missed_win(
    moves: Sequence[Played], judgements: Sequence[Judgement], winner: int | None
) -> int | None:
    """Return the index of the last move that threw away a forced win, by a seat that did not win the game."""
    for index in reversed(range(1, len(judgements))):
        (seat, move), judgement = moves[index], judgements[index]
        had_won = seat != winner and certain_winner(judgements[index - 1]) == seat
        if had_won and certain_winner(judgement) != seat and judgement.best != move:
            return index
    return None


def turning_point(moves: Sequence[Played], judgements: Sequence[Judgement], winner: int | None) -> int | None:
    """Return the index of the loser's last blunder, unless their position was level or won after it."""
    blunders = [index for index, judgement in enumerate(judgements) if judgement.verdict == "blunder"]
    if winner is None or not blunders or moves[blunders[-1]].seat == winner:
        return None
    # A judge that proves no results has only its verdicts to go by.
    leaders = {certain_winner(judgement) for judgement in judgements[blunders[-1] :]}
    is_final = certain_winner(judgements[blunders[-1]]) is None or leaders == {winner}
    return blunders[-1] if is_final and 1 - winner not in leaders else None
