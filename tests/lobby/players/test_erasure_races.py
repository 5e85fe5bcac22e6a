"""Erasing and merging a player while they take a seat. The two can overlap only on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from lobby import actions, signals
from lobby.actions import accounts
from lobby.models import Game, Offer, Player, Seat, Standing
from lobby.rules import Refusal
from tests.support.api import WON

pytestmark = pytest.mark.django_db(transaction=True)
#: Seconds for which the first call is held inside its transaction, unless the second finishes sooner.
OVERLAP = 0.4


def overlap(first, inside, second):
    """Run `second` on another connection while `first` is sending the signal `inside`, before its commit."""

    def run_second():
        try:
            second()
        except Refusal:
            pass
        finally:
            connection.close()

    def start_second(**arguments):
        inside.disconnect(start_second)
        futures.append(pool.submit(run_second))
        wait(futures, OVERLAP)

    futures = []
    with ThreadPoolExecutor(1) as pool:
        inside.connect(start_second)
        first()
        (future,) = futures
        future.result()


@pytest.fixture(params=["join", "rematch", "pairing", "computer"])
def take_seat(request, start, ann, bob):
    """Return a function that seats Ann in a new game."""
    player, opponent = Player.objects.get(pk=ann.id), Player.objects.get(pk=bob.id)
    if request.param == "join":
        game = bob.create(rated=True)
        return lambda: actions.join(game["id"], player)
    if request.param == "rematch":
        game = ann.do(start(WON, rated=True), "offer_rematch")
        return lambda: actions.make_offer(game["id"], opponent, Offer.REMATCH)
    if request.param == "pairing":
        actions.pair(opponent, "gomoku")
        return lambda: actions.pair(player, "gomoku")
    return lambda: actions.create_game(player, actions.Terms("gomoku", opponent="computer"))


@pytest.mark.parametrize("erasure_first", [True, False])
def test_a_player_who_is_being_erased_ends_up_in_no_live_game(take_seat, ann, erasure_first):
    def erase():
        accounts.erase_player(Player.objects.get(pk=ann.id))

    if erasure_first:
        overlap(erase, signals.player_deleted, take_seat)
    else:
        overlap(take_seat, signals.game_started, erase)
    assert Player.objects.get(pk=ann.id).is_deleted
    assert not Game.objects.played_by(ann.id).unfinished().exists()
    assert not Standing.objects.filter(player=ann.id).exists()


@pytest.mark.parametrize("merge_first", [True, False])
def test_a_guest_who_is_signing_in_leaves_no_game_behind(take_seat, ann, eve, django_user_model, merge_first):
    user = django_user_model.objects.create_user("eve")
    Player.objects.filter(pk=eve.id).update(user=user)

    def merge():
        accounts.attach_guest(Player.objects.get(pk=ann.id), user)

    if merge_first:
        overlap(merge, signals.player_merged, take_seat)
    else:
        overlap(take_seat, signals.game_started, merge)
        assert Game.objects.played_by(eve.id).active().count() == 1
    assert not Seat.objects.filter(player=ann.id).exists()
