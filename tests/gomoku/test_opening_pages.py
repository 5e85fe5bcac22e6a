"""Renju's openings and passes on the board, in the prompts and in reviews."""

import re

import pytest

from gomoku import review
from gomoku.judge import judge
from gomoku.rules import Options, position_after
from lobby.games import Board, kinds
from lobby.rules import Played
from tests.support.reviews import contradictions

from .test_openings import FOUR, SIX, TEN, after

GOMOKU = kinds["gomoku"]


def board(moves, opening="taraguchi10", *, waiting=False, **others):
    """Return the board as the player to act sees it, or with `waiting` as the other player does."""
    position, _seats = after(moves, opening)
    you = position.to_act()[0] ^ waiting
    view = position.view(you, over=False)
    return Board(position.options, view, you, ["Ada", "Bo"], position.to_act(), False, **others)


def buttons(drawn):
    shown = GOMOKU.draw(drawn).partition('class="goban-pass" hidden')[0]
    return re.findall(r'class="button[^>]* name="move" value="([^"]+)"', shown)


@pytest.mark.parametrize(
    ("opening", "moves", "offered", "words"),
    [
        ("taraguchi10", "", [], "first stone on the marked centre"),
        ("taraguchi10", "h8", ["swap"], "stone 2, a white one, in the marked square. Or swap"),
        ("taraguchi10", "h8, swap", [], "Bo swapped colours. You play white."),
        ("taraguchi10", FOUR, ["offer", "swap"], "stone 5, a black one"),
        ("taraguchi10", f"{FOUR}, {TEN}", TEN.split()[1:], "Pick the fifth move"),
        ("taraguchi10", f"{SIX}, pass", ["pass"], "Ada passed. If you pass too, the game is drawn."),
        ("soosyrv8", "h8", [], "stone 2, a white one"),
        ("soosyrv8", FOUR, [f"declare {n}" for n in range(1, 9)], "Declare how many"),
        ("soosyrv8", f"{FOUR}, declare 3", ["offer", "swap"], "3 in all"),
    ],
)
def test_each_step_has_its_buttons_and_its_prompt(opening, moves, offered, words):
    assert buttons(board(moves, opening)) == offered
    assert words in GOMOKU.prompt(board(moves, opening))
    assert buttons(board(moves, opening, waiting=True)) == []


def test_the_allowed_square_is_marked_and_the_opening_is_named():
    html = GOMOKU.draw(board("h8, h9, i9"))
    assert '<rect class="square" x="4" y="4" width="7" height="7"' in html
    assert "Opening: Kagetsu (D4)" in html


def test_a_refused_offer_keeps_its_ticks_and_marks_the_twins():
    html = GOMOKU.draw(board("h8, h9, h10, h7, declare 3", "soosyrv8", refused_move="offer g9 i9 a1"))
    ticks = re.findall(r'value="(\w+)"[^>]* checked( data-clashes)?', html)
    assert ticks == [("g9", " data-clashes"), ("i9", " data-clashes"), ("a1", "")]


def test_stones_keep_their_colours_across_a_pass():
    stages = [board(f"{SIX}, a1{more}", "free") for more in ("", ", pass", ", pass, a2")]
    assert GOMOKU.board_changes(*stages[:2]).edits["marks"][".grid"] == {}
    assert GOMOKU.board_changes(*stages[1:]).edits["marks"][".grid"] == {"a1": "black", "a2": "black last"}
    assert 'value="a2" data-mark="black last"' in GOMOKU.draw(stages[2])


@pytest.mark.parametrize(
    ("opening", "moves", "blunder", "best"),
    [
        ("free", "h8, g8, i8, h9, j8, i10, k8, pass, l8", "pass", "l8"),
        ("free", "h8, a1, i8, a3, j8, a5, k8, a7, pass, g8, l8", "g8", "pass"),
        ("free", "h8, a1, i8, a3, j8, a5, k8, a7, pass, pass", None, None),
        ("taraguchi10", "h8, h9, i8, e11, j8, k8, g8, pass, f8", "k8", "swap"),
        ("taraguchi10", "h8, i9, i8, k11, g8, f8, j8, k8, h9, h10", None, None),
        ("soosyrv8", "h8, h9, i8, a1, declare 2, offer j8 i9, j8, a3, k8, l8, g8", None, None),
        ("taraguchi10", f"h8, swap, h9, i8, g8, {TEN}, o15, h7", None, None),
    ],
)
@pytest.mark.system
def test_a_review_with_swaps_offers_and_passes_does_not_contradict_itself(
    compiled, opening, moves, blunder, best
):
    options, texts = Options(rule="renju", opening=opening), moves.split(", ")
    played = [Played(position_after(options, texts[:n]).to_act()[0], text) for n, text in enumerate(texts)]
    judgements = []
    for index in reversed(range(len(played))):
        judgements.insert(0, judge(options, played, index, judgements[0] if judgements else None))
    assert contradictions(played, judgements) == []
    for index, judgement in enumerate(judgements):
        position = position_after(options, texts[:index])
        shown = position.apply(played[index].seat, texts[index])
        position.apply(played[index].seat, position.read(judgement.best))
        replayed = Board(
            options, shown.view(None, over=True), None, "AB", (), True, played, index + 1, judgements
        )
        assert review.context(replayed)["comment"]
        assert GOMOKU.draw(replayed)
    if blunder:
        assert (blunder, "blunder", best) in [
            (m, j.verdict, j.best) for m, j in zip(texts, judgements, strict=True)
        ]
