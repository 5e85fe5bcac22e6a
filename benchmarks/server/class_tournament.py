"""Whether the CPU budgets slow a class that plays a tournament behind one address."""

import asyncio
import json
import re
import secrets
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from random import Random
from statistics import median
from urllib.parse import urlencode, urljoin

import httpx

from . import scripts
from .clients import TIMEOUT, Headers, PageClients, call, new_player, open_socket
from .crowds import paced
from .sites import Site, site
from .tournaments import TERMS
from .whole_games import socket_of

PUPILS, ARRIVE_WITHIN = 40, 15
ROUNDS, MOVES, EVERY = 2, 10, 1
SCHOOL = {"X-Forwarded-For": "192.0.2.1"}
#: The stylesheets, scripts and pictures that a page names, and the modules that a script imports.
IN_PAGE = re.compile(r'(?:src|rel="stylesheet" href)="(/static/[^"]+)"')
IN_SCRIPT = re.compile(r'(?:from|import) "(\.[^"]+\.js)"')
#: The seconds that each step took, by its name.
Waits = dict[str, list[float]]


class Pupil:
    """A browser whose cache is empty at first. Any refusal raises."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http, self.cached = http, set[str]()

    @property
    def headers(self) -> Headers:
        cookie = f"sessionid={self.http.cookies['sessionid']}"
        return SCHOOL | {"Cookie": cookie, "Origin": str(self.http.base_url)}

    async def load(self, path: str) -> str:
        """Fetch a page or a file, and everything that it needs and that is not cached."""
        text = (await self.http.get(path)).raise_for_status().text
        named = (IN_SCRIPT if path.endswith(".js") else IN_PAGE).findall(text)
        missing = {urljoin(path, it) for it in named} - self.cached
        self.cached |= missing
        await asyncio.gather(*map(self.load, missing))
        return text

    async def join(self, path: str) -> None:
        form = {"action": "join", "name": f"Pupil {secrets.token_hex(2)}"}
        form["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        assert (await self.http.post(path, data=form)).status_code == httpx.codes.FOUND

    async def follow(self, path: str) -> None:
        """Open the tournament's page and its socket."""
        query = urlencode([("topic", it) for it in re.findall('data-topic="([^"]+)"', await self.load(path))])
        self.socket = await open_socket(self.http, f"/ws/parlour-topics/?{query}", self.headers)

    async def go_to_game(self) -> tuple[str, str]:
        """Wait until the tournament's page names a game, and return that game's path and page."""
        link = None
        async with self.socket:
            while not link:
                notices = json.loads(await self.socket.recv()).get("parts", {}).get("player_notices", "")
                link = re.search('href="(/gomoku/[a-z0-9]+/)"', notices)
        return link[1], await self.load(link[1])


class Board(PageClients):
    """The sockets of two pupils who have loaded their game's page."""

    def __init__(self, pages: dict[Pupil, str]) -> None:
        self.pupils = sorted(pages, key=lambda it: 'name="turn" value=""' in pages[it])
        self.pages = pages
        super().__init__(self.pupils[0].http, scripts.long_game(size=15))

    async def start(self) -> tuple[list[str], list[Headers]]:
        return [socket_of(self.pages[it]) for it in self.pupils], [it.headers for it in self.pupils]


async def class_tournament() -> None:
    """40 pupils behind one address join a Swiss with empty caches and play, with and without CPU budgets."""
    results = []
    for settings in ({"PARLOUR_CPU_SHARE": 0}, {}):
        async with site(PARLOUR_RATE_LIMITS="on", PARLOUR_TRUSTED_PROXIES=1, **settings) as each:
            results.append(await _lesson(each))
    print("| Median and longest wait, ms | Without budgets | With budgets |", "|---|---|---|", sep="\n")
    for step in results[0]:
        cells = [f"{1000 * median(it[step]):.0f}, {1000 * max(it[step]):.0f}" for it in results]
        print(f"| {step} | {' | '.join(cells)} |")


async def _lesson(each: Site) -> Waits:
    waits: Waits = defaultdict(list)
    teacher = SCHOOL | await new_player(each.http)
    tournament = f"tournaments/{(await call(each.http, 'tournaments', teacher, TERMS))['id']}"

    async def arrive(number: int, pupil: Pupil) -> None:
        await asyncio.sleep(number * ARRIVE_WITHIN / PUPILS)
        began = time.perf_counter()
        await pupil.load(f"/{tournament}/")
        await pupil.join(f"/{tournament}/")
        await pupil.follow(f"/{tournament}/")
        waits["Opening the page and joining"].append(time.perf_counter() - began)

    async def play(pupil: Pupil, number: int, began: float, seated: dict[str, dict[Pupil, str]]) -> None:
        """The second pupil to reach a game plays both sides of it."""
        path, page = await pupil.go_to_game()
        seated[path][pupil] = page
        if len(seated[path]) < 2:
            return
        board = Board(seated[path])
        await board.open()
        waits[f"From the start of round {number} to the board"].append(time.perf_counter() - began)
        await paced(board, EVERY, MOVES, Random(path))
        waits["A move"] += board.stats.waits
        await board.finish(json.dumps({"action": "resign", "ref": "resign"}), '"resign"')
        await board.close()
        ended = time.perf_counter()
        await asyncio.gather(*(it.follow(f"/{tournament}/") for it in board.pupils))
        waits["Back to the standings"].append(time.perf_counter() - ended)

    async with AsyncExitStack() as stack:
        pupils = [Pupil(await stack.enter_async_context(_browser(each))) for _pupil in range(PUPILS)]
        await asyncio.gather(*(arrive(number, pupil) for number, pupil in enumerate(pupils)))
        for number in range(1, ROUNDS + 1):
            began, seated = time.perf_counter(), defaultdict[str, dict[Pupil, str]](dict)
            action = {"action": "start" if number == 1 else "next_round"}
            await call(each.http, f"{tournament}/actions", teacher, action)
            await asyncio.gather(*(play(it, number, began, seated) for it in pupils))
        await asyncio.gather(*(it.socket.close() for it in pupils))
    return waits


def _browser(each: Site) -> httpx.AsyncClient:
    """A browser opens up to six connections to a site."""
    limits = httpx.Limits(max_connections=6)
    return httpx.AsyncClient(
        base_url=each.server.url, headers=SCHOOL, timeout=TIMEOUT, limits=limits, trust_env=False
    )
