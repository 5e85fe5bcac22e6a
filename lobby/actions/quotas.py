"""The limits on unfinished games: for the site, for a player and for an address."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Func, IntegerField, QuerySet
from django.utils import timezone

from lobby import conf
from lobby.core.prepared import prepared
from lobby.models import AbortCause, Game, Lock, Opponent, Player, Seat
from lobby.play import downtime, snapshots
from lobby.rules import Refusal, gettext_noop

from .changes import abort_game


def lock_quotas() -> None:
    """Take the lock for adding a game or taking a seat, so that the counts stay valid until the commit."""
    Lock.take("caps")


@contextmanager
def seating() -> Iterator[datetime]:
    """Open a transaction in which games can be added, and yield its time. Downtime is refunded first."""
    downtime.refund_pending()
    with transaction.atomic():
        lock_quotas()
        yield timezone.now()


def enforce_player_quota(player: Player, network: str, now: datetime) -> None:
    """Refuse another seat to a player or an address at its cap, unless a computer game can be aborted."""
    for game_id in check_player_quota(player, network):
        _abort(game_id, now)


def check_player_quota(player: Player, network: str) -> list[str]:
    """Refuse a player or an address at its cap, or return the ids of the computer games to abort first."""
    # Every seat is taken through here, under the lock that erasing a player takes too.
    if not _undeleted(player.pk):
        raise Refusal("not_allowed", gettext_noop("This player no longer exists."))
    settings = conf.settings()
    to_abort = []
    if (excess := len(_unfinished_of(player.pk)) + 1 - settings.MAX_GAMES_PER_PLAYER) > 0:
        own_games = Game.objects.being_played_by(player)
        oldest = own_games.filter(opponent=Opponent.COMPUTER, event_url="").order_by("created")
        if len(to_abort := [game.pk for game in oldest[:excess]]) < excess:
            raise Refusal(
                "too_many_games",
                gettext_noop("You have as many unfinished games as one player may. Finish or cancel one."),
            )
    if network and settings.RATE_LIMITS:
        from_network = set(_games_from(network)).difference(to_abort)
        if len(from_network) >= settings.MAX_GAMES_PER_ADDRESS:
            raise Refusal(
                "too_many_games",
                gettext_noop("Too many games are being played from your network. Wait for one to end."),
            )
    return to_abort


def check_site_quota() -> None:
    if _count_unfinished()[0] >= conf.settings().MAX_GAMES:
        raise Refusal(
            "too_many_games", gettext_noop("Every table is taken. Please wait a little, then try again.")
        )


def _abort(game_id: str, now: datetime) -> None:
    # A game that was deleted or ended a moment ago no longer counts.
    with suppress(Refusal):
        snapshot = snapshots.lock(game_id)
        if not snapshot.is_over:
            abort_game(snapshot, AbortCause.QUOTA, now)


@prepared
def _undeleted(player_id: str) -> QuerySet[Player, str]:
    return Player.objects.filter(pk=player_id, is_deleted=False).values_list("pk", flat=True)


@prepared
def _unfinished_of(player_id: str) -> QuerySet[Game, str]:
    return Game.objects.being_played_by(player_id).values_list("pk", flat=True)


@prepared
def _games_from(network: str) -> QuerySet[Seat, str]:
    return Seat.objects.filter(network=network).values_list("game", flat=True)


@prepared
def _count_unfinished() -> QuerySet[Game, Any]:
    count = Func("status", function="COUNT", output_field=IntegerField())
    return Game.objects.unfinished().values_list(count, flat=True)
