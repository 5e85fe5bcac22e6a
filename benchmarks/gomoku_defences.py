"""Measures how often a lost Gomoku game's review names the losing move, and whether its defence holds.

    python benchmarks/gomoku_defences.py --games 200 --log defences.jsonl

The games are between `easy`, `medium` and `hard`, under four rules in turn. All searches are limited by
nodes, so the result is the same on a busy machine. To measure another checkout, put it on `PYTHONPATH`.
docs/gomoku-engine.md has the results.
"""

import argparse
import math
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from result_log import ResultLog

from gomoku import computer
from gomoku.computer import compiler
from gomoku.computer.engine import SearchLimits, SearchResult
from gomoku.computer.kernel.state import WON
from gomoku.computer.player import engine_at
from gomoku.judge import judge
from gomoku.rules import Options, Position, Rule, position_after
from lobby.play.reviews import reconcile, turning_point
from lobby.rules import Judgement, Played

RULES: list[Rule] = ["freestyle", "exact", "caro", "renju"]
LEVELS = [computer.easy, partial(computer.medium, seconds=math.inf), partial(computer.hard, seconds=math.inf)]
LONGEST_GAME = 60
#: The engine's settings were chosen on games with lower seeds.
FIRST_FRESH_SEED = 20_000
#: The nodes of a review's usual search.
REVIEW_NODES = 30_000


def lost_game(seed: int) -> tuple[Options, list[Played]] | None:
    """Return the game with this seed, or None if no line ended it."""
    rng, options = Random(seed), Options(rule=RULES[seed % len(RULES)])
    levels = [rng.choice(LEVELS) for _seat in range(2)]
    position, moves = options.start(), list[Played]()
    while not position.outcome() and len(moves) < LONGEST_GAME:
        (seat,) = position.to_act()
        moves.append(Played(seat, levels[seat](options, position.view(seat, over=False), seat, rng)))
        position = position.apply(*moves[-1])
    return (options, moves) if position.line else None


def review(seed: int) -> dict[str, Any] | None:
    """Judge a game backwards as far as its last blunder, since earlier moves cannot change the summary."""
    if (game := lost_game(seed)) is None:
        return None
    options, moves = game
    judged: list[Judgement] = []
    while len(judged) < len(moves) and not any(it.verdict == "blunder" for it in judged[1:]):
        judged.insert(0, judge(options, moves, len(moves) - len(judged) - 1, judged[0] if judged else None))
    first = len(moves) - len(judged)
    judged = reconcile(moves[first:], judged, has_secrets=False)
    index = turning_point(moves[first:], judged, moves[-1].seat)
    if index is None:
        return {"rule": options.rule, "defence": None}
    # Version 0.2 kept the winning line among the notes.
    line = vars(judged[index]).get("line") or judged[index].notes.get("punishment")
    return {
        "rule": options.rule,
        "defence": [*(it.move for it in moves[: first + index]), judged[index].best],
        "moves_from_end": len(judged) - index,
        "has_line": bool(line or judged[index].notes.get("missed_win")),
    }


def best(position: Position, nodes: int) -> SearchResult:
    """Search as the level `best` does, with a limit in nodes in place of its time."""
    engine = engine_at(position.options, position.moves)
    engine.clear_table()
    win = engine.win_by_threats(position.colour, math.inf, nodes // 10)
    return win or engine.search(position.colour, math.inf, SearchLimits(nodes=nodes))


def is_beaten(position: Position, nodes: int, turns: int) -> bool:
    """Return whether `best` proves a win in one of its next turns, against a review's usual search."""
    (attacker,) = position.to_act()
    while turns and not position.outcome():
        (seat,) = position.to_act()
        result = best(position, nodes if seat == attacker else REVIEW_NODES)
        if abs(result.score) >= WON:
            return (result.score > 0) == (seat == attacker)
        turns -= seat == attacker
        position = position.apply(seat, str(result.cell))
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=FIRST_FRESH_SEED)
    parser.add_argument("--nodes", type=int, default=10 * REVIEW_NODES, help="For each search by `best`.")
    parser.add_argument("--turns", type=int, default=1, help="How many moves `best` plays against a defence.")
    parser.add_argument("--log", type=Path, help="A file of results, from which a stopped run goes on.")
    given = parser.parse_args()
    compiler.prepare()
    log, seeds = ResultLog(given.log), count(given.first_seed)
    games = named = with_line = beaten = 0
    while games < given.games:
        seed = next(seeds)
        if (result := log.get(f"review {seed}", partial(review, seed))) is None:
            continue
        games += 1
        if result["defence"]:
            position = position_after(Options(rule=result["rule"]), result["defence"])
            key = f"beaten {given.nodes} {given.turns} {result['rule']} {' '.join(position.moves)}"
            named, with_line = named + 1, with_line + result["has_line"]
            beaten += log.get(key, partial(is_beaten, position, given.nodes, given.turns))
        print(f"{games} games: {named} name a move, {with_line} with a line; {beaten} beaten", flush=True)


if __name__ == "__main__":
    main()
