"""A player's finished tournaments are changed together, however many there are."""

import pytest
from django.utils import timezone

from lobby import signals
from lobby.contrib.tournaments.models import Entry, Status, Tournament
from lobby.models import Player
from tests.support.api import Caller, queries_of


def veteran(count):
    """Return a player who has organised and played a given number of tournaments."""
    player, now = Player.objects.get(pk=Caller("Vera").id), timezone.now()
    terms = {"name": "Cup", "kind": "gomoku", "format": "swiss", "clock_seconds": 60, "message": "Hello"}
    terms |= {"organiser": player, "message_author": player, "created": now, "finished": now}
    events = Tournament.objects.bulk_create(Tournament(status=Status.FINISHED, **terms) for _ in range(count))
    Entry.objects.bulk_create(Entry(tournament=it, player=player, name="Rude") for it in events)
    return player


def erase(player):
    signals.player_deleted.send(Player, player=player)
    assert not Entry.objects.exclude(player=None, name="").exists()
    assert set(Tournament.objects.values_list("name", "message", "organiser")) == {("", "", None)}


def merge(player):
    account = Player.objects.get(pk=Caller().id)
    signals.player_merged.send(Player, guest=player, account=account)
    assert not Entry.objects.filter(player=player).exists()
    assert Tournament.objects.filter(organiser=account, message_author=account, entries__player=account)


def reset_name(player):
    signals.name_reset.send(Player, player=player)
    assert set(Entry.objects.values_list("name", flat=True)) == {"Vera"}


@pytest.mark.parametrize("change", [erase, merge, reset_name])
def test_sixty_tournaments_take_the_same_queries_as_two(db, clock, change):
    few = veteran(2)
    queries = len(queries_of(lambda: change(few)))
    many = veteran(60)
    assert len(queries_of(lambda: change(many))) == queries
