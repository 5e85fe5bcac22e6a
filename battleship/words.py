"""What a Battleship player is told."""

from django.utils.translation import gettext as _

from lobby.games import Board
from lobby.rules import Outcome

from .rules import Shot, View


def ship_name(length: int) -> str:
    return {1: _("Launch"), 2: _("Cutter"), 3: _("Ship"), 4: _("Carrier")}.get(length, _("Flagship"))


def answer(shot: Shot) -> str:
    return {"water": _("Water!"), "hit": _("Hit!"), "sunk": _("Sunk!")}[shot.result]


def hits(view: View, seat: int) -> int:
    return sum(shot.result != "water" for shot in view.shots[seat])


def prompt(board: Board) -> str | None:
    view = board.view
    if not all(view.placed):
        if board.you is None:
            return _("The fleets are being placed.")
        return _("Your fleet is ready.") if view.placed[board.you] else _("Place your fleet.")
    if view.last_turn and board.you == 1:
        return _("Your fleet is sunk. This is the last turn: sink theirs to draw.")
    if view.last_turn:
        return _("%(name)s has lost every ship, and has one last turn to draw.") % {"name": board.names[1]}
    return _("Fire at your opponent’s sea.") if board.your_turn else None


def ending(board: Board, outcome: Outcome) -> str:
    if outcome.reason == "both_sunk":
        return _("Both fleets were sunk in the same round.")
    if outcome.reason == "hits":
        first = board.you or 0
        score = {"one": hits(board.view, first), "other": hits(board.view, 1 - first)}
        return _("The shots are spent, with hits at %(one)s to %(other)s.") % score
    if outcome.winner == board.you:
        return _("You sank the whole fleet.")
    return _("%(name)s sank the whole fleet.") % {"name": board.names[outcome.winner or 0]}
