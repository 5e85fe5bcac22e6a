"""What a game costs from the players' arrival to its result."""

import asyncio
import html
import json
import re
import secrets
from functools import partial
from statistics import median

import httpx

from . import costs, scripts
from .clients import (
    ApiClients,
    GameClients,
    Headers,
    PageClients,
    RelayClients,
    call,
    gather_limited,
    new_player,
    post_form,
)
from .sites import RELAY, Site, site

MOVES = 30
#: The HTTP requests of a game: two new players, two front pages, creating, joining, and two game pages.
REQUESTS = 8
Runs = dict[str, tuple[Site, type[GameClients]]]


class RelayVisit(RelayClients):
    async def start(self) -> tuple[list[str], list[Headers]]:
        for _request in range(REQUESTS):
            (await self.http.get("/")).raise_for_status()
        return await super().start()


class ApiVisit(ApiClients):
    async def start(self) -> tuple[list[str], list[Headers]]:
        callers = [await new_player(self.http) for _seat in (0, 1)]
        for caller in callers:
            await _get(self.http, "/api/v1/games", caller)
        terms = {"kind": "gomoku", "time_control": {"initial": 1200, "increment": 10}}
        game = await call(self.http, "games", callers[1], terms)
        await call(self.http, f"games/{game['id']}/join", callers[0])
        for caller in callers:
            await _get(self.http, f"/api/v1/games/{game['id']}", caller)
        return [f"/ws/gomoku/{game['id']}/"] * 2, callers


class PageVisit(PageClients):
    async def start(self) -> tuple[list[str], list[Headers]]:
        guests = [(await post_form(self.http, "/me/", {"name": name}))[1] for name in ("Ann", "Bob")]
        for guest in guests:
            await _get(self.http, "/", guest)
        path = await self._post("/gomoku/", {"opponent": "anyone", "clock": "20+10"}, guests[1])
        await self._post(path, {"action": "join"}, guests[0])
        pages = [await _get(self.http, path, guest) for guest in guests]
        return [socket_of(page) for page in pages], guests

    async def _post(self, path: str, form: dict[str, str], guest: Headers) -> str:
        token = secrets.token_hex(16)
        headers = {"Cookie": f"{guest['Cookie']}; csrftoken={token}"}
        response = await self.http.post(path, data={**form, "csrfmiddlewaretoken": token}, headers=headers)
        return response.headers["Location"]


async def visit(client_class: type[GameClients], http: httpx.AsyncClient) -> None:
    game = await client_class(http, scripts.long_game(size=15)).open()
    await game.play(MOVES)
    await game.finish(json.dumps({"action": "resign", "ref": "resign"}), '"resign"')
    await game.close()


async def whole_game() -> None:
    """Two new players, a list and the game for each, create, join, two sockets, 30 moves, resign."""
    async with site(RELAY) as relay, site() as sqlite:
        await compare({"Bare Django and relay": (relay, RelayVisit), **visits(sqlite)})


def visits(each: Site, label: str = "") -> Runs:
    return {f"API{label}": (each, ApiVisit), f"Pages{label}": (each, PageVisit)}


async def compare(runs: Runs) -> None:
    async def cpu_of(each: Site, client_class: type[GameClients], games: int) -> float:
        before = each.cpu()
        await gather_limited([partial(visit, client_class, each.http)] * games)
        await asyncio.sleep(0.2)
        return 1000 * (each.cpu() - before) / games

    for run in runs.values():
        await cpu_of(*run, 4)
    rounds = [[await cpu_of(*run, costs.GAMES) for run in runs.values()] for _round in range(costs.ROUNDS)]
    print("| | CPU a game, ms | Against the first |", "|---|---|---|", sep="\n")
    for index, name in enumerate(runs):
        ratios = sorted(each[index] / each[0] for each in rounds)
        spread = f"{median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})" if index else "1"
        print(f"| {name} | {median(each[index] for each in rounds):.1f} | {spread} |")


async def _get(http: httpx.AsyncClient, path: str, headers: Headers) -> str:
    return (await http.get(path, headers=headers)).raise_for_status().text


def socket_of(page: str) -> str:
    """Return the socket address that the page's script would open, which says what the page shows."""
    found = dict(re.findall(r'data-(socket|state)="([^"]*)"', page))
    return f"{html.unescape(found['socket'])}?banner=0&state={html.unescape(found['state'])}"
