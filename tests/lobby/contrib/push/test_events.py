"""Who gets a push, when, and what it says. Ann has seat 0 and Bob, who created the game, seat 1."""

import pytest
from django.db import transaction
from django.urls import reverse

from lobby import services, signals
from lobby.contrib.push.models import Push
from lobby.jobs import reminders
from lobby.models import Game, Player
from tests.support.api import WON, accepted, queries_of

from .conftest import DAY, SLOW_GAME, deliver


def about_push(queries):
    return [sql for sql in queries if '"push_' in sql]


def test_the_creator_hears_that_someone_joined(ann, bob, subscribe):
    anns, bobs = subscribe(ann), subscribe(bob)
    game = ann.join(bob.create(message="secret chat", time_control={"initial": 300, "increment": 0}))
    deliver()
    (push,) = bobs.received
    assert push.message == {
        "title": "Gomoku",
        "body": "Ann has joined your game.",
        "url": f"/gomoku/{game['id']}/",
        "lang": "en",
    }
    assert (push.headers["TTL"], push.headers["Urgency"]) == ("300", "high")
    assert (anns.received, Push.objects.count()) == ([], 0)


def test_a_challenge_is_pushed_unless_it_was_withdrawn(ann, bob, eve, subscribe):
    device = subscribe(ann)
    bob.create(opponent="invite", challenged=ann.id)
    eve.act(eve.create(opponent="invite", challenged=ann.id), "cancel")
    deliver()
    assert device.texts == ["Bob challenges you to a game."]


def test_a_slow_games_move_reaches_each_of_the_opponents_devices_in_its_language(ann, bob, start, subscribe):
    game = start(**SLOW_GAME)
    own, english, catalan = subscribe(ann), subscribe(bob), subscribe(bob, **{"Accept-Language": "ca"})
    ann.do(game, "move", move="h8")
    deliver()
    assert (own.texts, english.texts) == ([], ["Ann has moved. It is your turn."])
    assert catalan.texts == ["Ann ha jugat. Et toca."]
    headers = english.received[0].headers
    assert (headers["TTL"], headers["Urgency"]) == (str(3 * DAY), "normal")


def test_the_last_move_is_pushed_as_a_result(ann, bob, start, subscribe):
    game = start(WON.split()[:-1], **SLOW_GAME)
    device = subscribe(bob)
    ann.do(game, "move", move=WON.split()[-1])
    deliver()
    assert device.texts == ["Ann has made the last move. See the result."]


@pytest.mark.parametrize("reply", [{"action": "move", "move": "a1"}, {"action": "resign"}])
def test_news_that_is_out_of_date_is_not_sent(ann, bob, start, subscribe, reply):
    game = start("h8 h9", **SLOW_GAME)
    device = subscribe(bob)
    ann.do(game, "move", move="h7")
    bob.do(game, **reply)
    deliver()
    assert (device.received, Push.objects.count()) == ([], 0)


def test_both_players_hear_that_a_round_has_begun(ann, bob, subscribe, clock):
    devices = [subscribe(ann), subscribe(bob)]
    players = [Player.objects.get(pk=it.id) for it in (ann, bob)]
    services.start_game("nim", players, event=services.EventRules("/event/"))
    clock.advance(2)
    deliver()
    assert [it.texts for it in devices] == [
        [f"Your game against {name} has begun."] for name in ("Bob", "Ann")
    ]


def test_an_opponent_is_called_by_their_name_in_the_event(ann, bob, subscribe, clock):
    device, players = subscribe(ann), [Player.objects.get(pk=it.id) for it in (ann, bob)]
    services.start_game("nim", players, event=services.EventRules("/event/", None, None, ["Anna", "Robert"]))
    clock.advance(2)
    deliver()
    assert device.texts == ["Your game against Robert has begun."]


def test_each_turn_has_one_reminder_for_the_player_to_move(ann, bob, start, subscribe, clock):
    game = start("h8 h9", **SLOW_GAME)
    anns, bobs = subscribe(ann), subscribe(bob)
    for hours, expected in [(53, 0), (1, 1), (10, 1)]:
        clock.advance(hours * 3600)
        reminders.remind()
        deliver()
        assert (len(anns.received), bobs.received) == (expected, [])
    assert anns.texts == ["Your time against Bob is running out. Time left: 18 hours."]
    ann.do(game, "move", move="a1")
    deliver()
    clock.advance(3 * DAY - 600)
    reminders.remind()
    deliver()
    assert bobs.texts[1:] == ["Your time against Ann is running out. Time left: 10 min."]


def test_a_push_is_rolled_back_with_its_move(ann, bob, start, subscribe):
    game = start(**SLOW_GAME)
    subscribe(bob)
    with transaction.atomic():
        ann.do(game, "move", move="h8")
        assert Push.objects.count() == 1
        transaction.set_rollback(True)
    assert Push.objects.count() == 0


@pytest.mark.parametrize("is_looking", [True, False])
def test_a_connected_player_gets_a_push_only_if_no_process_says_that_they_are_looking(
    ann, bob, start, subscribe, clock, is_looking
):
    game = start(**SLOW_GAME)
    device = subscribe(bob)
    bob.connect()
    ann.do(game, "move", move="h8")
    deliver()
    assert device.received == []
    signals.game_viewed.send(Game, game_id=game["id"], player_ids=[ann.id, *[bob.id] * is_looking])
    clock.advance(1)
    deliver()
    assert len(device.received) == (not is_looking)


@pytest.mark.parametrize("time_control", [{"initial": 600, "increment": 5}, {"per_move": 60}])
def test_a_live_game_costs_one_query_to_start_and_none_for_a_move(ann, bob, subscribe, time_control):
    game = bob.create(time_control=time_control)
    assert len(about_push(queries_of(lambda: ann.join(game)))) == 1
    subscribe(bob)
    assert about_push(queries_of(lambda: ann.do(game, "move", move="h8"))) == []


def test_no_page_makes_a_query_for_push(client, subscribe):
    subscribe(client)
    url = client.post("/gomoku/", {"opponent": "invite"}).url
    assert about_push(queries_of(lambda: [client.get(path) for path in ("/", "/me/", url)])) == []


@pytest.mark.parametrize(
    ("terms", "is_offered"), [(SLOW_GAME, True), ({}, True), ({"time_control": {"per_move": 60}}, False)]
)
def test_it_is_offered_to_the_players_of_a_slow_game_and_to_no_spectator(client, bob, terms, is_offered):
    other = client.__class__()
    other.post("/me/", {"name": "Sue"})
    url = f"/gomoku/{bob.create(watchable=True, **terms)['id']}/"
    assert 'id="push"' not in other.get(url).text
    client.post(url, {"action": "join"})
    assert ('id="push"' in client.get(url).text) == is_offered
    assert 'id="push"' not in other.get(url).text


def test_it_is_offered_to_a_tournaments_entrants(client, bob):
    terms = {"name": "Club night", "kind": "gomoku", "format": "swiss", "time_control": {"per_move": 60}}
    created = accepted(bob.post("tournaments", terms), 201)
    url = reverse("lobby:tournaments:tournament", args=[created["id"]])
    assert 'id="push"' not in client.get(url).text
    client.post(url, {"action": "join", "name": "Sue"})
    assert 'id="push"' in client.get(url).text
