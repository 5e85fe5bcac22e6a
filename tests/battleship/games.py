"""Small games to test with."""

import pytest

from battleship.rules import Options
from lobby.rules import Played, Refusal, replay
from tests.support.api import Caller

SMALL = {"size": 6, "fleet": [2, 1]}
FLEET = "a1-b1 f6"
STANDARD_FLEET = "a1-d1 a3-d3 a5-c5 a7-c7 a9-c9 j1 j3 j5 j7 j9"


def moves_of(options, texts):
    """Play these moves, each by the seat that is to act, and return them with their seats."""
    position, moves = options.start(), []
    for text in texts:
        assert position.outcome() is None
        moves.append(Played(position.to_act()[0], position.read(text)))
        position = position.apply(*moves[-1])
    return moves


def play(*shots, fleets=(FLEET, FLEET), **options):
    options = Options.read(SMALL | options)
    return replay(options, moves_of(options, [*fleets, *shots]))


def refused(*shots, **given):
    with pytest.raises(Refusal) as caught:
        play(*shots, **given)
    return caught.value.code


def answers(position, seat):
    return [f"{shot.at} {shot.result}" for shot in position.view(None, over=False).shots[seat]]


def on_the_site(*shots, fleets=(FLEET, FLEET), options=SMALL, **terms):
    """Play a game through the API, and return it with its players by seat."""
    players = Caller("Ann"), Caller("Bo")
    state = players[0].join(players[1].create("battleship", options=options, **terms))
    for text in (*fleets, *shots):
        state = players[state["to_act"][0]].do(state, "move", move=text)
    return state, *players
