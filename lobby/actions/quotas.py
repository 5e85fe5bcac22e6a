"""The limits on unfinished games: for the site, for a player and for an address."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from lobby import conf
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
        # A game that was deleted or ended a moment ago no longer counts.
        with suppress(Refusal):
            snapshot = snapshots.lock(game_id)
            if not snapshot.is_over:
                abort_game(snapshot, AbortCause.QUOTA, now)


def check_player_quota(player: Player, network: str) -> list[str]:
    """Refuse a player or an address at its cap, or return the ids of the computer games to abort first."""
    # Every seat is taken through here, under the lock that erasing a player takes too.
    if not Player.objects.filter(pk=player.pk, is_deleted=False).exists():
        raise Refusal("not_allowed", gettext_noop("This player no longer exists."))
    settings = conf.settings()
    own_games, to_abort = Game.objects.being_played_by(player), []
    if (excess := own_games.count() + 1 - settings.MAX_GAMES_PER_PLAYER) > 0:
        oldest = own_games.filter(opponent=Opponent.COMPUTER, event_url="").order_by("created")
        if len(to_abort := [game.pk for game in oldest[:excess]]) < excess:
            raise Refusal(
                "too_many_games",
                gettext_noop("You have as many unfinished games as one player may. Finish or cancel one."),
            )
    if network and settings.RATE_LIMITS:
        from_network = set(Seat.objects.filter(network=network).values_list("game", flat=True))
        if len(from_network.difference(to_abort)) >= settings.MAX_GAMES_PER_ADDRESS:
            raise Refusal(
                "too_many_games",
                gettext_noop("Too many games are being played from your network. Wait for one to end."),
            )
    return to_abort


def check_site_quota() -> None:
    if Game.objects.unfinished().count() >= conf.settings().MAX_GAMES:
        raise Refusal(
            "too_many_games", gettext_noop("Every table is taken. Please wait a little, then try again.")
        )
