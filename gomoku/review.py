"""Builds what a Gomoku review shows, from the notes that `gomoku.computer.judging` describes."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from lobby.games import Board
from lobby.rules import Judgement, sign_of

from . import wording
from .grid import COLOURS
from .rules import action_of, next_colour, stones_in


class Variation(NamedTuple):
    """A forced win for the board to play out."""

    cells: Sequence[str] = ()
    #: The colour of the variation's first stone.
    colour: int = 0
    #: Whether the variation is played instead of the move shown, and not after it.
    replaces_last: bool = False
    #: All the variation's moves. `cells` has only those that can be drawn, so no swap or pass.
    moves: Sequence[str] = ()


class MoveLink(NamedTuple):
    step: str
    move: str
    name: str


def context(board: Board) -> dict[str, Any]:
    missed = [index for index, judgement in enumerate(board.review) if "missed_win" in judgement.notes]
    return {
        "comment": _comment(board, board.judgement) if board.judgement else "",
        "better_cell": better_cell(board),
        "variation": variation(board),
        "is_unproven": board.judgement and "unproven" in board.judgement.notes,
        "missed_wins": [
            MoveLink(str(index + 1), board.moves[index].move, board.names[board.moves[index].seat])
            for index in missed
        ],
    }


def summary(board: Board) -> str | None:
    """Return the summary of a game that swap2's choice of colour lost, or None to use the lobby's own."""
    blunders = [index for index, judgement in enumerate(board.review) if judgement.verdict == "blunder"]
    if not blunders or board.moves[blunders[-1]].move not in COLOURS:
        return None
    if any(abs(judgement.standing) < 1 for judgement in board.review[blunders[-1] :]):
        return None
    if "missed_win" not in board.review[blunders[-1]].notes and board.review[blunders[-1]].line:
        return None
    best = wording.colour(board.review[blunders[-1]].best)
    return _("The choice of colour decided the position: %(best)s could force a win.") % {"best": best}


def better_cell(board: Board) -> str | None:
    """Return the cell where the stone should have gone, if the move shown is a mistake or a blunder."""
    judgement = board.judgement
    is_fault = judgement is not None and judgement.verdict in {"mistake", "blunder"}
    return judgement.best if judgement and is_fault and action_of(judgement.best) == "stone" else None


def variation(board: Board) -> Variation:
    if (judgement := board.judgement) is None:
        return Variation()
    missed = judgement.notes.get("missed_win")
    # An older review has the line that follows a blunder among its notes.
    moves = missed or judgement.line or judgement.notes.get("punishment", ())
    colour = next_colour(board.view.moves[:-1] if missed else board.view.moves)
    cells = stones_in(takewhile(lambda move: move != "pass", moves))
    return Variation(cells, colour, bool(missed), moves)


def _comment(board: Board, judgement: Judgement) -> str:
    seat = board.moves[(board.step or 0) - 1].seat
    wins = judgement.standing == sign_of(seat)
    best = {"best": wording.colour(judgement.best) if judgement.best in COLOURS else judgement.best}
    if board.view.line:
        return _("This completes the line.")
    is_unproven = "unproven" in judgement.notes
    if judgement.lost and is_unproven:
        return _("The position was already very hard to hold, so this move is not to blame.")
    if "advised" in judgement.notes and judgement.revised:
        return _("The computer would have played this too, so it is no blunder.")
    if "advised" in judgement.notes:
        return _("The computer advised this move. A deeper search has since preferred another.")
    if judgement.lost:
        return _("The game was already lost: the opponent could force a win against any move.")
    if board.view.colours is None and judgement.verdict == "good":
        return _("An opening stone. The aim is a position in which neither colour is better.")
    if "opening" in judgement.notes and judgement.verdict == "good":
        return _("A move of the opening rule. The aim is a position in which neither colour is better.")
    if judgement.best == "swap" and judgement.verdict != "best":
        return _("It was better to swap colours.")
    if judgement.best == "pass" and judgement.verdict != "best":
        return _("Passing too would have drawn the game.")
    if judgement.best in COLOURS and judgement.verdict != "best":
        return _("The better colour to take was %(best)s.") % best
    if "missed_win" in judgement.notes and judgement.verdict == "blunder":
        return _("This turns a forced win into a forced loss. The win began with %(best)s.") % best
    if "missed_win" in judgement.notes:
        return _("This lets a forced win slip. It began with %(best)s.") % best
    if judgement.verdict == "blunder" and is_unproven:
        return _("After this the game is very hard to hold. The defence was %(best)s.") % best
    if judgement.verdict == "blunder":
        return _("This lets the opponent force a win. The defence was %(best)s.") % best
    if wins and is_unproven:
        return _("This leaves the opponent a position that is very hard to hold.")
    if wins and judgement.verdict == "best":
        return _("This wins by force.")
    if wins:
        return _("This still wins by force, but %(best)s was quicker.") % best
    if judgement.verdict == "mistake":
        return _("This gives ground. It was much better to play %(best)s.") % best
    if judgement.verdict == "good" and judgement.best != board.view.moves[-1]:
        return _("Sound, though the computer prefers %(best)s.") % best
    return _("The computer finds nothing better.")
