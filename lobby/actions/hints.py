"""Hints in a game against the computer. The scheduler computes one as it does the computer's move."""

from lobby.core.refusals import not_allowed
from lobby.models import Player
from lobby.play.engine_access import require_engine_allowed
from lobby.play.permissions import can_ask_for_hint, require_active, seat_of
from lobby.play.snapshots import Snapshot
from lobby.rules import Refusal, gettext_noop

from .changes import locked_game, save


def ask_for_hint(game_id: str, player: Player) -> Snapshot:
    with locked_game(game_id) as (snapshot, now):
        seat = seat_of(snapshot, player)
        if snapshot.computer_seat is None:
            raise not_allowed(gettext_noop("Hints are for games against the computer."))
        require_active(snapshot)
        if not can_ask_for_hint(snapshot, seat):
            raise Refusal("not_your_turn", gettext_noop("There is no move to give a hint for just now."))
        require_engine_allowed(player, snapshot.kind.name)
        if snapshot.game.hint is None:
            snapshot.game.hint, snapshot.game.computer_due = "", now
            save(snapshot)
        return snapshot


def give_hint(game_id: str, seat: int, turn: int, move: str) -> None:
    """Store a computed hint, unless the player has moved since asking."""
    with locked_game(game_id) as (snapshot, _now):
        if snapshot.game.hint == "" and snapshot.game.turns[seat] == turn:
            snapshot.game.hint, snapshot.game.computer_due = snapshot.position.read(move), None
            save(snapshot)
