from importlib import import_module
from itertools import combinations
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from lobby.actions import delete_games
from lobby.actions.moderation import Moderator
from lobby.core import ratings
from lobby.models import Player, Standing
from tests.support.api import Caller, accepted


@pytest.fixture
def sign_up(django_user_model):
    def sign_up(caller):
        user = django_user_model.objects.create_user(caller.player["name"])
        Player.objects.filter(pk=caller.id).update(user=user)
        return caller

    return sign_up


def beat(winner, loser):
    game = winner.join(loser.create(rated=True))
    winner.do(game, "move", move="h8")
    loser.do(game, "move", move="i9")
    return loser.do(game, "resign")


def leaders(client):
    return accepted(client.get("/api/v1/leaders/gomoku"))["players"]


def places(client):
    return [(it["name"], it["place"]) for it in leaders(client)]


@pytest.mark.parametrize("signs_up", ["before", "after"])
def test_beating_guests_adds_nothing_among_the_leaders(client, sign_up, ann, bob, eve, signs_up):
    if signs_up == "before":
        sign_up(ann)
    for _game in range(6):
        beat(ann, Caller())
    if signs_up == "after":
        sign_up(ann)
    assert leaders(client) == []

    cat = sign_up(Caller("Cat"))
    beat(ann, sign_up(bob))
    beat(sign_up(eve), cat)
    farmer, honest = leaders(client)[:2]
    assert {farmer["name"], honest["name"]} == {"Ann", "Eve"}
    assert farmer["points"] == honest["points"]


def test_five_games_against_accounts_give_a_table(client, sign_up):
    club = [sign_up(Caller(name)) for name in ["Ada", "Ben", "Cai", "Dov", "Eli", "Fay"]]
    games = [beat(stronger, weaker) for stronger, weaker in combinations(club, 2)]
    assert places(client) == [(it.player["name"], place) for place, it in enumerate(club, 1)]
    assert client.get("/leaders/").text.count('class="place"') == 6

    Moderator("staff", "Arranged").void_ratings(games[-1]["id"])
    assert [name for name, place in places(client) if place is None] in (["Eli", "Fay"], ["Fay", "Eli"])


def test_a_place_takes_three_different_opponents(client, sign_up, ann, bob, eve):
    for caller in (ann, bob, eve):
        sign_up(caller)
    for loser in (bob, eve) * 3:
        beat(ann, loser)
    assert places(client)[0] == ("Ann", None)
    page = client.get("/leaders/").text
    assert page.index("No place yet") < page.index("Ann")
    beat(ann, sign_up(Caller("Cat")))
    assert places(client)[0] == ("Ann", 1)


def test_voiding_a_game_takes_its_points_back(client, sign_up, ann, bob):
    beat(sign_up(ann), sign_up(bob))
    before = leaders(client)
    Moderator("staff", "Arranged").void_ratings(beat(ann, bob)["id"])
    assert leaders(client) == before


def test_a_short_streak_does_not_top_the_board(client, sign_up):
    def account(name, winners):
        skill = new = ratings.Skill(ratings.MU, ratings.SIGMA)
        for winner in winners:
            skill, _opponent = ratings.after([skill, new], winner)
        return Standing.objects.create(
            player_id=sign_up(Caller(name)).id,
            kind="gomoku",
            leader_mu=skill.mu,
            leader_sigma=skill.sigma,
            leader_games=len(winners),
            has_place=True,
        )

    streak, steady = account("Streak", [0] * 10), account("Steady", [0, 0, 1] * 40)
    assert streak.leader_mu > steady.leader_mu
    assert places(client) == [("Steady", 1), ("Streak", 2)]


def test_the_upgrade_works_the_table_out_from_earlier_games(client, sign_up, start, ann, bob, clock):
    club = [sign_up(it) for it in (ann, bob, Caller("Cai"), Caller("Dov"))]
    for winner, loser in [*combinations(club, 2), (ann, Caller()), (bob, ann)]:
        last = beat(winner, loser)
        clock.advance(1)
    delete_games([last["id"]])
    drawn = start("h8 i9", rated=True)
    ann.do(drawn, "offer_draw")
    bob.do(drawn, "offer_draw")
    expected = leaders(client)
    assert [it["place"] for it in expected] == [1, 2, None, None]

    Standing.objects.update(leader_mu=0, leader_sigma=0, leader_games=0, has_place=False)
    migration = import_module("lobby.migrations.0017_fill_leaders")
    migration.rate_games_between_accounts(apps, SimpleNamespace(connection=connection))
    assert leaders(client) == expected
