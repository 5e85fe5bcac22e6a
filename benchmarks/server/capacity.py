"""How many games one process carries, what it does past that, and what other processes and watchers add."""

import asyncio
from functools import partial
from random import Random

from tests.support.services import Postgres, Redis

from . import costs, scripts
from .clients import (
    ApiClients,
    GameClients,
    PageClients,
    RelayClients,
    gather_limited,
    new_player,
    open_socket,
)
from .crowds import EVERY, paced
from .sites import RELAY, Site, site

FIRST_STEP, GROWTH, MOST_GAMES = 500, 1.5, 2000
TARGET_P99 = 100
WATCHERS = 200
OVERLOAD_GAMES = 800


async def capacity() -> None:
    """Add live games, each with a move every 5 seconds, until p99 passes 100 ms or they near 2,000."""
    rng = Random(1)
    for name, command, client_class in [("Relay", RELAY, RelayClients), ("Pages", None, PageClients)]:
        clients: list[GameClients] = []
        async with site(command) as each:
            games = FIRST_STEP
            while games <= MOST_GAMES:
                clients += await each.open_games(
                    client_class, [scripts.long_game(15)] * (games - len(clients)), moves=2
                )
                it = await each.measure(clients, partial(paced, every=EVERY, moves=2, rng=rng))
                busy = it.cpu * it.per_second / 10
                print(
                    f"{name}, {games} games: p50 {it.p50:.0f} ms, p99 {it.p99:.0f} ms, {busy:.0f}% of a core"
                )
                if it.p99 > TARGET_P99:
                    break
                games = round(games * GROWTH)
            await gather_limited(game.close for game in clients)


async def overload() -> None:
    """Measure games that each move again at once, while a newcomer keeps trying to start one."""
    async with site() as each, each.clients(ApiClients, [scripts.long_game(15)] * OVERLOAD_GAMES) as clients:
        newcomer, statuses = await new_player(each.http), []

        async def create() -> int:
            return (await each.http.post("/api/v1/games", json={"kind": "nim"}, headers=newcomer)).status_code

        playing = asyncio.create_task(each.measure(clients, lambda game: game.play(20)))
        while not playing.done():
            await asyncio.sleep(0.5)
            statuses.append(await create())
        it = playing.result()
        print(f"{len(clients)} games: {it.per_second:.0f} moves a second, p99 {it.p99:.0f} ms, none refused")
        print(f"New games meanwhile: {statuses.count(503)} of {len(statuses)} refused as unavailable")
        await asyncio.sleep(3)
        print(f"Three seconds later: status {await create()}")


async def bystander() -> None:
    """Run two processes on PostgreSQL and Redis, and measure the CPU of the one that shows no game."""
    with Postgres() as postgres, Redis() as redis:
        shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.new_database()}
        async with site(**shared) as busy, site(**shared) as other:
            await asyncio.sleep(5)
            async with busy.clients(PageClients, [scripts.long_game(15)] * costs.GAMES) as clients:
                before, started = other.cpu(), asyncio.get_running_loop().time()
                it = await busy.measure(clients, lambda game: game.play(150))
                during, took = other.cpu() - before, asyncio.get_running_loop().time() - started
                before = other.cpu()
                await asyncio.sleep(took)
                idle = other.cpu() - before
    print(f"Beside {it.per_second:.0f} moves a second: {100 * during / took:.1f}% of a core")
    print(f"Beside none: {100 * idle / took:.1f}% of a core")
    print(f"The process that showed them: {it.cpu:.2f} ms a move")


async def watchers() -> None:
    """Compare a game of Gomoku that has 200 watching pages in four languages with one that has none."""

    async def with_watchers(each: Site, count: int) -> float:
        async with each.clients(PageClients, [scripts.long_game(15)], moves=2) as (game,):
            path, origin = game.paths[0], {"Origin": str(each.http.base_url)}
            languages = ["en", "ca", "ja", "sk"] * (count // 4)
            sockets = await gather_limited(
                partial(open_socket, each.http, f"{path}&lang={language}", origin) for language in languages
            )
            await asyncio.sleep(1)
            it = await each.measure([game], lambda game: game.play(150))
            await gather_limited(socket.close for socket in sockets)
            return it.cpu

    async with site() as each:
        alone, watched = await with_watchers(each, 0), await with_watchers(each, WATCHERS)
    print(f"CPU a move: {alone:.2f} ms alone, and {watched:.2f} ms with {WATCHERS} watchers")
    print(f"Each watcher adds {1000 * (watched - alone) / WATCHERS:.0f} µs")
