import re

import pytest

from lobby import actions
from lobby.actions import hints
from lobby.play import snapshots
from lobby.rendering import game_page

pytestmark = pytest.mark.django_db


def parts_with_hint(piles, move):
    player, _token = actions.create_player()
    terms = actions.Terms("nim", {"piles": piles, "max_take": 3}, opponent="computer")
    game_id = actions.create_game(player, terms).game.id
    hints.ask_for_hint(game_id, player)
    hints.give_hint(game_id, 0, 0, move)
    return game_page.render(snapshots.load(game_id), 0, "http://testserver").parts


def hint_button(parts):
    return re.search(r'<button id="hint".*?</button>', parts["controls"], re.DOTALL)[0]


def test_a_hint_in_a_won_position_names_and_selects_the_winning_take():
    parts = parts_with_hint([2, 3], "2:1")
    assert 'data-hint="2:1">Try 2:1<' in hint_button(parts)
    assert '"2:1" selected' in parts["board"]


def test_a_hint_in_a_lost_position_names_no_move():
    parts = parts_with_hint([3, 3], "2:1")
    assert ">No winning move<" in hint_button(parts)
    assert "2:1" not in hint_button(parts)
    assert " selected" not in parts["board"]
    assert "cannot be won" in parts["status"]
