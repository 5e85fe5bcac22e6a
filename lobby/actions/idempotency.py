"""Idempotency keys, which make a chat message, an offer or an answer safe to send again."""

from lobby.models import Seat

KEYS_KEPT = 8


def use_key(seat: Seat, key: str | None) -> bool:
    """Record a key on a seat of a locked game. Return False if it was there, and the action is a repeat.

    The key is saved with the action, so a refused action does not use it up.
    """
    if key in seat.recent_keys:
        return False
    if key:
        seat.recent_keys = [*seat.recent_keys, key][-KEYS_KEPT:]
    return True
