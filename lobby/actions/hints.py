"""The computer's advice to a person who is playing against it. A scheduler works it out like a move."""

from ..models import Player
from ..refusals import not_allowed
from ..rules import Refusal, gettext_noop
from ..snapshots import Snapshot
from .changes import changing, require_active, save, seat_of


def ask_for_hint(game_id: str, player: Player) -> Snapshot:
    with changing(game_id) as (live, now):
        seat = seat_of(live, player)
        if live.computer_seat is None:
            raise not_allowed(gettext_noop("Hints are for games against the computer."))
        require_active(live)
        if not can_ask_for_hint(live, seat):
            raise Refusal("not_your_turn", gettext_noop("There is no move to give a hint for just now."))
        if live.game.hint is None:
            live.game.hint, live.game.computer_due = "", now
            save(live)
        return live


def can_ask_for_hint(live: Snapshot, seat: int) -> bool:
    return live.computer_seat is not None and live.game.to_act == [seat] and not live.position.in_setup()


def give_hint(game_id: str, seat: int, turn: int, move: str) -> None:
    """It is dropped if the player has not waited for it."""
    with changing(game_id) as (live, _now):
        if live.game.hint == "" and live.game.turns[seat] == turn:
            live.game.hint, live.game.computer_due = live.position.read(move), None
            save(live)
