"""A clock charges only its player's own time."""

import time
from datetime import timedelta

import pytest

from lobby.core import arrivals
from lobby.models import Game, Process
from lobby.play import downtime, presence, processes
from tests.support.api import refusal, sweep

MINUTE = {"initial": 60, "increment": 0}


@pytest.fixture(autouse=True)
def _monotonic_follows_the_clock(clock, monkeypatch):
    start = clock.now
    monkeypatch.setattr(time, "monotonic", lambda: (clock.now - start).total_seconds())


@pytest.fixture
def run(clock):
    """Return a function that lets time pass on a healthy site, with the given processes alive."""

    def run(seconds, *alive):
        for step in range(round(seconds * 4) + 1):
            clock.advance(0.25 if step else 0)
            downtime.beat()
            for name in alive:
                processes.renew(name)

    return run


def clocks(caller, game):
    return caller.state(game)["clock"]["remaining"]


@pytest.mark.parametrize("stall", [0.3, 0.8, 2.7, 500])
def test_a_move_that_waits_for_the_database_is_charged_only_its_own_thought(start, ann, clock, run, stall):
    game = start("h8 i9", time_control=MINUTE)
    run(2.5)
    with arrivals.handling(time.monotonic()):
        clock.advance(stall)
        assert ann.do(game, "move", move="a1")["clock"]["remaining"] == [57.5, 60]
    run(3)
    assert clocks(ann, game) == [57.5, 57]


def test_a_move_sent_in_time_stands_when_only_its_own_process_stalled(start, ann, run):
    game = start("h8 i9", time_control=MINUTE)
    run(55, "stalled", "healthy")
    with arrivals.handling(time.monotonic()):
        run(8, "healthy")
        assert sweep() == []
        assert ann.do(game, "move", move="a1")["clock"]["remaining"] == [5, 60]


def test_the_opponent_cannot_end_a_game_whose_move_may_be_in_a_stalled_process(start, ann, bob, run):
    game = start("h8 i9", time_control=MINUTE)
    run(55, "stalled", "healthy")
    run(8, "healthy")
    assert refusal(bob.act(game, "chat", text="Time!")) == (503, "unavailable")
    assert ann.state(game)["status"] == "active"


def test_a_process_that_stays_silent_holds_a_timeout_for_ten_seconds(start, run):
    start("h8 i9", time_control=MINUTE)
    run(55, "stalled", "healthy")
    run(14.75, "healthy")
    assert sweep() == []
    run(0.25, "healthy")
    assert sweep() == ["ended"]


def test_a_clock_stops_while_its_players_only_process_is_silent(start, ann, bob, run):
    waiting, unaffected = start("h8 i9", time_control=MINUTE), start("h8", time_control=MINUTE)
    run(10, "stalled", "healthy")
    Process.objects.update(host="elsewhere")
    presence.record_sockets("stalled", {ann.id, bob.id}, set())
    presence.record_sockets("healthy", {bob.id}, set())
    with arrivals.handling(time.monotonic()):
        for _second in range(30):
            run(1, "healthy")
            processes.check_others("healthy")
        assert (clocks(ann, waiting), clocks(ann, unaffected)) == ([50, 60], [60, 20])
        assert ann.do(waiting, "move", move="a1")["clock"]["remaining"] == [50, 60]


def test_a_process_that_has_exited_is_retired_at_once(run):
    run(1, "exited", "remote")
    Process.objects.filter(pk="remote").update(host="elsewhere")
    run(1, "healthy")
    assert processes.check_others("healthy")
    assert {it.pk for it in Process.objects.all()} == {"remote", "healthy"}
    run(60, "healthy")
    assert not processes.check_others("healthy")


def test_no_stall_leaves_a_clock_with_more_than_it_had(start, ann, clock, run):
    game = start("h8 i9", time_control=MINUTE)
    run(5)
    for seconds in (1, 2, 30, 1):
        began = clock.now
        clock.advance(seconds)
        downtime.beat()
        downtime.refund(Game.objects.all(), began - timedelta(seconds=1), clock.now)
        assert clocks(ann, game) == [55, 60]


def test_a_turn_that_began_in_a_stall_is_refunded_only_its_own_part(start, ann, clock):
    began = clock.now
    clock.advance(3)
    game = start(time_control=MINUTE)
    clock.advance(2)
    downtime.refund(Game.objects.all(), began, clock.now)
    clock.advance(1)
    assert clocks(ann, game) == [59, 60]


@pytest.mark.parametrize("steps", [[3600], [-3600], [3600, -3600], [-1.5], [1.5]])
def test_a_step_of_the_system_clock_changes_no_clock(start, ann, clock, run, steps):
    game = start("h8 i9", time_control=MINUTE)
    run(5)
    for step in steps:
        clock.advance(step)
        assert sweep() == []
        assert clocks(ann, game) == [55, 60]
    run(5)
    clock.advance(100)
    run(10)
    assert clocks(ann, game) == [40, 60]
    run(40)
    assert sweep() == ["ended"]


def take_back(game, asker, other):
    return other.do(game, "accept", offer=asker.do(game, "offer_takeback")["offer"]["id"])["clock"][
        "remaining"
    ]


def test_a_takeback_returns_no_increment(start, ann, bob, clock):
    game = start(time_control={"initial": 60, "increment": 30})
    for left in (59, 58, 57):
        clock.advance(1)
        ann.do(game, "move", move="h8")
        assert take_back(game, ann, bob) == [left, 60]
    ann.do(game, "move", move="h8")
    clock.advance(4)
    bob.do(game, "move", move="i9")
    assert take_back(game, ann, bob) == [57, 56]


def test_a_takeback_does_not_restart_the_limit_for_a_move(start, ann, bob, clock):
    game = start(time_control={"per_move": 30})
    for left in (20, 10):
        clock.advance(10)
        ann.do(game, "move", move="h8")
        clock.advance(5)
        assert take_back(game, ann, bob) == [left, 30]


def test_a_takeback_never_ends_the_game_by_itself(start, ann, bob, clock):
    game = start("h8 i9", time_control={"initial": 5, "increment": 30})
    clock.advance(33)
    assert take_back(game, ann, bob) == [1, 5]


def test_accepting_a_takeback_is_not_charged_the_wait_for_the_database(start, ann, bob, clock):
    game = start("h8", time_control=MINUTE)
    offer = ann.do(game, "offer_takeback")["offer"]["id"]
    clock.advance(58)
    with arrivals.handling(time.monotonic()):
        clock.advance(2.5)
        assert bob.do(game, "accept", offer=offer)["clock"]["remaining"] == [60, 2]


def test_the_opponent_cannot_end_a_game_ahead_of_a_move_that_is_queued(start, ann, bob, clock, monkeypatch):
    game = start("h8 i9", time_control=MINUTE)
    clock.advance(59.875)
    monkeypatch.setattr(arrivals, "running", arrivals.Arrivals())
    arrived = arrivals.running.begin("move")
    clock.advance(0.25)
    assert refusal(bob.act(game, "chat", text="Time!")) == (503, "unavailable")
    with arrivals.handling(arrived):
        assert ann.do(game, "move", move="a1")["clock"]["remaining"] == [0.125, 60]


def test_a_process_refunds_its_own_players_after_a_short_stall(start, ann, run):
    game = start("h8 i9", time_control=MINUTE)
    run(10, "stalled", "healthy")
    presence.record_sockets("stalled", {ann.id}, set())
    run(1, "healthy")
    processes.refund_own_stall("stalled")
    assert clocks(ann, game) == [50, 60]
