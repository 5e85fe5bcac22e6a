from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product
from random import Random

import pytest

from nim import computer, theory
from nim.rules import Options, Take


@cache
def wins_by_search(piles, limit, last_stone):
    """Return whether the player to move wins, by a search that knows the rules and none of the theory."""
    if not any(piles):
        return last_stone == "loses"
    return any(
        not wins_by_search(without(piles, Take(pile, take)), limit, last_stone)
        for pile, stones in enumerate(piles)
        for take in range(1, min(stones, limit) + 1)
    )


def without(piles, take):
    return tuple(sorted(n - take.stones * (pile == take.pile) for pile, n in enumerate(piles)))


def choices(level, times, **options):
    options, rng = Options(**options), Random(1)
    view = options.start().view(0, over=False)
    return Counter(level(options, view, 0, rng) for _time in range(times))


@pytest.mark.parametrize("last_stone", ["loses", "wins"])
@pytest.mark.parametrize(("count", "largest"), [(1, 50), (2, 16), (3, 9), (4, 6), (5, 5)])
def test_perfect_never_loses_a_won_position(count, largest, last_stone):
    rng = Random(1)
    limits = range(1, largest + 1)
    for piles, limit in product(combinations_with_replacement(range(largest + 1), count), limits):
        # Empty piles arise in play, though no game starts with one.
        options = Options.model_construct(piles=list(piles), max_take=limit, last_stone=last_stone)
        position, is_won = options.start(), wins_by_search(piles, limit, last_stone)
        assert theory.is_lost(position) != is_won, position
        if is_won and position.outcome() is None:
            take = Take.named(computer.perfect(options, position.view(0, over=False), 0, rng))
            assert not wins_by_search(without(piles, take), limit, last_stone), position


def test_with_one_pile_the_winning_take_is_that_of_the_formula():
    for stones, limit in product(range(2, 30), range(2, 7)):
        take = (stones + limit) % (limit + 1)
        position = Options(piles=[stones], max_take=limit).start()
        assert theory.winning_takes(position) == ([Take(0, take)] if take else [])


def test_classic_slips_into_a_uniform_take_one_time_in_five():
    takes = choices(computer.classic, 20_000, piles=[19], max_take=4)
    shares = [takes[move] / 20_000 for move in "1234"]
    assert shares == pytest.approx([0.05, 0.05, 0.85, 0.05], abs=0.012)


def test_classic_slips_as_often_with_other_options():
    takes = choices(computer.classic, 3000, piles=[2, 3], max_take=3, last_stone="wins")
    assert takes["2:1"] / 3000 == pytest.approx(0.8 + 0.2 / 5, abs=0.02)


def test_classic_never_slips_with_the_end_in_reach():
    assert choices(computer.classic, 200, piles=[4], max_take=4).keys() == {"3"}
    assert choices(computer.classic, 200, piles=[5], max_take=4).keys() == set("1234")


def test_classic_takes_uniformly_in_a_lost_position():
    takes = choices(computer.classic, 4000, piles=[21], max_take=4)
    assert [takes[move] / 4000 for move in "1234"] == pytest.approx([0.25] * 4, abs=0.02)


@pytest.mark.parametrize(
    ("options", "moves"),
    [
        ({"piles": [4]}, {"3"}),
        ({"piles": [3], "last_stone": "wins"}, {"3"}),
        ({"piles": [1, 3]}, {"2:3"}),
        ({"piles": [7]}, {"1", "2", "3"}),
    ],
)
def test_easy_takes_a_win_in_one_move_and_otherwise_anything(options, moves):
    assert choices(computer.easy, 100, max_take=3, **options).keys() == moves
