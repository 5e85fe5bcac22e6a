"""Measures what a move costs. The things compared take turns, round after round, and medians are shown."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from random import Random
from statistics import median

from websockets.asyncio.client import ClientConnection

from tests.support.services import Postgres, Redis

from . import scripts
from .clients import ApiClients, PageClients, RelayClients, gather_limited, open_socket, post_form
from .scripts import KINDS, Script
from .sites import RELAY, Measurement, Site, site

ROUNDS = 5
GAMES = 48
IDLE, IN_THE_LOBBY = 2000, 200
CLIENT_CLASSES = {"API": ApiClients, "pages": PageClients}
HEADING = "| | CPU a move, ms | Against the first | Moves a second | p50, ms | p99, ms | Bytes a viewer |"


def games(*kinds: str) -> list[Script]:
    rng = Random(1)
    return [scripts.random_game(kinds[number % len(kinds)], rng) for number in range(GAMES)]


async def compare(runs: dict[str, Callable[[], Awaitable[Measurement]]]) -> None:
    rounds = [[await run() for run in runs.values()] for _round in range(ROUNDS)]
    print(HEADING, "|---" * 7 + "|", sep="\n")
    for index, name in enumerate(runs):
        it = Measurement.median([each[index] for each in rounds])
        ratios = sorted(each[index].cpu / each[0].cpu for each in rounds)
        spread = f"{median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})" if index else "1"
        print(
            f"| {name} | {it.cpu:.2f} | {spread} | {it.per_second:.0f} | {it.p50:.0f} | {it.p99:.0f} "
            f"| {it.bytes_a_viewer:.0f} |"
        )


async def moves() -> None:
    """Measure moves in whole games of all three kinds at once, on SQLite and on PostgreSQL with Redis."""
    async with AsyncExitStack() as stack:
        relay, sqlite = [await stack.enter_async_context(site(command)) for command in (RELAY, None)]
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        shared = site(DATABASE_URL=postgres.new_database(), REDIS_URL=redis.new_database())
        sites = {"SQLite": sqlite, "PostgreSQL and Redis": await stack.enter_async_context(shared)}
        mixed = games(*KINDS)
        runs = {
            f"{label}, {name}": partial(each.whole_games, client_class, mixed)
            for name, each in sites.items()
            for label, client_class in CLIENT_CLASSES.items()
        }
        await compare({"Relay": partial(relay.whole_games, RelayClients, mixed), **runs})


async def kinds() -> None:
    """Measure moves in whole games of each kind alone, on SQLite."""
    async with site(RELAY) as relay, site() as sqlite:
        runs = {
            f"{kind}, {label}": partial(sqlite.whole_games, client_class, games(kind))
            for kind in KINDS
            for label, client_class in CLIENT_CLASSES.items()
        }
        await compare({"Relay": partial(relay.whole_games, RelayClients, games(*KINDS)), **runs})


async def idle() -> None:
    """Measure moves beside 2,000 idle pages, 200 of them on the lobby, and each page's memory."""
    async with site() as quiet, site() as full:
        mixed = games(*KINDS)
        for each in (quiet, full):
            await each.whole_games(PageClients, mixed[:3])
        before = full.megabytes()
        async with full.clients(PageClients, [mixed[n % 3] for n in range((IDLE - IN_THE_LOBBY) // 2)]):
            readers = await gather_limited([partial(_lobby_socket, full)] * IN_THE_LOBBY)
            await asyncio.sleep(3)
            print(f"Memory: {(full.megabytes() - before) * 1024 / IDLE:.0f} KB a socket\n")
            runs = {"No idle sockets": quiet, "2,000 idle sockets": full}
            await compare({name: partial(each.whole_games, ApiClients, mixed) for name, each in runs.items()})
            await gather_limited(reader.close for reader in readers)


async def late() -> None:
    """Compare ten moves from move 2 with ten from move 200, in Gomoku on 20 by 20."""

    async def ten_from(each: Site, label: str, first: int) -> Measurement:
        async with each.clients(CLIENT_CLASSES[label], [scripts.long_game()] * GAMES) as clients:
            await each.measure(clients, lambda game: game.play(first - 1))
            return await each.measure(clients, lambda game: game.play(10))

    async with site() as sqlite:
        for label in CLIENT_CLASSES:
            await compare({f"{label}, move {n}": partial(ten_from, sqlite, label, n) for n in (2, 200)})


async def _lobby_socket(each: Site) -> ClientConnection:
    _path, guest = await post_form(each.http, "/me/", {"name": "Reader"})
    return await open_socket(each.http, "/ws/parlour-lobby/", guest)
