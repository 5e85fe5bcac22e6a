"""The computer's Battleship. It is given a view, so it knows only what a person in its seat would."""

from random import Random

from lobby.notation import Cell

from .placing import at_random
from .rules import Options, View
from .ships import read_fleet, spell

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def easy(options: Options, view: View, seat: int, rng: Random) -> str:
    """Fires at random, and beside a ship that it has hit until that one sinks."""
    if not view.placed[seat]:
        return spell(at_random(options.size, options.fleet, options.touching, rng))
    shots = {Cell.named(shot.at): shot.result for shot in view.shots[seat]}
    sunk = read_fleet(" ".join(view.sunk[1 - seat])) or ()
    settled = {cell for ship in sunk for cell in ship.room(touching=options.touching)}
    unknown = [cell for cell in Cell.grid(options.size) if cell not in shots and cell not in settled]
    wounded = {cell for cell, result in shots.items() if result == "hit"} - settled
    beside = [cell for cell in unknown if any(cell.moved(*side) in wounded for side in SIDES)]
    return str(rng.choice(beside or unknown))
