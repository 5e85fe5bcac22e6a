import pytest

from tests.support.api import WON, Caller, accepted, refusal

pytestmark = pytest.mark.django_db
OPEN_THREE = ["h8", "a1", "i8", "a3", "j8", "o1"]


@pytest.fixture
def ann():
    return Caller("Ann")


def ask(caller, moves, kind="gomoku", **options):
    moves = moves.split() if isinstance(moves, str) else moves
    return caller.post("analysis", {"kind": kind, "options": options, "moves": moves})


def playing(ann, moves, kind="gomoku", **options):
    bob = Caller("Bob")
    game = bob.create(kind, options=options)
    ann.join(game)
    for number, move in enumerate(moves.split()):
        (ann, bob)[number % 2].do(game, "move", move=move)
    return game


def test_the_best_three_moves_come_with_their_wins_played_out(ann):
    lines = accepted(ann.post("analysis", {"kind": "gomoku", "moves": OPEN_THREE}))["lines"]
    assert len(lines) == 3
    assert {line["move"] for line in lines[:2]} == {"g8", "k8"}
    assert (lines[0]["standing"], lines[0]["wins_in"], len(lines[0]["line"])) == (1, 2, 3)
    assert accepted(ask(ann, OPEN_THREE + lines[0]["line"]))["lines"] == []


def test_standing_is_for_seat_0_and_wins_in_is_for_the_mover(ann):
    lines = accepted(ask(ann, "2", "nim", piles=[10], max_take=3))["lines"]
    assert lines[0] == {"move": "3", "standing": -1, "wins_in": 2, "line": ["3", "1", "3"], "earlier": None}
    assert [(line["standing"], line["wins_in"]) for line in lines[1:]] == [(1, None)] * 2


@pytest.mark.parametrize(
    ("kind", "options", "moves", "expected"),
    [
        ("gomoku", {}, "h8 h8", (422, "occupied")),
        ("gomoku", {}, "z9", (422, "off_board")),
        ("gomoku", {}, ["setup black h8"], (422, "bad_move")),
        ("gomoku", {}, f"{WON} h8", (409, "game_over")),
        ("gomoku", {"rule": "renju"}, "g8 a1 i8 a3 h7 a5 h9 a7 h8", (422, "forbidden_point")),
        ("gomoku", {"size": 99}, "", (422, "bad_option")),
        ("nim", {"piles": [5], "max_take": 2}, "3", (422, "bad_take")),
        ("nim", {}, "", (422, "bad_option")),
        ("chess", {}, "", (422, "bad_option")),
        ("battleship", {}, "", (409, "not_allowed")),
        ("race", {}, "", (409, "not_allowed")),
    ],
)
def test_what_cannot_be_analysed_is_refused_with_its_cause(ann, kind, options, moves, expected):
    assert refusal(ask(ann, moves, kind, **options)) == expected


@pytest.mark.parametrize(
    "moves",
    [
        *("b3 c7 e4", "e4 c7 b3"),
        *("n3 m7 k4", "b13 c9 e12", "n13 m9 k12", "c2 g3 d5", "m2 i3 l5", "c14 g13 d11", "m14 i13 l11"),
    ],
)
def test_ones_own_game_is_refused_in_any_move_order_and_orientation(ann, moves):
    playing(ann, "b3 c7 e4")
    assert refusal(ask(ann, moves)) == (409, "not_allowed")
    assert refusal(ask(ann, moves, rule="exact")) == (409, "not_allowed")


def test_ones_own_nim_game_is_refused_whatever_the_deal_and_the_order_of_piles(ann):
    playing(ann, "1:3 3:1", "nim", piles=[3, 5, 7], max_take=7)
    assert refusal(ask(ann, "", "nim", piles=[6, 5], max_take=50)) == (409, "not_allowed")
    assert accepted(ask(ann, "", "nim", piles=[6, 5], max_take=2))["lines"]


def test_only_the_players_are_refused_and_only_until_the_game_ends(ann):
    deal = {"piles": [10], "max_take": 3}
    game = playing(ann, "1 1", "nim", **deal)
    assert accepted(ask(Caller(), "2", "nim", **deal))["lines"]
    assert accepted(ask(ann, "1", "nim", **deal))["lines"]
    ann.do(game, "resign")
    assert accepted(ask(ann, "2", "nim", **deal))["lines"]


def test_a_game_against_the_computer_may_be_analysed(ann):
    ann.create("nim", opponent="computer", options={"piles": [10], "max_take": 3})
    assert accepted(ask(ann, "", "nim", piles=[10], max_take=3))["lines"]
