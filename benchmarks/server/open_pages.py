"""A large tournament whose players all have its page open."""

import asyncio
import json
import re
import secrets
import statistics
import time
from functools import partial
from random import Random
from typing import Any
from urllib.parse import urlencode

from .clients import Headers, call, gather_limited, new_player, open_socket, post_form
from .sites import Site, site
from .tournaments import PLAYERS, TERMS

RESULTS_MEASURED = 3
#: The pages have been sent everything after so many seconds with no frame, and with the server nearly idle.
SILENCE, IDLE_SHARE = 1.3, 0.25


class OpenPage:
    """One player's page. It stays on the tournament, and only notes when it is told of a game."""

    def __init__(self, each: Site, headers: Headers) -> None:
        self.site, self.headers, self.received, self.last_frame = each, headers, 0, 0.0
        self.game_path, self.has_game = "", asyncio.Event()

    async def open(self, path: str) -> None:
        html = (await self.site.http.get(path, headers=self.headers)).raise_for_status().text
        query = urlencode([("topic", it) for it in re.findall('data-topic="([^"]+)"', html)])
        self.socket = await open_socket(self.site.http, f"/ws/parlour-topics/?{query}", self.headers)
        self.reader = asyncio.create_task(self._read())

    async def _read(self) -> None:
        async for raw in self.socket:
            self.received, self.last_frame = self.received + len(str(raw).encode()), time.perf_counter()
            notices = json.loads(raw).get("parts", {}).get("player_notices", "")
            if link := re.search('href="(/gomoku/[a-z0-9]+/)"', notices):
                self.game_path = link[1]
                self.has_game.set()

    async def resign(self) -> None:
        token = secrets.token_hex(16)
        headers = self.headers | {"Cookie": f"{self.headers['Cookie']}; csrftoken={token}"}
        form = {"action": "resign", "csrfmiddlewaretoken": token}
        assert (await self.site.http.post(self.game_path, data=form, headers=headers)).status_code == 302


async def open_pages(command: list[str] | None = None, **settings: Any) -> None:
    """Measure two rounds' starts, and what a result sends, in a Swiss for 256 with every page open."""
    async with site(command, **settings) as each:
        organiser = await new_player(each.http)
        path = f"tournaments/{(await call(each.http, 'tournaments', organiser, TERMS))['id']}"
        joined = await gather_limited(partial(_join, each, f"/{path}/", number) for number in range(PLAYERS))
        await gather_limited(partial(page.open, f"/{path}/") for page in joined)
        for number, action in enumerate(["start", "next_round"], start=1):
            await _silence(joined)
            for page in joined:
                page.has_game.clear()
            began, cpu = time.perf_counter(), each.cpu()
            await call(each.http, f"{path}/actions", organiser, {"action": action})
            await asyncio.wait_for(asyncio.gather(*(it.has_game.wait() for it in joined)), 120)
            took, cpu = time.perf_counter() - began, each.cpu() - cpu
            print(f"Round {number}: every page knew of its game after {took:.1f} s, and {cpu:.1f} s of CPU.")
            await _silence(joined)
            losers = list({page.game_path: page for page in joined}.values())
            Random(number).shuffle(losers)
            costs = [await _result(each, joined, losers.pop()) for _result_number in range(RESULTS_MEASURED)]
            sizes, cpus = zip(*costs, strict=True)
            print(
                f"A result sent {statistics.median(sizes):.0f} KB (at most {max(sizes):.0f}), "
                f"and took {statistics.median(cpus):.0f} ms of CPU."
            )
            if number == 1:
                await gather_limited(page.resign for page in losers[1:])
                await _silence(joined)
                print(f"The round's last result sent {(await _result(each, joined, losers[0]))[0]:.0f} KB.")
        await gather_limited(page.socket.close for page in joined)


async def _join(each: Site, path: str, number: int) -> OpenPage:
    return OpenPage(
        each, (await post_form(each.http, path, {"action": "join", "name": f"Pupil {number}"}))[1]
    )


async def _result(each: Site, pages: list[OpenPage], loser: OpenPage) -> tuple[float, float]:
    """End one game, and return the kilobytes that all the pages were sent and the server's CPU in ms."""
    received, cpu = sum(it.received for it in pages), each.cpu()
    await loser.resign()
    await _silence(pages)
    return (sum(it.received for it in pages) - received) / 1000, 1000 * (each.cpu() - cpu)


async def _silence(pages: list[OpenPage]) -> None:
    each = pages[0].site
    while True:
        began, cpu = time.perf_counter(), each.cpu()
        await asyncio.sleep(SILENCE)
        if all(it.last_frame < began for it in pages) and each.cpu() - cpu < IDLE_SHARE * SILENCE:
            return
