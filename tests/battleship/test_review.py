import json
import re
from dataclasses import asdict, replace
from xml.etree import ElementTree

import pytest
from django.template.loader import render_to_string

from battleship.judge import judge
from battleship.rules import Options
from lobby.games import Board, kinds
from lobby.rules import replay

from .games import FLEET, SMALL, moves_of

KIND = kinds["battleship"]
#: Seat 1 knows where the last cell is, since b1 is the only way on from a1, and misses the draw.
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


def test_a_last_shot_that_could_not_draw_is_no_blunder():
    assert replayed("c4", "c4", "a1", "a2", "b1", "a1", "f6", "e3").judgement.verdict == "mistake"


def test_hits_are_blind_fire_plus_aim_plus_luck():
    accounts = KIND.review_context(replayed(*MISSED_DRAW))["accounts"]
    assert [it["hits"] for it in accounts] == [3, 2]
    assert [it["blind"] + it["aim"] + it["luck"] for it in accounts] == pytest.approx([3, 2])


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
