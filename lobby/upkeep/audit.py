"""Replaying a stored game, to see whether it agrees with what is stored about it."""

from .. import snapshots
from ..models import Status
from ..rules import Refusal
from ..snapshots import Snapshot, UnplayableGame


def fault_in(game_id: str) -> str | None:
    """What is wrong with a game, or None if nothing is."""
    try:
        live = snapshots.load(game_id)
    except UnplayableGame:
        return "its moves cannot be replayed"
    except Refusal:
        return None  # Deleted since it was listed.
    return _fault_in_order(live) or _fault_in_result(live)


def _fault_in_order(live: Snapshot) -> str | None:
    position = live.options.start()
    for number, (seat, move) in enumerate(live.moves, start=1):
        if position.outcome():
            return f"move {number} comes after the end"
        if seat not in position.to_act():
            return f"move {number} is out of turn"
        position = position.apply(seat, move)
    return None


def _fault_in_result(live: Snapshot) -> str | None:
    stored, replayed = live.game.outcome, live.position.outcome()
    agrees = stored.is_the_lobbys if stored and not replayed else stored == replayed
    if not agrees:
        return f"its stored result is {stored}, but its moves give {replayed}"
    if live.game.status == Status.ACTIVE and live.game.to_act != list(live.position.to_act()):
        return "it is waiting for the wrong player"
    return None
