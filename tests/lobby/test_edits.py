from hypothesis import given, settings
from hypothesis import strategies as st

from lobby.consumers.edits import edits

LINES = st.lists(st.sampled_from("abcdefg"), max_size=14)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(LINES, LINES)
def test_the_edits_turn_the_old_lines_into_the_new(old, new):
    held = list(old)
    for start, count, lines in edits(old, new):
        held[start : start + count] = lines
    assert held == new


def test_only_what_changed_is_sent():
    board = [f"cell {number}" for number in range(225)]
    assert edits(board, [*board[:7], "stone", *board[8:]]) == [(7, 1, ["stone"])]
    assert edits(board, [*board[:7], "ship", *board[7:]]) == [(7, 0, ["ship"])]
