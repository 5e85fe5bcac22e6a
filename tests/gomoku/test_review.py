import json
import math
import re
from dataclasses import asdict, replace
from functools import partial
from itertools import count, islice
from random import Random
from types import SimpleNamespace

import pytest
from django.template.loader import render_to_string

from gomoku import computer
from gomoku.computer import compiler, engine
from gomoku.judge import judge, judge_with
from gomoku.lines import evaluate
from gomoku.rules import Options, position_after
from lobby.analysis import Evaluation, Line
from lobby.games import kinds
from lobby.play.reviews import turning_point
from lobby.rules import Judgement, Played
from tests.support.reviews import contradictions

from .boards import board_of, play, record, view

pytestmark = [pytest.mark.usefixtures("compiled"), pytest.mark.system]


def review(moves, **options):
    return judge_all(Options(**options), record(moves, **options))


def judge_all(options, played):
    judged = []
    for index in reversed(range(len(played))):
        judged.insert(0, judge(options, played, index, judged[0] if judged else None))
    return judged


def page(moves, step, **options):
    board, kind = board_of(moves, step=step, review=review(moves, **options), **options), kinds["gomoku"]
    context = {"board": board, **kind.review_context(board)}
    return str(kind.draw(board)), render_to_string("gomoku/review.html", context)


def test_turning_a_level_position_into_a_lost_one_is_a_blunder_and_no_later_move_is():
    judged = review("b2 a2 a1 c3 b1 c1 b3", size=3, line=3)
    assert [it.verdict == "blunder" for it in judged] == [False, True, *[False] * 5]
    assert judged[1].best in ("a1", "a3", "c1", "c3")
    assert [it.standing for it in judged[1:]] == [1] * 6


def test_leaving_a_four_unblocked_is_a_blunder_and_the_block_is_best():
    judged = review("h8 g8 i8 h9 j8 i10 k8 a1 l8")[7]
    assert (judged.verdict, judged.best, judged.line) == ("blunder", "l8", ["l8"])


def test_turning_a_won_position_into_a_lost_one_is_a_blunder():
    judged = review("h8 h9 i8 i9 j8 j9 k8 k9 a1 l9")[8]
    assert (judged.verdict, judged.standing) == ("blunder", -1)
    assert judged.best in ("g8", "l8")


def test_no_move_against_a_straight_four_is_a_blunder():
    judged = review("h8 h9 i8 i9 j8 a8 k8 a1 l8")[7]
    assert (judged.verdict, judged.lost) == ("good", True)


def test_a_missed_win_that_does_not_lose_is_a_mistake_and_its_line_wins():
    judged = review("b2 a2 a1 c3 c2", size=3, line=3)[4]
    assert (judged.verdict, judged.standing < 1) == ("mistake", True)
    ending = position_after(Options(size=3, line=3), ["b2", "a2", "a1", "c3", *judged.notes["missed_win"]])
    assert ending.outcome().winner == 0


@pytest.mark.parametrize("rule", ["freestyle", "exact", "caro", "renju"])
def test_in_a_beginners_game_every_claim_of_the_review_holds(rule):
    position, rng, lines = Options(rule=rule).start(), Random(4), 0
    while position.outcome() is None and position.placed < 30:
        position = play(position, computer.easy(position.options, view(position), 0, rng))
    for index, judged in enumerate(review(" ".join(position.moves), rule=rule)):
        notes, earlier = judged.notes, list(position.moves[:index])
        assert json.loads(json.dumps(asdict(judged))) == asdict(judged)
        assert position_after(position.options, [*earlier, judged.best]).placed == index + 1
        assert (judged.verdict == "blunder") == (not judged.lost and judged.standing == (-1, 1)[index % 2])
        if notes.get("missed_win"):
            assert (
                position_after(position.options, earlier + notes["missed_win"]).outcome().winner == index % 2
            )
        if judged.verdict == "blunder":
            ending = position_after(position.options, [*position.moves[: index + 1], *judged.line])
            assert ending.outcome().winner == 1 - index % 2
        lines += bool(notes.get("missed_win") or judged.line)
    assert lines


def test_under_swap2_the_standing_follows_the_seat_and_a_lost_colour_is_a_blunder():
    judged = review("h8 a1 i8 o1 j9 white", opening="swap2")
    assert [(it.verdict, it.standing) for it in judged[:5]] == [("good", 0)] * 4 + [("blunder", 1)]
    assert judged[5].best == "black"
    assert judged[5].standing < -0.5
    assert review("h8 a1 i8 black a3 j8 a5 k8 a7 l8", opening="swap2")[-1].standing == -1


def test_a_swap2_opening_that_one_colour_wins_by_force_is_the_proposers_blunder():
    moves = "h8 a1 i8 o1 j8 white g8"
    assert review(moves, opening="swap2")[4].verdict == "blunder"
    assert contradictions(record(moves, opening="swap2"), review(moves, opening="swap2")) == []


@pytest.mark.parametrize(
    ("moves", "losing_move"),
    [
        ("h8 g9 i8 g8 g7 i9 a1 h10 a3 h9 o1 f9 o3 e9", 7),
        ("h8 g9 h7 h6 i8 j9 g8 j8 f9 i6 h9 g6 e8 f8 h11 h10 g10 i12 d7", 6),
    ],
)
def test_every_move_of_the_loser_after_the_last_way_out_is_already_lost(moves, losing_move):
    played, judged = record(moves), review(moves)
    assert turning_point(played, judged, played[-1].seat) == losing_move - 1
    assert all(it.lost and it.verdict == "good" for it in judged[losing_move + 1 :: 2])
    assert contradictions(played, judged) == []


def test_a_review_does_not_depend_on_the_clock_or_on_earlier_searches(monkeypatch):
    moves = "h8 g9 i8 g8 g7 i9 a1 h10"
    quiet = review(moves)
    computer.best(Options(), view(position_after(Options(), moves.split()[:5])), 1, Random(0), 0.05)
    monkeypatch.setattr(engine, "time", SimpleNamespace(monotonic=count(step=3600).__next__))
    assert review(moves) == quiet


def test_without_numba_a_review_still_finds_the_way_out(monkeypatch):
    monkeypatch.setattr(compiler, "available", lambda: compiler.PLAIN)
    moves = "h8 g8 i8 h9 j8 i10 k8 a1 l8"
    judged = review(moves)
    assert (judged[7].verdict, judged[7].best) == ("blunder", "l8")
    assert contradictions(record(moves), judged) == []


def played_game(seed):
    """Return a seeded game between the two lowest levels, or None unless a line ends it within 30 moves."""
    rng, options = Random(seed), Options(rule=["freestyle", "exact", "caro", "renju"][seed % 4])
    levels = [rng.choice([computer.easy, partial(computer.medium, seconds=math.inf)]) for _seat in range(2)]
    position, played = options.start(), []
    while not position.outcome() and len(played) < 30:
        (seat,) = position.to_act()
        played.append(Played(seat, levels[seat](options, view(position), seat, rng)))
        position = position.apply(*played[-1])
    return (options, played) if position.line else None


def test_no_review_of_12_played_games_contradicts_itself_and_each_win_is_played_out():
    """benchmarks/gomoku_defences.py measures how well the defences hold."""
    for options, played in islice(filter(None, map(played_game, count())), 12):
        judged = judge_all(options, played)
        assert contradictions(played, judged) == []
        for index, judgement in enumerate(judged):
            if abs(judgement.standing) == 1:
                ending = position_after(options, [*(it.move for it in played[: index + 1]), *judgement.line])
                assert ending.outcome().winner == (judgement.standing < 0)


def test_the_board_rings_the_way_out():
    board, words = page("h8 g8 i8 h9 j8 i10 k8 a1 l8", 8)
    assert '<circle class="better" cx="11.5" cy="7.5"' in board
    assert "The defence was l8." in words


def test_the_board_plays_out_the_win_that_a_blunder_allows():
    board, words = page("h8 g8 i8 h9 j8 i10 k8 a1 l8", 8)
    assert "play out the win: l8" in " ".join(words.split())
    assert '<g class="variation"' in board


@pytest.mark.parametrize("seemed_to_hold", [False, True])
def test_a_blunder_that_an_earlier_search_found_sound_says_that_the_verdict_changed(seemed_to_hold):
    moves = "h8 g8 i8 h9 j8 i10 k8 a1 l8"
    judged = review(moves)
    known = evaluate(Options(), position_after(Options(), moves.split()[:7]), Evaluation(), 1, 1)
    if seemed_to_hold:
        known = replace(known, lines=[*known.lines, Line(["a1"], 0.0, effort=1)])
    judged[7], _known = judge_with(Options(), record(moves), 7, judged[8], known)
    board = board_of(moves, step=8, review=judged)
    words = render_to_string("gomoku/review.html", {"board": board, **kinds["gomoku"].review_context(board)})
    assert (judged[7].verdict, judged[7].revised) == ("blunder", seemed_to_hold)
    assert ("Only a deeper search refutes it." in words) == seemed_to_hold


def test_a_review_that_version_0_2_stored_still_shows_its_line():
    moves, old = "h8 g8 i8 h9 j8 i10 k8 a1", Judgement("good", "h8", 0.5, {"score": 10})
    blunder = Judgement("blunder", "l8", 1.0, {"score": 0, "punishment": ["l8"]})
    context = kinds["gomoku"].review_context(board_of(moves, step=8, review=[*[old] * 7, blunder]))
    assert (context["variation"].cells, context["better_cell"]) == (["l8"], "l8")


def test_the_board_plays_out_a_missed_win():
    board, words = page("b2 a2 a1 c3 c2", 5, size=3, line=3)
    assert "lets a forced win slip" in words
    assert "data-replaces-last" in board
    assert board.count("<rect") == 3


@pytest.mark.parametrize(
    ("moves", "step", "options", "last"),
    [("h8 g8 i8 h9 j8 i10 k8 a1 l8", 8, {}, 9), ("b2 a2 a1 c3 c2", 5, {"size": 3, "line": 3}, 7)],
    ids=["after the move", "instead of the move"],
)
def test_a_wins_numbers_go_on_from_the_games(moves, step, options, last):
    numbers = re.findall(r'<text class="(?:black|white)"[^>]*>(\d+)', page(moves, step, **options)[0])
    assert list(map(int, numbers)) == list(range(1, last + 1))
