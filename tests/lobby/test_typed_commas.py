"""A Japanese keyboard's commas separate what a plain comma does."""

import pytest

from lobby.forms import NumberListField
from lobby.games import kinds


@pytest.mark.parametrize("typed", ["3,5,7", "3、5、7", "３，５，７", "3､5､7", "３\u3000５、 ７"])
def test_a_list_of_numbers_may_have_any_keyboards_commas(typed):
    assert NumberListField().clean(typed) == [3, 5, 7]


def test_a_move_of_several_parts_may_have_ideographic_commas():
    start = kinds["battleship"].options(size=6, fleet=[2, 1]).start()
    assert start.read("a1-b1、f6") == start.read("a1-b1,f6")
