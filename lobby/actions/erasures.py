"""Erasing what a deleted player left in their games, a few games in each transaction.

Pages hide all of it from the moment that the player is marked as deleted.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from lobby.models import Erasure, Game, GameQuerySet, Message, Player, Seat, Status

from . import results
from .endings import delete_games

#: For this long after a game, staff can still see what a deleted player wrote in it, and from where.
#: Otherwise an offender could erase the evidence before anyone had reported it.
KEEP_EVIDENCE = timedelta(days=1)
GAMES_AT_ONCE = 40


def begin(player: Player) -> None:
    """Queue all the player's games for `erase_batch`, the newest first."""
    newest = Seat.objects.filter(player=player).order_by("-pk").values_list("pk", flat=True).first()
    Erasure.objects.get_or_create(player=player, defaults={"newest_seat": newest or 0})


def erase_next() -> bool:
    """Erase one batch of any deleted player's games, and return whether there was one to erase."""
    player_id = Erasure.objects.values_list("player", flat=True).first()
    if player_id:
        erase_batch(player_id)
    return player_id is not None


@transaction.atomic
def erase_batch(player_id: str) -> None:
    """Delete the games that no other person played, and the player's words and ratings in the others."""
    if not (erasure := Erasure.objects.select_for_update().filter(player=player_id).first()):
        return
    left = Seat.objects.filter(player=player_id, pk__lte=erasure.newest_seat).order_by("-pk")
    batch = dict(left.values_list("pk", "game")[:GAMES_AT_ONCE])
    games = Game.objects.filter(pk__in=batch.values())
    creators = dict(games.order_by("pk").select_for_update().values_list("pk", "creator"))
    people = Seat.objects.filter(~Q(player=player_id), game=OuterRef("pk"), player__isnull=False)
    if alone := list(games.filter(~Exists(people)).exclude(status=Status.OPEN).values_list("pk", flat=True)):
        delete_games(alone)
    seats = Seat.objects.filter(pk__in=batch)
    seats.update(name="")
    results.erase_ratings(seats)
    messages_from(seats).update(hidden=True)
    messages_from(past_report_window(seats)).delete()
    past_report_window(seats).update(address=None)
    # Filtering by creator instead would have SQLite go through all the games that the player created.
    created = [game_id for game_id, creator_id in creators.items() if creator_id == player_id]
    Game.objects.filter(pk__in=created).exclude(invitation="").update(invitation="")
    withdraw_rematch_offers(games)
    if len(batch) < GAMES_AT_ONCE:
        erasure.delete()
    else:
        erasure.newest_seat = min(batch) - 1
        erasure.save()


def withdraw_rematch_offers(games: GameQuerySet) -> None:
    """Withdraw the offers in those of the games that are over, since no rematch can be played."""
    games.filter(finished__isnull=False).exclude(offer="").touch(offer="", offer_id=None, offer_seat=None)


def past_report_window(seats: QuerySet[Seat]) -> QuerySet[Seat]:
    old = Game.objects.filter(pk=OuterRef("game"), finished__lte=timezone.now() - KEEP_EVIDENCE)
    return seats.filter(Exists(old))


def messages_from(seats: QuerySet[Seat]) -> QuerySet[Message]:
    """Return the messages that were written from these seats."""
    own = seats.filter(game=OuterRef("game"), number=OuterRef("seat"))
    return Message.objects.filter(Exists(own), game__in=seats.values("game"))
