"""Reading the review of any kind, whose judge may contradict itself or give no standings."""

import pytest

from lobby.games import Board, kinds
from lobby.play.reviews import reconcile, turning_point
from lobby.rendering.review_summary import summarize
from lobby.rules import Judgement, Played


def game(text, *, has_secrets=False):
    """Return moves and their reconciled judgements, from words like `blunder:-1` (verdict:standing).

    Every move is `a`, and `b` is the better move wherever the verdict is not `best`.
    """
    pairs = [word.split(":") for word in text.split()]
    moves = [Played(index % 2, "a") for index in range(len(pairs))]
    judged = [Judgement(verdict, "a" if verdict == "best" else "b", float(it)) for verdict, it in pairs]
    return moves, reconcile(moves, judged, has_secrets=has_secrets)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("good:0 blunder:1 best:1 best:1", "good blunder best lost"),
        ("good:0 blunder:1 best:1 blunder:1", "good blunder best lost"),
        ("good:0 good:1", "good blunder"),
        ("best:-1 best:-1", "lost best"),
        ("blunder:1 best:1", "good lost"),
        ("mistake:-0.9 good:-0.9 blunder:0", "mistake good blunder"),
    ],
)
def test_verdicts_follow_the_results_that_are_certain(given, shown):
    assert ["lost" if it.lost else it.verdict for it in game(given)[1]] == shown.split()


def test_with_secrets_the_best_move_can_lose_by_bad_luck():
    last = game("good:0 best:1", has_secrets=True)[1][-1]
    assert (last.verdict, last.lost) == ("best", False)


@pytest.mark.parametrize(
    ("given", "winner", "index", "sentence"),
    [
        ("blunder:-1 best:-1 best:-1", 1, 0, "Your last chance was on move 1, with b instead of a."),
        ("good:0 blunder:0 good:0", 0, 1, "The last chance for Bo was on move 2, with b instead of a."),
        ("blunder:-1 mistake:0 good:0", 1, None, "the position was still open"),
        ("blunder:-1 blunder:1", 1, None, "You had a winning position"),
        ("blunder:-1 best:-1", None, None, "Bo had a winning position"),
        ("blunder:-1 mistake:0 good:0", None, None, "Bo could have won on move 2, with b instead of a."),
        ("good:0 good:0", None, None, "no forced win for either player"),
        ("good:0 good:0", 0, None, "no single move"),
        ("good:0 good:0 best:-1 best:-1", 1, None, "By move 3, the game could no longer be saved."),
    ],
)
def test_the_summary_blames_a_move_only_if_the_game_was_lost_from_then_on(given, winner, index, sentence):
    moves, review = game(given)
    board = Board(None, None, 0, ["Ada", "Bo"], [], over=True, moves=moves, review=review)
    assert turning_point(moves, review, winner) == index
    assert sentence in summarize(kinds["gomoku"], board, winner, 0)[-1].text


@pytest.mark.parametrize(
    ("given", "winner", "expected"),
    [
        ("good:0 blunder:1 mistake:0 good:0 blunder:-1", 1, [("You could have won", 3), ("Your last", 5)]),
        ("good:0 blunder:1 blunder:-1 best:-1", 1, [("You could have won", 3)]),
        ("good:0 blunder:1 mistake:0 good:0", 1, [("You could have won", 3)]),
        ("good:0 blunder:1 mistake:0 blunder:1", 0, [("The last chance for Bo", 4)]),
    ],
    ids=["and later lost", "in the losing move", "and resigned", "by the winner"],
)
def test_the_summary_begins_with_a_win_that_was_thrown_away_for_good(given, winner, expected):
    moves, review = game(given)
    board = Board(None, None, 0, ["Ada", "Bo"], [], over=True, moves=moves, review=review)
    for sentence, (start, step) in zip(summarize(kinds["gomoku"], board, winner, 0), expected, strict=True):
        assert (sentence.text[: len(start)], sentence.step) == (start, step)
