"""What a request costs grows neither with other players' games nor, in one transaction, with one's own."""

from collections import Counter

import pytest

from lobby.actions import accounts, erasures, reports
from lobby.models import Erasure, Game, Message, Player, Seat, Standing
from lobby.players.names import DELETED_NAME
from tests.support.api import WON, Caller, accepted
from tests.support.histories import steps_of, store_games


def delete(caller):
    assert caller.client.delete("/api/v1/me").status_code == 204


def test_a_deleted_player_is_hidden_at_once_and_erased_in_batches(ann, bob):
    oldest, *_others = store_games(ann.id, bob.id, erasures.GAMES_AT_ONCE)
    store_games(ann.id, None, 2 * erasures.GAMES_AT_ONCE)
    assert "My secret" in str(bob.state({"id": oldest.pk}))

    delete(ann)
    assert Game.objects.count() == 2 * erasures.GAMES_AT_ONCE
    shown = bob.state({"id": oldest.pk})
    assert ["rating" in it for it in shown["players"]] == [False, True]
    assert shown["players"][0]["name"] == DELETED_NAME
    assert "My secret" not in str(shown)

    assert [erasures.erase_next() for _batch in range(4)] == [True, True, True, False]
    assert Game.objects.count() == erasures.GAMES_AT_ONCE
    assert not Message.objects.exists()
    assert not Erasure.objects.exists()
    assert set(Seat.objects.filter(player=ann.id).values_list("rating", "address")) == {(None, None)}
    assert set(Seat.objects.filter(player=bob.id).values_list("rating", "address")) == {(1600, "192.0.2.7")}


def test_deleting_a_player_with_many_games_is_no_more_work_than_with_few(ann, bob, eve):
    store_games(ann.id, eve.id, 2 * erasures.GAMES_AT_ONCE)
    few = steps_of(lambda: delete(ann))
    store_games(bob.id, eve.id, 1000)
    assert steps_of(lambda: delete(bob)) < 1.1 * few


def profile(newcomer, users):
    assert newcomer.client.get(f"/players/{newcomer.id}/").status_code == 200


def sign_up(newcomer, users):
    accounts.attach_guest(Player.objects.get(pk=newcomer.id), users.create_user(newcomer.id))


def sign_in(newcomer, users):
    user = users.create_user(newcomer.id)
    Player.objects.filter(pk=Caller().id).update(user=user)
    accounts.attach_guest(Player.objects.get(pk=newcomer.id), user)


def rename(newcomer, users):
    accepted(newcomer.client.patch("/api/v1/me", {"name": "Nina"}, content_type="application/json"))


def leave(newcomer, users):
    delete(newcomer)


def play(newcomer, users):
    other = Caller()
    game = newcomer.join(other.create(rated=True))
    for number, move in enumerate(WON.split()):
        (newcomer, other)[number % 2].do(game, "move", move=move)


@pytest.mark.parametrize("visit", [profile, sign_up, sign_in, rename, leave, play])
def test_a_newcomer_does_not_pay_for_the_games_of_others(visit, ann, bob, django_user_model):
    before = steps_of(lambda: visit(Caller(), django_user_model.objects))
    store_games(ann.id, bob.id, 1000)
    # A scan takes at least three instructions for each row.
    assert steps_of(lambda: visit(Caller(), django_user_model.objects)) < before + 2000


def test_a_guest_with_many_games_is_merged_in_batches(ann, bob, eve, django_user_model, monkeypatch):
    monkeypatch.setattr(accounts, "GAMES_AT_ONCE", 10)
    user = django_user_model.objects.create_user("eve")
    Player.objects.filter(pk=eve.id).update(user=user)
    Standing.objects.create(player_id=eve.id, kind="gomoku", rated_games=1)
    (shared,) = store_games(ann.id, eve.id, 1)
    store_games(ann.id, bob.id, 25)
    store_games(bob.id, ann.id, 10)
    Seat.objects.update(rating_change=5)
    left = []
    monkeypatch.setattr(accounts.time, "sleep", lambda _: left.append(Game.objects.played_by(ann.id).count()))

    accounts.attach_guest(Player.objects.get(pk=ann.id), user)
    assert left == [26, 16, 6]
    assert list(Game.objects.played_by(ann.id)) == [shared]
    assert Counter(Game.objects.values_list("creator", flat=True)) == {eve.id: 25, bob.id: 10, ann.id: 1}
    assert Seat.objects.filter(player=eve.id, rating_change=None).count() == 35
    assert Seat.objects.filter(player=bob.id, rating_change=5).count() == 35


def block(one, other, users):
    reports.block(Player.objects.get(pk=one.id), Player.objects.get(pk=other.id))


def merge(one, other, users):
    user = users.create_user(other.id)
    Player.objects.filter(pk=other.id).update(user=user)
    accounts.attach_guest(Player.objects.get(pk=one.id), user)


@pytest.mark.parametrize("meet", [block, merge])
def test_two_long_histories_cost_their_sum_and_not_their_product(meet, eve, django_user_model):
    def steps(games):
        one, other = Caller(), Caller()
        for player in (one, other):
            store_games(player.id, eve.id, games)
        return steps_of(lambda: meet(one, other, django_user_model.objects))

    assert steps(150) < 4 * steps(50)
