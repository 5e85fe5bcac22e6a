"""What the review says: where a win was thrown away, and the pattern that would have kept it."""

from typing import Any

from django.utils.translation import gettext as _

from lobby.games import Board
from lobby.rules import sign_of

from . import theory, wording
from .board import history
from .rules import Position, Take


def context(board: Board) -> dict[str, Any]:
    start, now = board.options.start(), Position.from_view(board.options, board.view)
    judgement, shown = board.judgement, None
    better = None
    if judgement:
        before, take = history(board)[-1]
        shown = {"verdict": judgement.verdict, "words": wording.taken(board, before, take)}
        if judgement.verdict == "blunder":
            better = before.after(Take.named(judgement.best))
            shown["remedy"] = wording.winning_take(before, Take.named(judgement.best))
    return {
        "favourite": board.names[int(theory.is_lost(start))],
        "blunders": [
            {"step": index + 1, "name": board.names[played.seat], "move": played.move, "best": opinion.best}
            for index, (played, opinion) in enumerate(zip(board.moves, board.review, strict=False))
            if opinion.verdict == "blunder"
        ],
        "shown": shown,
        **pattern(start, now, better),
    }


def pattern(start: Position, now: Position, better: Position | None) -> dict[str, Any]:
    """Return the context of `nim/pattern.html`, for the position `now` and the one that a win would leave."""
    return {
        "round": start.max_take + 1,
        "ladder": _ladder(start, now, better) if len(start.piles) == 1 else None,
        "sums": [_sums(it, is_better=it is better) for it in (now, better) if it and len(it.piles) > 1],
    }


def summary(board: Board, winner: int | None) -> str | None:
    """Say where the game was decided, or return None unless the winner's last position was a won one."""
    if winner is None or board.review[-1].standing != sign_of(winner):
        return None
    blunders = [index for index, judgement in enumerate(board.review) if judgement.verdict == "blunder"]
    if not blunders and winner == board.you:
        return _("You had a winning position from the start, and never let it go.")
    if not blunders:
        sentence = _("This deal could not be won against %(name)s, who started ahead and made no mistake.")
        return sentence % {"name": board.names[winner]}
    take = Take.named(board.review[blunders[-1]].best)
    facts = {
        "name": board.names[1 - winner],
        "number": blunders[-1] + 1,
        "take": take.stones,
        "pile": take.pile + 1,
    }
    is_yours = board.you == 1 - winner
    if len(board.options.piles) > 1 and is_yours:
        return (
            _("Your last chance to win was to take %(take)s from pile %(pile)s on move %(number)s.") % facts
        )
    if len(board.options.piles) > 1:
        return (
            _("%(name)s could still have won by taking %(take)s from pile %(pile)s on move %(number)s.")
            % facts
        )
    if is_yours:
        return _("Your last chance to win was to take %(take)s on move %(number)s.") % facts
    return _("%(name)s could still have won by taking %(take)s on move %(number)s.") % facts


def hopeless_hint(board: Board) -> str | None:
    """Return the sentence that replaces a hint in a lost position, or None in any other case."""
    if not (board.hint and theory.is_lost(Position.from_view(board.options, board.view))):
        return None
    if all(theory.is_lost(before) for before, _take in history(board) if board.you in before.to_act()):
        return _("This deal cannot be won against perfect play. Hope for a mistake.")
    return _("No take wins now against perfect play. Hope for a mistake.")


def _ladder(start: Position, now: Position, better: Position | None) -> list[dict[str, Any]]:
    """Return rows that list every size of a single pile, from the smallest that is good to leave."""
    first = 0 if start.last_wins else 1
    rungs = [
        {
            "stones": stones,
            "is_safe": theory.is_lost(Position((stones,), start.max_take, start.last_wins)),
            "is_now": stones == now.piles[0],
            "is_better": better is not None and stones == better.piles[0],
        }
        for stones in range(first, start.piles[0] + 1)
    ]
    width = start.max_take + 1
    return [{"rungs": rungs[at : at + width]} for at in range(0, len(rungs), width)]


def _sums(position: Position, *, is_better: bool) -> dict[str, Any]:
    """Return each pile's remainder, split into heaps of 1, 2, 4 and so on, and which heaps are unpaired."""
    remainders = theory.remainders(position)
    heaps = [1 << bit for bit in reversed(range(max(1, *remainders).bit_length()))]
    return {
        "is_better": is_better,
        "heaps": heaps,
        "piles": [
            {"stones": stones, "remainder": remainder, "has": [bool(remainder & heap) for heap in heaps]}
            for stones, remainder in zip(position.piles, remainders, strict=True)
        ],
        "odd": [sum(bool(remainder & heap) for remainder in remainders) % 2 for heap in heaps],
        "is_safe": theory.is_lost(position),
    }
