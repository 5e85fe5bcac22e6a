"""How long a move waits on a busy site, and how much memory the site retains."""

import asyncio
import time
from functools import partial
from random import Random

from . import scripts
from .clients import ApiClients, GameClients, PageClients, call, gather_limited, new_player
from .sites import RELAY, Measurement, Site, site

EVERY = 5
ENGINE_GAMES = 20
CHURNED = 2500


async def paced(game: GameClients, every: float, moves: int, rng: Random) -> None:
    due = time.monotonic() + rng.uniform(0, every)
    for number in range(moves):
        await asyncio.sleep(due + number * every - time.monotonic())
        await game.play(1)


def show(name: str, it: Measurement) -> None:
    busy = it.cpu * it.per_second / 10
    print(f"{name}: p50 {it.p50:.1f} ms, p99 {it.p99:.1f} ms, {busy:.0f}% of a core")


async def engines() -> None:
    """Measure moves between people, without and with 20 games in which `best` is always thinking."""
    play = partial(paced, every=0.5, moves=40, rng=Random(1))
    async with site() as each, each.clients(ApiClients, [scripts.long_game()] * 20) as clients:
        show("No engine at work", await each.measure(clients, play))
        replies: list[float] = []
        engine_games = [
            asyncio.create_task(_play_against_best(each, Random(n), replies)) for n in range(ENGINE_GAMES)
        ]
        await asyncio.sleep(5)
        show(f"{ENGINE_GAMES} games against best", await each.measure(clients, play))
        for task in engine_games:
            task.cancel()
        print(f"The computer made {len(replies)} moves, the slowest after {max(replies):.1f} s")


async def memory() -> None:
    """Measure the server's memory at rest, and over 2,500 short games between pages."""

    async def one_game(each: Site) -> None:
        game = await PageClients(each.http, scripts.short_game()).open()
        await game.play()
        await game.close()

    async with site(RELAY) as relay, site() as each:
        await asyncio.sleep(3)
        print(f"At rest: {each.megabytes():.0f} MB, and the relay {relay.megabytes():.0f} MB")
        for done in range(CHURNED // 5, CHURNED + 1, CHURNED // 5):
            await gather_limited([partial(one_game, each)] * (CHURNED // 5))
            print(f"After {done} games: {each.megabytes():.0f} MB", flush=True)


async def deadlines() -> None:
    """Measure how late 200 clocks that run out within seconds are applied, with nobody connected."""
    async with site(PARLOUR_METRICS_TOKEN="bench") as each:

        async def timed_game() -> None:
            first, second = await new_player(each.http), await new_player(each.http)
            game = await call(each.http, "games", second, {"kind": "nim", "time_control": {"per_move": 3}})
            await call(each.http, f"games/{game['id']}/join", first)

        await gather_limited([timed_game] * 200)
        await asyncio.sleep(5)
        text = (await each.http.get("/metrics", headers={"Authorization": "Bearer bench"})).text
        for limit in ("0.25", "0.5", "1.0", "+Inf"):
            count = text.split(f'parlour_scheduler_lag_seconds_bucket{{le="{limit}"}} ')[1].split()[0]
            print(f"Within {limit} s: {float(count):.0f}")


async def _play_against_best(each: Site, rng: Random, replies: list[float]) -> None:
    player = await new_player(each.http)
    while True:
        game = await call(
            each.http, "games", player, {"kind": "gomoku", "opponent": "computer", "level": "best"}
        )
        # A few stones only: after that the computer has a forced win, and nothing to think about.
        for _move in range(3):
            near = [f"{column}{row}" for column in "fghij" for row in range(6, 11)]
            move = rng.choice([cell for cell in near if cell not in game["view"]["moves"]])
            game = await call(
                each.http, f"games/{game['id']}/actions", player, {"action": "move", "move": move}
            )
            asked = time.monotonic()
            while game["to_act"] == [1]:
                await asyncio.sleep(0.5)
                game = (await each.http.get(f"/api/v1/games/{game['id']}", headers=player)).json()
            replies.append(time.monotonic() - asked)
