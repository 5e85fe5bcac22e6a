import argparse
import asyncio

from . import (
    bounds,
    capacity,
    class_tournament,
    costs,
    crowds,
    growth,
    history,
    neighbours,
    open_pages,
    tournaments,
    variants,
    whole_games,
)

PARTS = {
    part.__name__: part
    for part in (
        whole_games.whole_game,
        *(capacity.capacity, capacity.overload, capacity.bystander, capacity.watchers),
        *(costs.moves, costs.kinds, costs.idle, costs.late),
        *(crowds.engines, crowds.deadlines, crowds.memory),
        *(neighbours.greedy, neighbours.classroom, class_tournament.class_tournament),
        *(tournaments.swiss, open_pages.open_pages),
        *(variants.handler, variants.version),
        *(bounds.bounds, growth.growth, growth.growth_postgres),
        *(history.stored, history.sweep),
    )
}

HEADLINES = ["whole_game", "moves", "capacity", "overload", "bystander", "watchers", "greedy"]

parser = argparse.ArgumentParser(prog="make bench", description="Measure the server on loopback.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of {list(PARTS)}. By default {HEADLINES}.")
parser.add_argument("--rounds", type=int, default=costs.ROUNDS)
parser.add_argument("--games", type=int, default=costs.GAMES, help="The games that each round plays.")
parser.add_argument(
    "--other", metavar="PATH", help="For `version`: another installation's `parlour` command."
)
asked = parser.parse_args()
if unknown := set(asked.parts) - set(PARTS):
    parser.error(f"There is no part {unknown.pop()!r}.")
if "version" in asked.parts and not asked.other:
    parser.error("The part `version` needs --other.")
costs.ROUNDS, variants.OTHER_PARLOUR = max(1, asked.rounds), asked.other
costs.GAMES = max(3, asked.games)
for name in asked.parts or HEADLINES:
    print(f"\n## {name}\n\n{PARTS[name].__doc__}\n", flush=True)
    asyncio.run(PARTS[name]())
