"""The one rule for when a player may not have an engine's help. Every way of asking an engine calls it."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from lobby.core.clocks import HOUR
from lobby.core.refusals import not_allowed
from lobby.models import Game, Player
from lobby.rules import gettext_noop


def require_engine_allowed(player: Player | None, kind_name: str) -> None:
    """Raise `not_allowed` while the player is in a fast game of that kind that is rated or part of an event.

    The position is not compared, since another board size or an earlier move would give the same advice.
    A game with no clock counts as fast for an hour after each move.
    """
    if player is None:
        return
    games = Game.objects.being_played_by(player).active().filter(Q(rated=True) | ~Q(event_url=""))
    hour_ago = timezone.now() - timedelta(seconds=HOUR)
    is_fast = Q(clock_seconds__lt=HOUR) | Q(clock_seconds=None, since__gt=hour_ago)
    if games.filter(is_fast, kind=kind_name).exists():
        raise not_allowed(
            gettext_noop("The computer is off while you play a rated or tournament game. Finish that first.")
        )
