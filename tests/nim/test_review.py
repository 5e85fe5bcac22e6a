import re
from xml.etree import ElementTree

import pytest
from django.template.loader import render_to_string

from lobby.games import Board, kinds
from lobby.rules import Played, replay
from nim.judge import judge
from nim.rules import Options

ONE_PILE = Options(piles=[11], max_take=3)


def replayed(options, text, step):
    moves = [Played(index % 2, move) for index, move in enumerate(text.split())]
    review = [judge(options, moves, index) for index in range(len(moves))]
    view = replay(options, moves[:step]).view(0, over=True)
    return Board(options, view, 0, ["Ann", "<Bo>"], [], over=True, moves=moves, step=step, review=review)


def review_of(board):
    return render_to_string("nim/review.html", {"board": board, **kinds["nim"].review_context(board)})


def test_only_throwing_away_a_won_position_is_a_blunder():
    review = replayed(ONE_PILE, "2 1 1 2 1 3", 0).review
    assert [(it.verdict, it.best, it.standing) for it in review] == [
        ("best", "2", 1),
        ("good", "1", 1),
        ("blunder", "3", -1),
        ("best", "2", -1),
        ("good", "1", -1),
        ("best", "3", -1),
    ]


def test_the_review_links_to_the_blunder_and_names_the_winning_take():
    html = review_of(replayed(ONE_PILE, "2 1 1 2 1 3", 3))
    assert re.findall(r'href="\?move=(\d+)"', html) == ["3"]
    assert "The winning take was 3, leaving 5." in html
    assert re.findall(r"data-safe[^>]*>(\d+)", html) == ["1", "5", "9"]
    assert re.findall(r"data-now[^>]*>(\d+)", html) == ["7"]


def test_with_several_piles_the_pattern_is_shown_as_played_and_as_it_should_have_been():
    html = review_of(replayed(Options(piles=[3, 5, 7], max_take=7), "3:7", 1))
    assert re.findall(r"(good|bad) to leave", html) == ["bad", "good"]
    assert "The winning take was 1 from pile 1, leaving 2." in html


@pytest.mark.parametrize(("pile", "name"), [(11, "Ann"), (9, "&lt;Bo&gt;")])
def test_before_the_first_move_the_review_says_whose_deal_it_was(pile, name):
    assert f"a win for {name}." in review_of(replayed(Options(piles=[pile], max_take=3), "1", 0))


def test_the_picture_stands_alone_and_numbers_each_jewel_by_the_move_that_took_it():
    picture = ElementTree.fromstring(kinds["nim"].picture(replayed(ONE_PILE, "3 3 3 1", 4)))
    texts = [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")]
    assert texts == ["Ann – <Bo>", *"4333222111"]
