import json
from collections import Counter
from random import Random

import pytest

from gomoku import renju
from gomoku.computer.player import engine_at
from gomoku.grid import BLACK, WHITE, Grid
from lobby.notation import Cell
from lobby.rules import Outcome, Played, Refusal, replay
from tests.support.needs import public_data

from . import naive_renju
from .boards import drawn, play, played, view

CASES = {
    "an overline": ("X X X a X X", "overline"),
    "two fours on one line, around one stone": ("X . X a X . X", "double_four"),
    "two fours on one line, around two stones": ("X X . a X . X X", "double_four"),
    "two fours on one line, around three stones": ("X X X . a . X X X", "double_four"),
    "a straight four is one four": (". X X a X .", None),
    "a four that could only become an overline is none": ("X X . X a X . X", None),
    "two closed fours": (
        """
        O X X X a
        . . . . X
        . . . . X
        . . . . X
        . . . . O
        """,
        "double_four",
    ),
    "two open threes, one with a gap": (
        """
        X X . a
        . . . X
        . . . X
        """,
        "double_three",
    ),
    "a four and a three": (
        """
        X X X a
        . . . X
        . . . X
        """,
        None,
    ),
    "a three with no room for a straight four is not open": (
        """
        O . X X a . O
        . . . . X . .
        . . . . X . .
        """,
        None,
    ),
    "a three is false if its straight four would be two fours": (
        """
        . . X .
        . . X .
        . . X .
        X X . a
        . . . X
        . . . X
        """,
        None,
    ),
    "a three is false if its straight four would be an overline": (
        """
        . . X .
        . . X .
        . . X .
        X X . a
        . . X X
        . . X X
        """,
        None,
    ),
}


@pytest.mark.parametrize(("picture", "why"), CASES.values(), ids=CASES)
def test_black_may_not_make_an_overline_two_fours_or_two_open_threes(picture, why):
    position, at = drawn(picture, rule="renju")
    assert view(position).fouls.get(at["a"][0]) == why


def test_a_five_wins_even_if_it_also_makes_an_overline():
    position, at = drawn(
        """
        X X X a X X
        . . . X . .
        . . . X . .
        . . . X . .
        . . . X . .
        """,
        rule="renju",
    )
    after = play(position, at["a"][0])
    assert after.outcome() == Outcome(0, "line")
    assert view(after).line == ["f3", "f4", "f5", "f6", "f7"]


#: Black's g8 would make five down the column, so f8, h8 and i8 are not a three.
FALSE_THREE = "f8 a1 i8 a3 h9 a5 h10 a7 g4 a9 g5 a11 g6 a13 g7 g3"
#: A game that version 0.1 allowed: it took one of the last stone's threes for false, and today's rule does
#: not.
RELEASED_GAME = "h8 a1 j11 a3 i8 a5 g8 a7 f10 a9 e8 a11 f7 a13 i11 a15 e10 o1 g10 o3 h11"


def test_a_three_whose_only_straight_four_also_makes_five_is_no_three(kernel):
    position = played(FALSE_THREE, rule="renju")
    assert "h8" not in view(position).forbidden
    assert play(position, "h8").outcome() is None
    assert Cell.named("h8") in engine_at(position.options, position.moves).allowed(BLACK)
    cells = [Cell.named(name) for name in position.moves]
    assert naive_renju.foul(set(cells[::2]), set(Cell.grid(15)) - set(cells), Cell.named("h8")) is None


def test_a_game_stored_under_the_released_rule_replays_but_its_move_is_now_refused(kernel):
    *earlier, last = RELEASED_GAME.split()
    position = played(" ".join(earlier), rule="renju")
    with pytest.raises(Refusal, match="forbidden_point"):
        play(position, last)
    assert Cell.named(last) not in engine_at(position.options, earlier).allowed(BLACK)
    moves = [Played(number % 2, move) for number, move in enumerate(RELEASED_GAME.split())]
    assert replay(position.options, moves).moves[-1] == last


def test_a_replay_refuses_what_both_rules_forbid():
    with pytest.raises(Refusal, match="forbidden_point"):
        played("h8 a1 i8 a3 j9 a5 j10 a7 j8", rule="renju")


def test_white_wins_with_an_overline():
    position, at = drawn("O O O a O O", colour=WHITE, rule="renju")
    assert play(position, at["a"][0]).outcome() == Outcome(1, "line")


def test_a_forbidden_point_is_marked_on_blacks_turn_and_refused_with_its_reason():
    position = played("h8 a1 i8 a3 j9 a5 j10 a7", rule="renju")
    assert view(position).forbidden == ["j8"]
    with pytest.raises(Refusal) as caught:
        play(position, "j8")
    assert caught.value.code == "forbidden_point"
    assert "two open threes" in caught.value.message
    whites_turn = play(position, "o15")
    assert view(whites_turn).forbidden == []
    assert view(play(whites_turn, "j8")).moves[-1] == "j8"


def test_the_game_is_drawn_when_black_has_no_allowed_cell():
    picture = """
        O O X O O X O
        X X O X X O X
        O O X O O X O
        X X X a X X O
        O O X O O X b
        X X O X X O X
        O O X O O X O
    """
    position, at = drawn(picture, colour=WHITE, corner="a1", rule="renju", size=7)
    assert play(position, at["b"][0]).outcome() == Outcome(None, "full_board")
    assert play(position, at["a"][0]).outcome() is None


@pytest.mark.system
def test_a_naive_implementation_agrees_on_crowded_random_positions():
    rng, seen = Random(1), Counter()
    for _position in range(4000):
        size = rng.choice((9, 11, 15))
        cells = rng.sample(Cell.grid(size), size * size)
        blacks, whites = (int(size * size * rng.uniform(*share)) for share in ((0.15, 0.45), (0, 0.1)))
        black, empty = set(cells[:blacks]), set(cells[blacks + whites :])
        grid = Grid.empty(size)
        for number, cell in enumerate(cells[: blacks + whites]):
            grid = grid.with_stone(grid.point(cell), BLACK if number < blacks else WHITE)
        for cell in cells[-7:]:
            why = naive_renju.foul(black, empty, cell)
            assert renju.foul(grid, grid.point(cell)) == why, (grid, cell)
            seen[why] += 1
    assert min(seen[why] for why in (None, "overline", "double_four", "double_three")) > 200


def test_the_forbidden_points_of_tournament_games_are_found():
    cases = [json.loads(line) for line in public_data("renju_forbidden.jsonl").read_text().splitlines()]
    found = [view(played(case["moves"], rule="renju")).fouls.get(case["forbidden"]) for case in cases]
    assert found == [case["why"].replace("-", "_") for case in cases]
