"""Measures whether a review faults any move that the site advised, in Gomoku games played on that advice.

    python benchmarks/gomoku_advice.py --games 100 --log advice.jsonl

Each game starts from three to five random stones near the centre, under four rules in turn. In one game of
three both players take every hint. In the others one colour does, against `best`. Evaluations are kept by
position, as the site keeps them. docs/gomoku-engine.md has the results.
"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from random import Random

from gomoku_defences import FIRST_FRESH_SEED, RULES, best
from result_log import ResultLog

from gomoku.computer import compiler
from gomoku.judge import judge_with
from gomoku.lines import evaluate, evaluation_key
from gomoku.rules import Options, position_after
from lobby.analysis import Evaluation
from lobby.notation import Cell
from lobby.play.reviews import reconcile
from lobby.rules import Judgement, Played

LONGEST_GAME = 70
#: The seats that take hints, game by game.
ADVISED = [(0,), (1,), (0, 1)]


def random_opening(seed: int) -> list[str]:
    """Return three to five random moves in the central seven by seven cells of a 15 by 15 board."""
    rng = Random(seed)
    return rng.sample([str(Cell(x, y)) for x in range(4, 11) for y in range(4, 11)], rng.randint(3, 5))


def play_and_review(options: Options, opening: list[str], seats: tuple[int, ...], nodes: int) -> Counter[str]:
    """Play and review a game in which `seats` take every hint, and count its moves and faults.

    The moves of the opening are not judged.
    """
    kept: defaultdict[str, Evaluation] = defaultdict(Evaluation)
    position = position_after(options, opening)
    while not position.outcome() and position.placed < LONGEST_GAME:
        (seat,), key = position.to_act(), evaluation_key(options, position)
        while seat in seats and not (kept[key].lines and kept[key].is_complete):
            kept[key] = evaluate(options, position, kept[key], 1, 1)
        move = kept[key].lines[0].move if seat in seats else str(best(position, nodes).cell)
        position = position.apply(seat, move)

    moves, judged = (
        [Played(number % 2, move) for number, move in enumerate(position.moves)],
        list[Judgement](),
    )
    for index in reversed(range(len(opening), len(moves))):
        known = kept[evaluation_key(options, position_after(options, position.moves[:index]))]
        judged.insert(0, judge_with(options, moves, index, judged[0] if judged else None, known)[0])
    moves, is_lost = moves[len(opening) :], bool(position.line) and position.to_act()[0] in seats
    counts = Counter({"games": 1, "lost on advice": int(is_lost)})
    for (seat, _move), judgement in zip(moves, reconcile(moves, judged, has_secrets=False), strict=True):
        whose = "advised" if seat in seats else "other"
        counts[f"{whose} moves"] += 1
        counts[f"{whose} faults"] += judgement.verdict in {"mistake", "blunder"}
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=FIRST_FRESH_SEED)
    parser.add_argument("--nodes", type=int, default=100_000, help="For each move by `best`.")
    parser.add_argument("--log", type=Path, help="A file of results, from which a stopped run goes on.")
    given = parser.parse_args()
    compiler.prepare()
    log, totals = ResultLog(given.log), Counter[str]()
    for seed in range(given.first_seed, given.first_seed + given.games):
        opening, rule, seats = random_opening(seed), RULES[seed % len(RULES)], ADVISED[seed % len(ADVISED)]
        game = partial(play_and_review, Options(rule=rule), opening, seats, given.nodes)
        totals.update(log.get(f"{rule} {seats} {given.nodes} {' '.join(opening)}", game))
        print(", ".join(f"{name}: {count}" for name, count in totals.items()), flush=True)


if __name__ == "__main__":
    main()
