"""Plays each Gomoku level against the one below it, as `gomoku_match.py` would, but in one process.

    python benchmarks/gomoku_levels.py --openings openings.txt

docs/gomoku-engine.md has the results.
"""

import argparse
import math
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path
from random import Random

from gomoku_match import SIZE, openings_in, summary

from gomoku.computer import compiler, levels
from gomoku.computer.engine import Engine
from gomoku.computer.memory import Variant
from gomoku.rules import Options, position_after
from lobby.notation import Cell


def winner(by_colour: tuple[str, str], opening: list[Cell], rng: Random, seconds: float) -> int | None:
    engines = [Engine(Variant(SIZE, 5), compiler.available()) for _level in by_colour]
    position = position_after(Options(size=SIZE), map(str, opening))
    while (outcome := position.outcome()) is None:
        colour = position.colour
        engines[colour].set_up([(Cell.named(name), number % 2) for number, name in enumerate(position.moves)])
        cell = levels.move(by_colour[colour], engines[colour], colour, rng, seconds)
        position = position.apply(colour, str(cell))
    return outcome.winner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--openings", type=Path, nargs="+", required=True)
    parser.add_argument("--games", type=int, default=48, help="For each pair of levels.")
    parser.add_argument("--milliseconds", type=int, default=200, help="For each move.")
    given = parser.parse_args()
    compiler.prepare()
    rng = Random(0)
    for lower, higher in pairwise(levels.LIMITS):
        results: Counter[float] = Counter()
        for opening in islice(openings_in(given.openings), max(1, math.ceil(given.games / 2))):
            for colour, by_colour in enumerate([(higher, lower), (lower, higher)]):
                won = winner(by_colour, opening, rng, given.milliseconds / 1000)
                results[0.5 if won is None else float(won == colour)] += 1
        print(f"{higher} against {lower}: {summary(results)}", flush=True)


if __name__ == "__main__":
    main()
