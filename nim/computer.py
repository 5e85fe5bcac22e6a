"""The computer's levels in Nim."""

from random import Random

from lobby.rules import Outcome

from .rules import Options, Position, View
from .theory import winning_takes

RANDOM_MOVE_RATE = 1 / 5


def classic(options: Options, view: View, seat: int, rng: Random) -> str:
    """Play perfectly, but take at random one time in five while more than one move's worth is left."""
    position = Position.from_view(options, view)
    if sum(position.piles) > position.max_take and rng.random() < RANDOM_MOVE_RATE:
        return position.spell(rng.choice(position.takes()))
    return perfect(options, view, seat, rng)


def easy(options: Options, view: View, seat: int, rng: Random) -> str:
    """Take a win in one move if there is one, and otherwise take at random."""
    position = Position.from_view(options, view)
    won = Outcome(position.to_act()[0], "last_stone")
    wins = [take for take in position.takes() if position.after(take).outcome() == won]
    return position.spell(rng.choice(wins or position.takes()))


def perfect(options: Options, view: View, seat: int, rng: Random) -> str:
    position = Position.from_view(options, view)
    return position.spell(rng.choice(winning_takes(position) or position.takes()))
