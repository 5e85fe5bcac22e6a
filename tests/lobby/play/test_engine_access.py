import pytest

from lobby import services
from lobby.actions.move_batches import MoveRequest, play_batch
from lobby.analysis import Evaluation
from lobby.models import Player
from lobby.play import snapshots
from lobby.rules import Refusal
from tests.support.api import WON, accepted, refusal

BLITZ = {"initial": 180, "increment": 2}
NIM = {"piles": [10], "max_take": 3}


@pytest.fixture
def ways_to_ask(start, ann):
    finished, practice = start(WON), ann.create(opponent="computer")
    position = {"kind": "gomoku", "options": {"size": 16}, "moves": ["h8"]}
    return {
        "analysis": lambda: ann.post("analysis", position),
        "review": lambda: ann.get(f"games/{finished['id']}/review"),
        "retry": lambda: ann.post(f"games/{finished['id']}/retry", {"moves": 2}),
        "hint": lambda: ann.act(practice, "hint"),
        "reply": lambda: ann.act(practice, "move", move="h8"),
    }


def is_allowed(caller, kind="gomoku"):
    try:
        services.require_engine_allowed(Player.objects.get(pk=caller.id), kind)
    except Refusal:
        return False
    return True


@pytest.mark.parametrize("way", ["analysis", "review", "retry", "hint", "reply"])
def test_no_engine_answers_until_a_fast_rated_game_is_over(ways_to_ask, start, ann, monkeypatch, way):
    monkeypatch.setattr(services, "run_engine", lambda job, **owner: Evaluation())
    game = start("h8 i9", rated=True, time_control=BLITZ)
    assert refusal(ways_to_ask[way]()) == (409, "not_allowed")
    ann.do(game, "resign")
    assert ways_to_ask[way]().status_code in {200, 201, 202}


def test_a_socket_gets_no_reply_from_the_computer_either(start, ann):
    practice = snapshots.load(ann.create(opponent="computer")["id"])
    request = MoveRequest(practice, Player.objects.get(pk=ann.id), "h8", None)
    game = start(rated=True, time_control=BLITZ)
    assert play_batch([request]) == [None]
    ann.do(game, "abort")
    assert play_batch([request]) != [None]


def test_only_that_kind_and_those_players_are_refused(start, ann, bob, eve):
    start(rated=True, time_control=BLITZ)
    assert [is_allowed(it) for it in (ann, bob, eve)] == [False, False, True]
    assert is_allowed(ann, "nim")


def test_a_casual_a_slow_or_an_unstarted_game_leaves_the_engine_on(start, ann):
    start(time_control=BLITZ)
    start(rated=True, time_control={"per_move": 3600})
    ann.create(rated=True, time_control=BLITZ)
    assert is_allowed(ann)


def test_a_game_with_no_clock_is_fast_for_an_hour_after_each_move(start, ann, clock):
    game = start(rated=True, opponent="invite")
    assert not is_allowed(ann)
    clock.advance(3600)
    assert is_allowed(ann)
    ann.do(game, "move", move="h8")
    assert not is_allowed(ann)


@pytest.mark.parametrize("seconds", [60, 86400])
def test_an_events_game_against_the_computer_can_be_played_but_not_analysed(ann, seconds):
    game = services.start_game(
        "nim",
        [Player.objects.get(pk=ann.id), services.Computer()],
        options=NIM,
        time_control=services.TimeControl(seconds),
        event=services.EventRules("/event/"),
    )
    assert refusal(ann.post("analysis", {"kind": "nim", "options": NIM, "moves": []})) == (409, "not_allowed")
    assert accepted(ann.act({"id": game.pk}, "move", move="1"))["status"] == "active"
