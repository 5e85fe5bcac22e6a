"""Play Connect Four between two of the generic levels, or a level and random moves.

Usage: python -m benchmarks.generic_player LEVEL OPPONENT [--games 100] [--seed 0]
"""

import argparse
import time
from collections import Counter
from random import Random

from lobby.engines import generic
from tests.examples.connect_four.rules import Options
from tests.examples.tactics import sound_moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", choices=list(generic.LEVELS))
    parser.add_argument("opponent", choices=["random", *generic.LEVELS])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    options, results, moves, started = Options(), Counter[str](), 0, time.process_time()
    for number in range(given.games):
        rng, position, own_seat = Random(given.seed + number), options.start(), number % 2
        while (outcome := position.outcome()) is None:
            (seat,) = position.to_act()
            level = given.level if seat == own_seat else given.opponent
            if level == "random":
                move = rng.choice(position.legal_moves(seat))
            else:
                move, moves = generic.choose(level, options, position, seat, rng), moves + 1
            if seat == own_seat:
                results["missed wins or blocks"] += move not in sound_moves(position)
            position = position.apply(seat, move)
        results["drawn" if outcome.winner is None else "won" if outcome.winner == own_seat else "lost"] += 1
    print(dict(results), f"{(time.process_time() - started) / moves:.3f} s of CPU time for each search")


if __name__ == "__main__":
    main()
