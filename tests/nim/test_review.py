import re
from random import Random
from xml.etree import ElementTree

import pytest
from django.template.loader import render_to_string

from lobby.games import Board, kinds
from lobby.play.reviews import turning_point
from lobby.rules import Played, replay
from nim import computer
from nim.judge import judge
from nim.lines import find_lines
from nim.rules import Options
from nim.theory import is_lost
from tests.support.reviews import contradictions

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
    assert [it.lost for it in review] == [False, True, False, False, True, False]


@pytest.mark.parametrize("last_stone", ["wins", "loses"])
@pytest.mark.parametrize("piles", [[11], [2, 3, 3], [3, 5, 7]])
def test_the_review_never_faults_the_hint_and_names_it_for_a_blunder_with_the_win(piles, last_stone):
    options = Options(piles=piles, max_take=3, last_stone=last_stone)
    start = options.start()
    hint = find_lines(options, start)[0].move
    for move in map(start.spell, start.takes()):
        judged = judge(options, [Played(0, move)], 0)
        if judged.verdict == "blunder":
            assert move != hint == judged.best
            played = [Played(number % 2, it) for number, it in enumerate([move, *judged.line])]
            assert replay(options, played).outcome().winner == 1
    assert judge(options, [Played(0, hint)], 0).verdict == ("good" if is_lost(start) else "best")


def test_no_review_of_200_played_games_contradicts_itself_and_every_way_out_wins():
    rng = Random(0)
    for _game in range(200):
        piles = [rng.randint(2, 12) for _pile in range(rng.randint(1, 3))]
        options = Options(piles=piles, max_take=rng.randint(2, 6), last_stone=rng.choice(["wins", "loses"]))
        position, moves = options.start(), []
        while not position.outcome():
            (seat,), choose = position.to_act(), rng.choice([computer.easy, computer.classic])
            moves.append(Played(seat, choose(options, position.view(seat, over=False), seat, rng)))
            position = position.apply(*moves[-1])
        review, winner = (
            [judge(options, moves, index) for index in range(len(moves))],
            position.outcome().winner,
        )
        assert contradictions(moves, review) == []
        if (index := turning_point(moves, review, winner)) is None:
            assert all(it.lost for played, it in zip(moves, review, strict=True) if played.seat != winner)
        else:
            assert is_lost(replay(options, [*moves[:index], Played(1 - winner, review[index].best)]))


@pytest.mark.parametrize(
    ("options", "moves", "winner", "sentence"),
    [
        (ONE_PILE, "2 1 1 2 1 3", 1, "Your last chance to win was to take 3 on move 3."),
        (ONE_PILE, "1 2 3 1 3", 0, "<Bo> could still have won by taking 1 on move 2."),
        (ONE_PILE, "2 1 3 1 3", 0, "You had a winning position from the start, and never let it go."),
        (Options(piles=[1, 3], max_take=3), "1:1 2:2", 1, "to take 3 from pile 2 on move 1."),
    ],
)
def test_the_summary_names_the_take_that_would_have_won(options, moves, winner, sentence):
    assert sentence in kinds["nim"].review_summary(replayed(options, moves, 0), winner)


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
