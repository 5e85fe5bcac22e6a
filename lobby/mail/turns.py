"""Queues a mail at the start of each turn of a slow game, for an account that has asked for that.

Only a slow game's moves make a query.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from lobby.models import PRESENT_FOR, Attendance, Game, Player, QueuedMail

from .addresses import settings_of

#: A player who is on the site has this long to move before the mail is sent, so live play sends none.
WAIT_IF_PRESENT = timedelta(minutes=10)

Players = Sequence[Player | None]


def on_game_started(game: Game, players: Players, joiner: Player | None, **signal: Any) -> None:
    for seat in game.to_act:
        if players[seat] != joiner:
            _queue(game, players, seat)


def on_move_made(game: Game, players: Players, seat: int, **signal: Any) -> None:
    if 1 - seat in game.to_act:
        _queue(game, players, 1 - seat)


def _queue(game: Game, players: Players, seat: int) -> None:
    player = players[seat]
    if not (game.is_slow and player and players[1 - seat]):
        return
    recipient = settings_of(player.user_id)
    if recipient and recipient.address and recipient.wants_turn_mails:
        now = timezone.now()
        is_present = (
            now - player.last_request < PRESENT_FOR or Attendance.objects.filter(player=player).exists()
        )
        recipient.queued.get_or_create(
            purpose=QueuedMail.Purpose.TURN,
            game_id=game.pk,
            turn=game.turns[seat],
            defaults={"due": now + WAIT_IF_PRESENT if is_present else now},
        )
