import json
import re
from dataclasses import asdict, replace
from random import Random
from xml.etree import ElementTree

import pytest
from django.template.loader import render_to_string

from battleship import computer
from battleship.computer import aiming
from battleship.judge import judge
from battleship.rules import Options
from lobby.games import Board, kinds
from lobby.play.reviews import certain_winner
from lobby.rules import Judgement, Played, replay
from tests.support.reviews import contradictions

from .games import FLEET, SMALL, moves_of

KIND = kinds["battleship"]
#: A game in which seat 1 misses a draw, though b1 is the only cell that can continue its hit on a1.
MISSED_DRAW = "c4", "f6", "a1", "a2", "b1", "a1", "f6", "e3"


def replayed(*shots, step=None, fleets=(FLEET, FLEET), **asked):
    options = Options.read(SMALL | asked)
    moves = moves_of(options, [*fleets, *shots])
    step = len(moves) if step is None else step
    review = [judge(options, moves, index) for index in range(len(moves))]
    view = replay(options, moves[:step]).view(0, over=True)
    return Board(options, view, 0, ["Ann", "<Bo>"], [], over=True, moves=moves, step=step, review=review)


def test_a_shot_is_judged_by_what_was_known_and_not_by_its_luck():
    lucky, unlucky = (replayed("a1", fleets=(FLEET, hidden)).judgement for hidden in (FLEET, "c3-c4 f6"))
    assert lucky.notes["heat"] == unlucky.notes["heat"]
    assert (lucky.verdict, lucky.best) == (unlucky.verdict, unlucky.best)
    assert (lucky.notes["hits"], unlucky.notes["hits"]) == (1, 0)
    assert lucky.standing > unlucky.standing


def test_following_a_hit_is_best_and_wandering_off_is_a_mistake():
    assert replayed("f6", "c3", "a1", "c4", "a2").judgement.verdict == "best"
    wandered = replayed("f6", "c3", "a1", "c4", "d4").judgement
    assert wandered.verdict == "mistake"
    assert wandered.best in {"a2", "b1"}


def test_only_passing_up_a_certain_draw_is_a_blunder():
    review = replayed(*MISSED_DRAW).review
    assert [it.verdict == "blunder" for it in review] == [False] * 9 + [True]
    assert (review[-1].best, review[-1].standing) == ("b1", 1)
    assert json.dumps([asdict(it) for it in review], allow_nan=False)


def test_a_last_shot_that_could_not_draw_is_made_in_a_lost_position():
    review = replayed("c4", "c4", "a1", "a2", "b1", "a1", "f6", "e3").review
    assert [it.lost for it in review] == [False] * 9 + [True]
    assert (review[-1].verdict, review[-2].standing) == ("good", 1)


def test_a_lead_that_the_shots_left_cannot_make_up_is_a_lost_position():
    review = replayed("a1", "c4", "b1", "d4", "e3", "a1", shots=3).review
    assert [it.lost for it in review] == [False] * 7 + [True]


@pytest.mark.system
def test_no_review_of_200_played_games_contradicts_itself(monkeypatch):
    monkeypatch.setattr(aiming, "SURVEY_FLEETS", 16)
    rng, lost = Random(0), 0
    for number in range(200):
        asked = [{}, {"volley": "salvo"}, {"volley": "again"}, {"shots": 6}][number % 4]
        options = Options.read({"size": 6, "fleet": [4, 3]} | asked)
        position, moves = options.start(), []
        while not position.outcome():
            seat = position.to_act()[0]
            moves.append(Played(seat, computer.medium(options, position.view(seat, over=False), seat, rng)))
            position = position.apply(*moves[-1])
        review = [judge(options, moves, index) for index in range(len(moves))]
        assert contradictions(moves, review, has_luck=True) == []
        assert certain_winner(review[-1]) == position.outcome().winner
        lost += any(it.lost for it in review)
    assert lost > 20


@pytest.mark.parametrize("asked", [{}, {"volley": "salvo"}, {"volley": "again"}, {"touching": False}])
def test_the_review_calls_every_hint_best(monkeypatch, asked):
    # So few fleets make two surveys disagree, unless they are the same survey.
    monkeypatch.setattr(aiming, "SURVEY_FLEETS", 16)
    options, rng = Options.read({"size": 7, "fleet": [3, 2, 2]} | asked), Random(1)
    position, moves = options.start(), []
    while not position.outcome():
        seat = position.to_act()[0]
        moves.append(Played(seat, KIND.adviser().choose(options, position.view(seat, over=False), seat, rng)))
        position = position.apply(*moves[-1])
    review = [judge(options, moves, index) for index in range(2, len(moves))]
    assert {it.verdict for it in review if not it.lost} == {"best"}


def test_the_totals_count_shots_and_not_placements():
    totals = KIND.review_context(replayed(*MISSED_DRAW))["totals"]
    assert [(it.shots, it.hits) for it in totals] == [(4, 3), (4, 2)]


@pytest.mark.parametrize(
    ("mine", "theirs", "sentence"),
    [
        ((5, 5), (5, 5), "Aim and luck were both about even."),
        ((5, 7), (5, 5), "Aim was about even, and you had more luck."),
        ((5, 3), (5, 5), "Aim was about even, and <Bo> had more luck."),
        ((7, 7), (5, 5), "You aimed better, and luck was about even."),
        ((3, 3), (5, 5), "<Bo> aimed better, and luck was about even."),
        ((7, 9), (5, 5), "You aimed better, and had more luck too."),
        ((3, 1), (5, 5), "<Bo> aimed better, and had more luck too."),
        ((7, 5), (5, 5), "You aimed better, but <Bo> had more luck."),
        ((3, 5), (5, 5), "<Bo> aimed better, but you had more luck."),
    ],
)
def test_the_summary_says_who_aimed_better_and_who_had_more_luck(mine, theirs, sentence):
    board = replayed("a1", "a1")
    shots = [
        Judgement("good", "a1", 0, {"aimed": aimed, "hits": hits, "most": 10})
        for aimed, hits in (mine, theirs)
    ]
    assert KIND.review_summary(replace(board, review=[*board.review[:2], *shots]), 0) == sentence


@pytest.mark.parametrize(("volley", "shots"), [("single", MISSED_DRAW), ("salvo", ("a1 c3", "f6 b2", "b1"))])
def test_every_step_of_a_replay_is_drawn_and_each_shot_has_its_heat_map(volley, shots):
    for step in range(len(shots) + 3):
        board = replayed(*shots, step=step, volley=volley)
        seas = str(KIND.draw(board))
        review = render_to_string("battleship/review.html", {"board": board, **KIND.review_context(board)})
        assert seas.count("data-cell") == 2 * 36
        assert len(re.findall("<circle", review)) == (len(shots[step - 3].split()) if step > 2 else 0)


def test_an_imported_game_makes_no_claim_of_fair_play():
    board = replayed("a1")
    sealed = replace(board, step=None, view=replace(board.view, commitments=["0a", "1b"]))
    assert str(KIND.draw(sealed)).count("data-commitment") == 2
    assert "data-commitment" not in str(KIND.draw(replace(sealed, imported=True)))


def test_the_picture_stands_alone_and_shows_every_shot():
    picture = ElementTree.fromstring(KIND.picture(replayed(*MISSED_DRAW)))
    marks = [use.get("href") for use in picture.iter("{http://www.w3.org/2000/svg}use")]
    assert sorted(marks) == ["#hit"] + ["#sunk"] * 4 + ["#water"] * 3
    assert picture.find("{http://www.w3.org/2000/svg}title").text == "Ann – <Bo>"
