"""What starting a large tournament's round does to other people's games."""

import asyncio
import time
from functools import partial
from random import Random
from typing import Any

from . import scripts
from .clients import ApiClients, Headers, call, gather_limited, new_player
from .crowds import paced, show
from .sites import Site, site

PLAYERS, GAMES, EVERY = 256, 30, 0.5
#: The target for the start of a round, and so the length of the stretch that is measured beside it.
TARGET_SECONDS = 5
QUIET_SECONDS = 10
TERMS = {
    "name": "Benchmark",
    "kind": "gomoku",
    "format": "swiss",
    "rounds": 3,
    "time_control": {"per_move": 600},
    "no_show": 600,
    "pause": None,
}


async def swiss() -> None:
    """Measure 30 games between people, alone and while two rounds of a Swiss for 256 start."""
    play = partial(paced, every=EVERY, rng=Random(1))
    async with site() as each:
        organiser = await new_player(each.http)
        path = f"tournaments/{(await call(each.http, 'tournaments', organiser, TERMS))['id']}"
        players = dict(await gather_limited(partial(_enter, each, path) for _number in range(PLAYERS)))
        async with each.clients(ApiClients, [scripts.long_game()] * GAMES, moves=2) as clients:
            quiet = await each.measure(clients, partial(play, moves=int(QUIET_SECONDS / EVERY)))
            show("Quiet", quiet)
            for number, action in enumerate(["start", "next_round"], start=1):
                beside, (seconds, pairings) = await asyncio.gather(
                    each.measure(clients, partial(play, moves=int(TARGET_SECONDS / EVERY))),
                    _start_round(each, path, organiser, action, players),
                )
                show(f"Beside round {number}", beside)
                print(
                    f"Its {len(pairings)} games had started after {seconds:.1f} s, and p99 was "
                    f"{beside.p99 / quiet.p99:.1f} times its quiet value. The targets are 5 s and 3."
                )
                await gather_limited(partial(_resign, each, players, it) for it in pairings)


async def _enter(each: Site, path: str) -> tuple[str, Headers]:
    player = await call(each.http, "players", {}, {})
    headers = {"Authorization": f"Bearer {player['token']}"}
    await call(each.http, f"{path}/actions", headers, {"action": "join"})
    return player["id"], headers


async def _start_round(
    each: Site, path: str, organiser: Headers, action: str, players: dict[str, Headers]
) -> tuple[float, list[Any]]:
    """Start a round, and wait until the last pairing's game has started, which it does after the others."""
    began = time.perf_counter()
    state = await call(each.http, f"{path}/actions", organiser, {"action": action})
    last = players[state["pairings"][-1]["players"][0]]
    while not (await each.http.get("/api/v1/games?mine=1", headers=last)).json()["games"]:
        await asyncio.sleep(0.1)
    seconds = time.perf_counter() - began
    state = (await each.http.get(f"/api/v1/{path}")).json()
    pairings = [it for it in state["pairings"] if it["round"] == state["round"]]
    assert all(it["games"] for it in pairings)
    return seconds, pairings


async def _resign(each: Site, players: dict[str, Headers], pairing: Any) -> None:
    loser = players[pairing["players"][1]]
    await call(each.http, f"games/{pairing['games'][0]}/actions", loser, {"action": "resign"})
