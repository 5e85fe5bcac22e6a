"""Measures how many shots each Battleship level needs to sink a fleet, and its time for one shot.

    python benchmarks/battleship_shots.py [--games 2000] [--presets five apart] [--fleets edges] ...

Every shooter meets the same fleets, and is given only its view. docs/battleship-engine.md has the results.
"""

import argparse
import math
import statistics
import time
from collections import Counter
from collections.abc import Callable
from random import Random

from battleship import computer
from battleship.computer.target_grid import TargetGrid
from battleship.placing import at_random
from battleship.rules import Options, Position, Side, View
from battleship.ships import Fleet, Ship, in_order, places, read_fleet
from lobby.notation import Cell

Shooter = Callable[[Options, View, int, Random], str]
Placer = Callable[[Options, Random], Fleet]

PRESETS = {
    "five": Options(fleet=[5, 4, 3, 3, 2]),
    "apart": Options(touching=False),
    "standard": Options(),
    "quick": Options(size=7, fleet=[3, 2, 2, 1]),
    "salvo": Options(volley="salvo"),
    "again": Options(volley="again"),
    "largest": Options(size=15, fleet=[6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1]),
}


def blind(options: Options, view: View, seat: int, rng: Random) -> str:
    return " ".join(map(str, rng.sample(TargetGrid.of(options, view, seat).open, view.shots_due)))


def uniform(options: Options, rng: Random) -> Fleet:
    """Draw a fleet by plain rejection sampling, as a baseline for the computer's own placing."""
    while True:
        ships = [rng.choice(places(options.size, length)) for length in options.fleet]
        if _is_legal(ships, touching=options.touching):
            return in_order(ships)


def edges(options: Options, rng: Random) -> Fleet:
    """Draw a fleet in which each ship reaches the edge of the grid four times in five."""
    rim = {0, options.size - 1}

    def draw(length: int) -> Ship:
        wants_edge = rng.random() < 0.8
        everywhere = places(options.size, length)
        return rng.choice([ship for ship in everywhere if bool(rim & {*ship.bow, *ship.stern}) == wants_edge])

    while True:
        ships = [draw(length) for length in options.fleet]
        if _is_legal(ships, touching=options.touching):
            return in_order(ships)


def spaced(options: Options, rng: Random) -> Fleet:
    """Draw a fleet in which no two ships touch, even if the options allow it."""
    return at_random(options.size, options.fleet, False, rng)


def own(options: Options, rng: Random) -> Fleet:
    return read_fleet(computer.best(options, options.start().view(0, over=False), 0, rng)) or ()


SHOOTERS: dict[str, Shooter] = {"random": blind} | {
    name: getattr(computer, name) for name in ("easy", "medium", "hard", "best")
}
FLEETS: dict[str, Placer] = {placer.__name__: placer for placer in (uniform, edges, spaced, own)}


def sink(options: Options, fleet: Fleet, shoot: Shooter, rng: Random, times: list[float]) -> Counter[str]:
    """Count the shots and moves that sink a fleet. Nobody fires back, so a salvo never shrinks."""
    target, spent = Side(fleet), Counter[str]()
    while not target.is_lost:
        view = Position(options, (Side(fleet), target)).view(0, over=False)
        started = time.process_time()
        move = shoot(options, view, 0, rng)
        times.append(time.process_time() - started)
        cells = [Cell.named(name) for name in move.split()]
        target = target.under_fire(cells, same_turn=False)
        spent.update(shots=len(cells), moves=1)
    return spent


def measure(preset: str, placer: str, shooter: str, games: int, seed: int) -> str:
    options, times = PRESETS[preset], list[float]()
    fleets = [FLEETS[placer](options, Random(f"{seed} fleet {game}")) for game in range(games)]
    # The first shot of a process imports numpy.
    sink(options, fleets[0], SHOOTERS[shooter], Random(0), [])
    spent = [
        sink(options, fleet, SHOOTERS[shooter], Random(f"{seed} shots {game}"), times)
        for game, fleet in enumerate(fleets)
    ]
    shots = [each["shots"] for each in spent]
    margin = 1.96 * statistics.stdev(shots) / math.sqrt(games)
    return (
        f"| {preset} | {placer} | {shooter} | {statistics.mean(shots):.2f} ± {margin:.2f} "
        f"| {len(times) / games:.1f} | {1000 * statistics.mean(times):.1f} | {1000 * max(times):.1f} |"
    )


def _is_legal(ships: list[Ship], *, touching: bool) -> bool:
    taken: set[Cell] = set()
    for ship in ships:
        if not taken.isdisjoint(ship.cells):
            return False
        taken |= ship.room(touching=touching)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=["five", "apart", "standard"])
    parser.add_argument("--fleets", nargs="+", choices=FLEETS, default=["uniform"])
    parser.add_argument("--shooters", nargs="+", choices=SHOOTERS, default=list(SHOOTERS))
    asked = parser.parse_args()
    print("| Options | Fleets | Shooter | Shots (95%) | Moves | Mean ms | Most ms |\n" + "|---" * 7 + "|")
    for preset in asked.presets:
        for placer in asked.fleets:
            for shooter in asked.shooters:
                print(measure(preset, placer, shooter, asked.games, asked.seed), flush=True)


if __name__ == "__main__":
    main()
