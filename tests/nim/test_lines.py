from functools import cache
from itertools import product

import pytest

from lobby.rules import Outcome
from nim.lines import find_lines
from nim.rules import Options, Position


@cache
def solved(piles, limit, last_wins):
    """Return whether the mover wins, and how many moves both players make, by trying every take."""
    position = Position(piles, limit, last_wins)
    if outcome := position.outcome():
        return outcome.winner == 0, 0
    results = [solved(position.after(take).piles, limit, last_wins) for take in position.takes()]
    wins = [length for opponent_wins, length in results if not opponent_wins]
    return bool(wins), 1 + (min(wins) if wins else max(length for _wins, length in results))


def played_out(position, line):
    for move in line.moves:
        assert not position.outcome()
        position = position.apply(0, move)
    return position.outcome()


@pytest.mark.parametrize("last_stone", ["loses", "wins"])
@pytest.mark.parametrize("limit", [1, 2, 3, 4, 9])
def test_the_first_line_is_the_quickest_win_or_the_longest_defence(limit, last_stone):
    for piles in product((1, 2, 5), (1, 3, 4), (1, 6, 7)):
        options = Options(piles=list(piles), max_take=limit, last_stone=last_stone)
        best = find_lines(options, options.start())[0]
        wins, length = solved(piles, limit, last_stone == "wins")
        assert (best.wins_in, len(best.moves)) == ((length + 1) // 2 if wins else None, length)


@pytest.mark.parametrize("limit", [7, 50])
def test_a_position_too_large_to_search_is_still_played_to_the_result_claimed(limit):
    options = Options(piles=[50, 49, 31, 17, 46], max_take=limit)
    for line in find_lines(options, options.start()):
        assert played_out(options.start(), line) == Outcome(int(line.standing < 0), "last_stone")
