import pytest

from tests.support.api import Caller


@pytest.fixture(autouse=True)
def _database(db, clock):
    """Give every test in this folder a database, and a clock that stands still."""


@pytest.fixture
def ann():
    return Caller("Ann")


@pytest.fixture
def bob():
    return Caller("Bob")


@pytest.fixture
def eve():
    return Caller("Eve")


@pytest.fixture
def start(ann, bob):
    """Return a function that starts a game with Ann in seat 0 and Bob in seat 1, and makes its moves."""

    def start(moves="", kind="gomoku", **terms):
        game = ann.join(bob.create(kind, **terms))
        for number, move in enumerate(moves.split() if isinstance(moves, str) else moves):
            game = (ann, bob)[number % 2].do(game, "move", move=move)
        return game

    return start
