"""The generic player, evaluator and judge, on the examples' rules alone."""

from functools import cache
from random import Random

import pytest

from lobby.analysis import Evaluation
from lobby.engines import generic
from lobby.rules import CHANCE, Played, replay
from tests.support.reviews import contradictions

from .connect_four.rules import Options
from .pig import rules as pig
from .tactics import sound_moves, wins_in_one

OPTIONS = Options()


def played(columns):
    return [Played(number % 2, column) for number, column in enumerate(columns)]


def random_positions(options, seed):
    rng, position = Random(seed), options.start()
    while not position.outcome():
        yield position
        position = position.apply(position.mover, rng.choice(position.legal_moves(position.mover)))


@cache
def true_result(position):
    if outcome := position.outcome():
        return {0: 1, 1: -1, None: 0}[outcome.winner]
    seat = position.mover
    return (max, min)[seat](true_result(position.apply(seat, move)) for move in position.legal_moves(seat))


def test_rules_that_leave_a_player_no_move_are_told_so(monkeypatch):
    start = OPTIONS.start()
    monkeypatch.setattr(type(start), "legal_moves", lambda position, seat: [])
    with pytest.raises(ValueError, match="neither an outcome nor a legal move"):
        generic.choose("easy", OPTIONS, start, 0, Random(0))


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_level_takes_a_win_in_one_and_blocks_one_even_with_no_time(level):
    wins = blocks = 0
    for seed in range(25):
        for position in random_positions(OPTIONS, seed):
            seat, sound = position.mover, sound_moves(position)
            assert generic.choose(level, OPTIONS, position, seat, Random(seed), seconds=0) in sound
            wins += bool(wins_in_one(position))
            blocks += not wins_in_one(position) and len(sound) < len(position.legal_moves(seat))
    assert min(wins, blocks) > 20


def test_near_the_end_every_move_has_its_true_result():
    options = Options(rows=4)
    late = [it for seed in range(150) for it in list(random_positions(options, seed))[21:22]]
    results = set()
    for position in late:
        for line in generic.evaluate(options, position, Evaluation(), 1, 3).lines:
            assert line.standing == true_result(position.apply(position.mover, line.move))
            results.add(line.standing)
    assert results == {-1, 0, 1}


def test_a_proven_win_is_played_to_its_end():
    best = generic.evaluate(OPTIONS, replay(OPTIONS, played("ccdd")), Evaluation(), 1, 3).lines[0]
    assert (best.move in "be", best.standing, best.wins_in) == (True, 1, 2)
    assert replay(OPTIONS, played(["c", "c", "d", "d", *best.moves])).outcome().winner == 0


def test_more_effort_searches_more_and_less_effort_searches_nothing():
    first = generic.evaluate(OPTIONS, OPTIONS.start(), Evaluation(), 1, 3)
    second = generic.evaluate(OPTIONS, OPTIONS.start(), first, 2, 3)
    assert (second.effort, second.nodes > 3 * first.nodes) == (2, True)
    assert generic.evaluate(OPTIONS, OPTIONS.start(), second, 1, 3) == second


def test_a_review_finds_the_losing_move_and_agrees_with_itself():
    moves, review = played("ccddebf"), []
    for index in reversed(range(len(moves))):
        following = review[0] if review else None
        review.insert(0, generic.judge_move(OPTIONS, moves, index, following, Evaluation())[0])
    assert [index for index, it in enumerate(review) if it.verdict == "blunder"] == [3]
    assert contradictions(moves, review) == []


def test_a_move_that_was_once_advised_is_never_faulted():
    moves = played("ccdd")
    assert generic.judge(OPTIONS, moves, 3).verdict == "blunder"
    assert generic.judge_move(OPTIONS, moves, 3, None, Evaluation(advised=["d"]))[0].verdict == "good"


def test_positions_have_the_same_key_only_if_they_are_the_same():
    one, transposed, other = (
        generic.key(OPTIONS, replay(OPTIONS, played(it))) for it in ("abc", "cba", "bac")
    )
    assert one == transposed != other
    assert generic.key(OPTIONS, {"seen": {0, 8}}) == generic.key(OPTIONS, {"seen": {8, 0}})


def test_with_dice_the_computer_weighs_the_odds():
    options = pig.Options(goal=30)
    # The opponent wins with any roll but a 1, so holding all but loses.
    behind = pig.Position(30, (10, 29), at_stake=16, is_rolling=False)
    assert generic.choose("medium", options, behind, 0, Random(1)) == "roll"
    assert behind.apply(0, "roll").apply(CHANCE, "4").outcome().winner == 0
    ahead = pig.Position(60, at_stake=50, is_rolling=False)
    assert generic.choose("hard", options, ahead, 0, Random(1)) == "hold"
