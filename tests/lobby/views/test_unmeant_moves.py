"""Without JavaScript too, a move is played only in the position that its player saw."""

import re

import pytest

from lobby.models import Move

from .test_game_page import seat


def press(visitor, page, move):
    """Post the board's form with this move, and with the other fields as `page` has them."""
    url = re.search(r'<form id="move" method="post" action="([^"]*)"', page)[1]
    turn = re.search(r'form="move" name="turn" value="([^"]*)"', page)[1]
    return visitor.post(url, {"action": "move", "move": move, "turn": turn})


@pytest.mark.parametrize(("kind", "moves", "move"), [("gomoku", "h8 h9", "c3"), ("nim", "1 1", "1")])
def test_a_move_on_an_earlier_position_only_returns_to_the_game(kind, moves, move):
    ann, _bob = seat(moves, kind)
    assert press(ann, ann.html("?at=1"), move).url == ann.url
    assert Move.objects.count() == 2
    press(ann, ann.html(), move)
    assert Move.objects.count() == 3


def test_a_move_from_a_page_that_was_waiting_is_never_played():
    ann, bob = seat("h8")
    waiting = ann.html()
    assert "It is not your turn" in press(ann, waiting, "c3").text.split('id="refusal"')[1].split("</p>")[0]
    bob.act("move", move="h9")
    assert "The game had moved on" in press(ann, waiting, "c3").text
    assert Move.objects.count() == 2
