"""Each row of the table of timeouts in docs/rules.md, on both sides of its boundary."""

import pytest

from lobby import actions
from lobby.models import Game, Move
from lobby.play import downtime, processes
from tests.support.api import refusal, sweep

BLITZ = {"initial": 60, "increment": 2}
ONE_LAUNCH = {"fleet": [1]}


def expires_after(clock, seconds):
    clock.advance(seconds - 0.001)
    assert sweep() == []
    clock.advance(0.001)
    (result,) = sweep()
    assert sweep() == []
    return result


@pytest.mark.parametrize(
    ("terms", "seconds"),
    [({}, 3600), ({"opponent": "invite"}, 604800), ({"time_control": {"per_move": 7200}}, 604800)],
)
def test_a_game_that_nobody_joins_is_deleted(ann, clock, terms, seconds):
    game = ann.create(**terms)
    assert expires_after(clock, seconds) == "deleted"
    assert refusal(ann.get(f"games/{game['id']}")) == (404, "game_gone")


def test_a_join_just_after_the_deadline_finds_the_game_gone(ann, bob, clock):
    game = ann.create()
    clock.advance(3600)
    assert refusal(bob.post(f"games/{game['id']}/join")) == (404, "game_gone")


def test_a_bank_runs_down_and_gains_its_increment(start, ann, clock):
    game = start(time_control=BLITZ)
    clock.advance(10)
    assert ann.state(game)["clock"] == {"remaining": [50, 60], "running": [0]}
    assert ann.do(game, "move", move="h8")["clock"] == {"remaining": [52, 60], "running": [1]}


def test_a_limit_for_each_move_starts_afresh(start, ann, clock):
    game = start(time_control={"per_move": 14 * 86400})
    clock.advance(86400)
    assert ann.do(game, "move", move="h8")["clock"]["remaining"] == [14 * 86400] * 2


def test_chat_and_offers_buy_no_time(start, ann, clock):
    game = start("h8 i9", time_control={"per_move": 30})
    clock.advance(20)
    ann.do(game, "chat", text="Hmm")
    ann.do(game, "offer_draw")
    assert expires_after(clock, 10) == "ended"


def test_whoever_runs_out_of_time_loses_at_that_moment(start, ann, clock):
    game = start("h8 i9", time_control=BLITZ)
    assert expires_after(clock, 62) == "ended"
    assert Game.objects.get().finished == clock.now
    clock.advance(500)
    state = ann.state(game)
    assert state["outcome"] == {"winner": 1, "reason": "time"}
    assert state["clock"] == {"remaining": [0, 62], "running": []}


def test_no_clock_is_negative_even_before_the_sweep(start, ann, clock):
    game = start("h8 i9", time_control=BLITZ)
    clock.advance(500)
    assert ann.state(game)["clock"]["remaining"] == [0, 62]


def test_a_move_just_before_the_deadline_counts(start, ann, clock):
    game = start("h8 i9", time_control=BLITZ)
    clock.advance(61.999)
    assert ann.do(game, "move", move="a1")["clock"]["remaining"][0] == 2.001


def test_a_move_just_after_the_deadline_loses(start, ann, clock):
    game = start("h8 i9", time_control=BLITZ)
    clock.advance(62.001)
    assert refusal(ann.act(game, "move", move="a1")) == (409, "game_over")
    assert ann.state(game)["outcome"] == {"winner": 1, "reason": "time"}


def test_without_a_clock_a_player_who_never_moves_abandons_the_game(start, ann, clock):
    game = start("h8 i9 h9")
    assert expires_after(clock, 86400) == "ended"
    assert ann.state(game)["outcome"] == {"winner": 0, "reason": "abandoned"}


@pytest.mark.parametrize(("control", "seconds"), [(None, 86400), (BLITZ, 60)])
@pytest.mark.parametrize("moves", ["", "h8"])
def test_a_timeout_before_both_have_moved_has_no_winner(start, ann, clock, control, seconds, moves):
    game = start(moves, time_control=control)
    assert expires_after(clock, seconds) == "ended"
    assert ann.state(game)["outcome"] == {"winner": None, "reason": "aborted"}


@pytest.mark.parametrize(
    ("control", "seconds"), [(BLITZ, 180), ({"per_move": 20}, 180), ({"per_move": 600}, 600)]
)
def test_placing_has_three_minutes_or_the_limit_for_a_move(start, ann, clock, control, seconds):
    game = start("", "battleship", options=ONE_LAUNCH, time_control=control)
    clock.advance(100)
    assert ann.do(game, "move", move="a1")["clock"]["running"] == []
    assert expires_after(clock, seconds - 100) == "ended"
    assert ann.state(game)["outcome"] == {"winner": None, "reason": "aborted"}


def test_battleships_clocks_start_when_both_fleets_are_in(start, ann, bob, clock):
    game = start("a1", "battleship", options=ONE_LAUNCH, time_control=BLITZ)
    clock.advance(170)
    assert bob.do(game, "move", move="a1")["clock"] == {"remaining": [60, 60], "running": [0]}
    assert expires_after(clock, 60) == "ended"


def test_the_computer_never_loses_on_time(ann, clock):
    game = ann.create(opponent="computer", time_control={"per_move": 1})
    ann.do(game, "move", move="h8")
    clock.advance(30)
    assert sweep() == []
    assert not actions.play(game["id"], None, "i9").is_over


def test_a_row_that_raises_does_not_stop_the_others(start, clock, caplog):
    broken = start("h8 i9")
    Move.objects.filter(game=broken["id"]).update(text="h8")
    clock.advance(1)
    start("h8 i9")
    clock.advance(86400)
    assert sweep() == ["failed", "ended"]
    assert broken["id"] in caplog.text


@pytest.mark.parametrize(
    "terms", [{}, {"opponent": "invite", "time_control": {"initial": 3599, "increment": 0}}]
)
def test_the_win_can_be_claimed_from_an_opponent_who_has_gone(start, ann, clock, terms):
    game = start("h8 i9 h9", **terms)
    clock.advance(59.9)
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")
    clock.advance(0.1)
    assert ann.do(game, "claim")["outcome"] == {"winner": 0, "reason": "abandoned"}


@pytest.mark.parametrize("terms", [{"opponent": "invite"}, {"time_control": {"per_move": 3600}}])
def test_there_is_no_claim_in_a_slow_game(start, ann, clock, terms):
    game = start("h8 i9 h9", **terms)
    clock.advance(600)
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")


@pytest.mark.parametrize("terms", [{}, {"time_control": {"initial": 3000, "increment": 0}}])
@pytest.mark.parametrize("leaves", ["before the move", "after the move"])
def test_keeping_someone_waiting_earns_no_claim(start, ann, bob, clock, terms, leaves):
    game = start("h8 i9", **terms)
    bob.connect()
    clock.advance(900)
    if leaves == "before the move":
        bob.disconnect()
    ann.do(game, "move", move="h9")
    clock.advance(5)
    if leaves == "after the move":
        bob.disconnect()
    clock.advance(600)
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")


def test_granting_a_takeback_late_earns_no_claim(start, ann, bob, clock):
    game = bob.do(start("h8 i9"), "offer_takeback")
    clock.advance(900)
    ann.do(game, "accept", offer=game["offer"]["id"])
    clock.advance(600)
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")


@pytest.mark.parametrize("since_then", ["looked", "moved"])
def test_someone_who_came_back_after_a_long_wait_can_be_claimed_against(start, ann, bob, clock, since_then):
    game = start("h8 i9")
    clock.advance(900)
    ann.do(game, "move", move="h9")
    clock.advance(5)
    if since_then == "looked":
        bob.state(game)
    else:
        bob.do(game, "move", move="a1")
        ann.do(game, "move", move="h10")
    clock.advance(60)
    assert ann.do(game, "claim")["outcome"] == {"winner": 0, "reason": "abandoned"}


def test_a_game_with_no_clock_says_that_a_move_has_a_day(start, client, clock):
    url = f"/gomoku/{start('h8 i9', watchable=True)['id']}/"
    assert "No clock (up to 1 day a move)" in client.get("/gomoku/").text
    assert "No clock (up to 1 day a move)" in client.get(url).text
    assert "hours left" not in client.get(url).text
    clock.advance(4 * 3600)
    assert client.get(url).text.count("20 hours left") == 1


def test_there_is_no_claim_on_your_own_turn(start, ann, clock):
    game = start("h8 i9")
    clock.advance(600)
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")


def test_a_request_or_a_socket_puts_off_the_claim(start, ann, bob, clock):
    game = start("h8 i9 h9")
    clock.advance(50)
    bob.state(game)
    clock.advance(50)
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")
    clock.advance(50)
    bob.connect()
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")
    bob.disconnect()
    clock.advance(60)
    assert ann.do(game, "claim")["outcome"]["winner"] == 0


def test_each_player_sees_whether_the_other_is_present(start, ann, bob, clock):
    game = start()
    clock.advance(60)
    assert [player["present"] for player in ann.state(game)["players"]] == [True, False]
    bob.connect()
    assert [player["present"] for player in ann.state(game)["players"]] == [True, True]


def test_downtime_is_charged_to_no_clock_and_no_timeout(start, ann, clock):
    timed, waiting = start("h8 i9", time_control=BLITZ), ann.create()
    clock.advance(10)
    downtime.beat()
    clock.advance(5000)
    downtime.beat()
    assert sweep() == []
    assert ann.state(timed)["clock"]["remaining"] == [52, 62]
    assert ann.state(waiting)["status"] == "open"


def test_a_move_that_beats_the_scheduler_after_an_outage_is_not_charged(start, ann, clock):
    game = start("h8 i9", time_control=BLITZ)
    downtime.beat()
    clock.advance(5000)
    assert ann.do(game, "move", move="a1")["clock"]["remaining"] == [64, 62]
    downtime.beat()
    clock.advance(1)
    assert ann.state(game)["clock"]["remaining"] == [64, 61]


def test_downtime_does_not_count_towards_a_claim(start, ann, bob, clock):
    game = start("h8 i9 h9")
    bob.connect()
    downtime.beat()
    clock.advance(5000)
    downtime.beat()
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")
    processes.check_others("another")
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")


def test_a_late_beat_is_not_downtime(start, ann, clock):
    game = start(time_control=BLITZ)
    for _ in range(20):
        downtime.beat()
        clock.advance(0.5)
    assert ann.state(game)["clock"]["remaining"] == [50, 60]


def test_an_outage_gives_no_claim_against_a_player_who_is_thinking_on_a_socket(start, ann, bob, clock):
    game = start("h8 i9 h9")
    clock.advance(120)
    bob.connect()
    downtime.beat()
    clock.advance(2 * processes.LEASE.total_seconds())
    assert refusal(ann.act(game, "claim")) == (409, "not_allowed")
