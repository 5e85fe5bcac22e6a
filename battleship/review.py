"""What the review's template shows: the heat map at a shot, and each player's aim against their luck."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from lobby import boards
from lobby.games import Board
from lobby.notation import Cell
from lobby.rules import Judgement

from . import wording

#: How many of a game's worst shots are pointed out.
WORST = 3
#: The least difference that the summary mentions: in points of accuracy, and in hits of luck.
CLEARLY_BETTER, CLEARLY_LUCKIER = 5, 1
#: The fleets are placed by the first two moves. Shots are numbered from the next.
PLACEMENTS = 2


class Totals(NamedTuple):
    """One player's shooting over the game."""

    name: str
    shots: int
    hits: int
    #: The hits that were to be expected, which is the sum of the shots' chances.
    expected: float
    #: `expected`, as a percentage of what the best shots would have had.
    accuracy: int | None

    @property
    def luck(self) -> float:
        return self.hits - self.expected


def context(board: Board) -> dict[str, Any]:
    judgement = board.judgement
    shots = [
        (step, played.seat, judged_move)
        for step, (played, judged_move) in enumerate(zip(board.moves, board.review, strict=False), 1)
        if judged_move.notes
    ]
    faults = [shot for shot in shots if shot[2].verdict in {"mistake", "blunder"}]
    faults = [shot for shot in faults if board.you in {None, shot[1]}]
    faults.sort(
        key=lambda shot: (shot[2].verdict != "blunder", shot[2].notes["aimed"] - shot[2].notes["most"])
    )
    return {
        "size": board.options.size,
        "legend": boards.legend(board.options.size),
        "shot": _shot(board, judgement) if judgement and judgement.notes else None,
        "totals": [_totals(board, seat) for seat in (0, 1) if shots],
        "faults": [
            {"step": step, "number": step - PLACEMENTS, "name": board.names[seat]}
            for step, seat, _judgement in sorted(faults[:WORST], key=lambda shot: shot[0])
        ],
    }


def summary(board: Board) -> str | None:
    """Say who aimed better and who was luckier, or return None after a blunder, which the lobby explains."""
    if board.review[-1].verdict == "blunder":
        return None
    first, second = (_totals(board, seat) for seat in (0, 1))
    if first.accuracy is None or second.accuracy is None:
        return _("The game ended before both players had fired.")
    better = _leader(first.accuracy - second.accuracy, CLEARLY_BETTER)
    luckier = _leader(first.luck - second.luck, CLEARLY_LUCKIER)
    if better is None and luckier is None:
        return _("Aim and luck were both about even.")
    if better is None:
        if luckier == board.you:
            return _("Aim was about even, and you had more luck.")
        return _("Aim was about even, and %(name)s had more luck.") % {"name": board.names[luckier or 0]}
    names = {"name": board.names[better], "other": board.names[1 - better]}
    if luckier is None:
        if better == board.you:
            return _("You aimed better, and luck was about even.")
        return _("%(name)s aimed better, and luck was about even.") % names
    if luckier == better:
        if better == board.you:
            return _("You aimed better, and had more luck too.")
        return _("%(name)s aimed better, and had more luck too.") % names
    if better == board.you:
        return _("You aimed better, but %(other)s had more luck.") % names
    if luckier == board.you:
        return _("%(name)s aimed better, but you had more luck.") % names
    return _("%(name)s aimed better, but %(other)s had more luck.") % names


def _leader(lead: float, margin: float) -> int | None:
    return None if abs(lead) < margin else int(lead < 0)


def _shot(board: Board, judgement: Judgement) -> dict[str, Any]:
    seat, move = board.moves[(board.step or 0) - 1]
    notes, fired, best = judgement.notes, move.split(), judgement.best.split()
    hottest = max(filter(None, notes["heat"]), default=1)
    return {
        "words": wording.volley(board, seat, board.view.shots[seat][-len(fired) :]),
        "verdict": judgement.verdict,
        "lost": judgement.lost,
        "best": judgement.best,
        "is_salvo": len(fired) > 1,
        "chance": round(100 * notes["aimed"] / len(fired)),
        "best_chance": round(100 * notes["most"] / len(fired)),
        "cells": [
            {
                "at": f"{cell.x} {cell.y}",
                "chance": chance,
                "shade": min(4, 5 * chance // hottest),
                "is_fired": str(cell) in fired,
                "is_best": str(cell) in best and str(cell) not in fired,
            }
            for cell, chance in zip(Cell.grid(board.options.size), notes["heat"], strict=True)
            if chance is not None
        ],
    }


def _totals(board: Board, seat: int) -> Totals:
    judged = zip(board.moves, board.review, strict=True)
    shots = [(played.move, it.notes) for played, it in judged if played.seat == seat and it.notes]
    hits, aimed, most = (sum(notes[key] for _move, notes in shots) for key in ("hits", "aimed", "most"))
    fired = sum(len(move.split()) for move, _notes in shots)
    return Totals(board.names[seat], fired, hits, aimed, round(100 * aimed / most) if most else None)
