from dataclasses import replace

import pytest

from battleship.rules import Options
from lobby.notation import Cell
from lobby.rules import Outcome

from .games import FLEET, SMALL, STANDARD_FLEET, answers, play, refused


def test_a_fleet_has_one_spelling_whatever_the_order_and_the_ends():
    typed = "J9 j7 j5, j3 ｊ１ c9-a9 a7 - c7 a5-c5 d3-a3 Ａ１ーＤ１"
    assert Options().start().read(typed) == STANDARD_FLEET


@pytest.mark.parametrize(("fits", "too_far"), [("e6-f6 a1", "f6-g6 a1"), ("f5-f6 a1", "f6-f7 a1")])
def test_a_ship_may_end_on_the_last_row_or_column_and_no_further(fits, too_far):
    assert play(fleets=[fits]).to_act() == (1,)
    assert refused(fleets=[too_far]) == "bad_fleet"


@pytest.mark.parametrize(
    "fleet", ["a1-b1", "a1-b1 f6 d4", "a1-c1 f6", "a1-b2 f6", "a1-b1 b1", "a0-a1 f6", "c3"]
)
def test_a_fleet_is_the_agreed_ships_straight_on_the_grid_without_overlap(fleet):
    assert refused(fleets=[fleet]) == "bad_fleet"


@pytest.mark.parametrize("fleet", ["a1-b1 c1", "a1-b1 c2"])
def test_ships_may_touch_unless_the_options_forbid_it(fleet):
    assert play(fleets=[fleet]).to_act() == (1,)
    assert refused(fleets=[fleet], touching=False) == "bad_fleet"


def test_both_place_at_once_and_then_seat_0_fires():
    start = Options.read(SMALL).start()
    assert start.to_act() == (0, 1)
    assert start.apply(1, FLEET).to_act() == (0,)
    assert start.apply(1, FLEET).in_setup()
    assert start.apply(1, FLEET).apply(0, FLEET).to_act() == (0,)


def test_a_shot_is_answered_water_hit_or_sunk_and_the_turn_passes():
    position = play("c3", "f6", "a1", "c3", "b1")
    assert answers(position, 0) == ["c3 water", "a1 hit", "b1 sunk"]
    assert answers(position, 1) == ["f6 sunk", "c3 water"]
    assert position.to_act() == (1,)


@pytest.mark.parametrize(
    ("shot", "code"),
    [
        ("a1", "already_shot"),
        ("g1", "off_board"),
        ("a7", "off_board"),
        ("1a", "bad_move"),
        ("c3 d4 e5", "bad_move"),
        ("c1-d1 a6", "bad_fleet"),
    ],
)
def test_a_shot_is_one_new_cell_of_the_grid(shot, code):
    assert refused("a1", "c3", shot) == code


def test_of_two_touching_ships_only_the_sunken_one_shows_as_sunk():
    position = play("c1", "e5", "a1", "e4", "b1", fleets=["a1-b1 c1-c2"] * 2, fleet=[2, 2])
    assert position.view(0, over=False).sunk == [[], ["a1-b1"]]


def test_water_around_a_sunken_ship_cannot_be_shot_when_ships_keep_apart():
    assert refused("f6", "c3", "e5", touching=False) == "already_shot"
    assert answers(play("f6", "c3", "e5"), 0)[-1] == "e5 water"
    assert answers(play("a1", "c3", "b2", touching=False), 0)[-1] == "b2 water"


@pytest.mark.parametrize(
    ("shot", "outcome"), [("f6", Outcome(None, "both_sunk")), ("e6", Outcome(0, "fleet_sunk"))]
)
def test_second_player_gets_a_last_shot_to_draw(shot, outcome):
    race = "a1", "a1", "b1", "b1", "f6"
    last_turn = play(*race)
    assert last_turn.outcome() is None
    assert [last_turn.view(viewer, over=False).last_turn for viewer in (0, 1, None)] == [True] * 3
    assert [last_turn.is_safe(seat) for seat in (0, 1)] == [True, False]
    assert play(*race, shot).outcome() == outcome


def test_second_player_wins_at_once_by_sinking_the_last_ship():
    assert play("a1", "a1", "b1", "b1", "c3", "f6").outcome() == Outcome(1, "fleet_sunk")


@pytest.mark.parametrize(("shots", "winner"), [("a1 c3 b1 f6", 0), ("c3 c3 d3 a1", 1), ("a1 c3 c3 f6", None)])
def test_with_a_fixed_number_of_shots_more_hits_wins(shots, winner):
    assert play(*shots.split()[:3], shots=2).outcome() is None
    assert play(*shots.split(), shots=2).outcome() == Outcome(winner, "hits")


def test_a_sunken_fleet_is_judged_before_the_hits():
    assert play("a1", "a1", "b1", "b1", "f6", "f6", shots=3).outcome() == Outcome(None, "both_sunk")


def test_under_again_a_hit_or_a_sinking_earns_another_shot():
    assert play("a1", volley="again").to_act() == (0,)
    assert play("a1", "b1", volley="again").to_act() == (0,)
    assert play("a1", "b1", "c3", volley="again").to_act() == (1,)


def test_under_again_the_last_turn_lasts_as_long_as_its_hits():
    sweep = "a1", "b1", "f6"
    assert play(*sweep, "a1", "b1", volley="again").view(1, over=False).last_turn
    assert play(*sweep, *sweep, volley="again").outcome() == Outcome(None, "both_sunk")
    assert play(*sweep, "a1", "c3", volley="again").outcome() == Outcome(0, "fleet_sunk")


def test_a_salvo_has_a_shot_for_each_ship_afloat_when_the_round_began():
    assert play("f6 c3", volley="salvo").shots_due() == 2
    assert play("f6 c3", "c3 c4", volley="salvo").shots_due() == 2
    assert play("f6 c3", "c3 c4", "d3 d4", volley="salvo").shots_due() == 1


def test_a_sunken_fleet_still_fires_its_last_salvo():
    assert play("a1 c3", "a1 c3", "b1 f6", "b1 f6", volley="salvo").outcome() == Outcome(None, "both_sunk")


@pytest.mark.parametrize(
    ("salvo", "code"),
    [("c3", "bad_move"), ("c3 c4 c5", "bad_move"), ("c3 c3", "already_shot"), ("c3 g1", "off_board")],
)
def test_a_salvo_is_exactly_that_many_different_cells(salvo, code):
    assert refused(salvo, volley="salvo") == code


def test_a_salvo_is_no_larger_than_the_cells_that_are_left():
    position = play(fleets=["a1 b1 c1 d1 e1"] * 2, fleet=[1] * 5, volley="salvo")
    all_but_two = [cell for cell in Cell.grid(6) if str(cell) not in {"a1", "f6"}]
    raked = position.sides[1].under_fire(all_but_two, same_turn=False)
    assert position.shots_due() == 5
    assert replace(position, sides=(position.sides[0], raked)).shots_due() == 2


def test_a_salvo_may_fall_beside_a_ship_that_it_sinks():
    assert answers(play("f6 e5", volley="salvo", touching=False), 0) == ["f6 sunk", "e5 water"]


@pytest.mark.parametrize(
    "options",
    [
        *({"size": size} for size in (5, 16)),
        *({"fleet": fleet} for fleet in ([], [0], [7], [1] * 13, [6] * 12)),
        *({"shots": shots} for shots in (0, 37)),
        *({"shots": 5, "volley": volley} for volley in ("again", "salvo")),
        {"volley": "broadside"},
    ],
)
def test_options_out_of_range_are_refused(options):
    assert refused(**options) == "bad_option"
