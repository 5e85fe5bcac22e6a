from collections import Counter
from random import Random

import pytest

from lobby.rules import Outcome, Refusal
from nim.rules import Options
from tests.support.api import Caller, refusal


def play(moves="", **options):
    position = Options.read({"max_take": 3, **options}).start()
    for move in moves.split():
        assert position.outcome() is None
        position = position.apply(position.to_act()[0], position.read(move))
    return position


def refused(moves, **options):
    with pytest.raises(Refusal) as caught:
        play(moves, **options)
    return caught.value.code


@pytest.mark.parametrize(
    ("moves", "piles", "winner"),
    [("3 1", [5], 1), ("3", [4], 0), ("3 2", [5], 0), ("1:2", [2, 1], 0), ("1:1 2:2", [1, 2], 0)],
)
def test_leaving_one_stone_wins_and_leaving_none_loses(moves, piles, winner):
    assert play(moves, piles=piles).outcome() == Outcome(winner, "last_stone")


def test_the_game_does_not_end_while_two_stones_are_left_in_all():
    assert play("3", piles=[5]).outcome() is None
    assert play("1:3", piles=[4, 1]).outcome() is None


def test_when_the_last_stone_wins_the_game_goes_on_until_none_is_left():
    assert play("3", piles=[4], last_stone="wins").outcome() is None
    assert play("3 1", piles=[4], last_stone="wins").outcome() == Outcome(1, "last_stone")


def test_a_move_takes_from_the_pile_that_it_names():
    view = play("2:3 3:1", piles=[3, 5, 7]).view(None, over=False)
    assert (view.piles, view.moves) == ([3, 2, 6], ["2:3", "3:1"])


@pytest.mark.parametrize(
    ("piles", "typed", "stored"),
    [([9], " ３ ", "3"), ([9], "1:03", "3"), ([4, 4], "２：３", "2:3"), ([4, 4], "1 : 2", "1:2")],
)
def test_a_move_has_one_spelling(piles, typed, stored):
    assert play(piles=piles).read(typed) == stored


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ("2", "bad_move"),
        ("0:1", "bad_take"),
        ("3:1", "bad_take"),
        ("1:3", "bad_take"),
        ("1:2 1:1", "bad_take"),
    ],
)
def test_with_several_piles_a_take_must_name_a_pile_that_has_enough(moves, code):
    assert refused(moves, piles=[2, 9]) == code


@pytest.mark.parametrize(
    "options",
    [
        *({"piles": piles} for piles in ([], [1], [51], [0, 5], [2] * 6, 7, ["7"])),
        *({"max_take": limit} for limit in (0, 51, 2.5)),
        {"last_stone": "draws"},
    ],
)
def test_options_out_of_range_are_refused(options):
    assert refused("", **options) == "bad_option"


def test_the_deal_is_uniform_over_every_pile_and_limit():
    rng = Random(1)
    deals = Counter((it.piles[0], it.max_take) for it in (Options().dealt(rng) for _deal in range(10_000)))
    assert deals.keys() == {(pile, limit) for pile in range(10, 30) for limit in range(2, 7)}
    # The bound is the 99.9th percentile of chi-squared with 99 degrees of freedom.
    assert sum((count - 100) ** 2 / 100 for count in deals.values()) < 148.2


def test_what_was_chosen_is_not_dealt():
    assert Options(piles=[3, 4]).dealt(Random(1)).piles == [3, 4]
    assert Options(max_take=9).dealt(Random(1)).max_take == 9


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("pile", "take", "code"),
    [
        (9, "0", "bad_take"),
        (9, "-1", "bad_take"),
        (9, "1.5", "bad_move"),
        (9, "5", "bad_take"),
        (3, "4", "bad_take"),
    ],
)
def test_a_bad_take_is_refused_and_it_is_still_your_turn(pile, take, code):
    player = Caller()
    game = player.create("nim", opponent="computer", options={"piles": [pile], "max_take": 4})
    assert refusal(player.act(game, "move", move=take)) == (422, code)
    state = player.state(game)
    assert (state["to_act"], state["you"], state["view"]) == ([0], 0, {"piles": [pile], "moves": []})


@pytest.mark.django_db
def test_house_rules_from_the_form_reach_the_game(client):
    asked = {"opponent": "invite", "preset": "custom", "piles": "3 4", "max_take": "2", "last_stone": "wins"}
    page = client.post("/nim/", asked, follow=True).text
    assert "3+4 jewels, up to 2 a move, the last one wins" in page
    assert "Whoever takes the last jewel wins." in page
