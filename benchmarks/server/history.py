"""Compares a site that has stored many finished games with an empty one."""

import asyncio
import os
import statistics
import subprocess
import time
from functools import partial

import psutil

from tests.support.servers import PARLOUR

from . import costs
from .clients import ApiClients
from .scripts import KINDS
from .sites import MB, Site, site

ADMIN_PAGES = "/admin/lobby"
PAGES = [
    "/",
    "/admin/",
    f"{ADMIN_PAGES}/game/",
    f"{ADMIN_PAGES}/game/?kind=gomoku&result=first",
    f"{ADMIN_PAGES}/game/?q=Guest+1234",
    f"{ADMIN_PAGES}/message/",
    f"{ADMIN_PAGES}/player/",
    f"{ADMIN_PAGES}/report/",
]


async def stored() -> None:
    """With 100,000 games of 20 moves, time a move, starting and stopping, the admin, and a full purge."""
    async with site() as empty, site() as full:
        _fill(full, 100_000, 20)
        sites = {"No stored games": empty, "100,000 stored games": full}
        mixed = costs.games(*KINDS)
        await costs.compare(
            {name: partial(each.whole_games, ApiClients, mixed) for name, each in sites.items()}
        )
        print("\n| Page, ms |", " | ".join(sites), "|\n|---|---|---|")
        cookies = [each.in_shell("print(staff_session())").strip() for each in sites.values()]
        for path in PAGES:
            times = [await _page_time(*pair, path) for pair in zip(sites.values(), cookies, strict=True)]
            print(f"| {path} | {times[0]:.0f} | {times[1]:.0f} |")
        for name, each in sites.items():
            print(f"\n{name}: {_restart(each)}; {_purge(each)}")


async def sweep() -> None:
    """Measure the CPU time of an idle site, with no games and with a million."""
    async with site() as empty, site() as full:
        _fill(full, 1_000_000, 0)
        before = empty.cpu(), full.cpu()
        await asyncio.sleep(60)
        for name, each, cpu in zip(("No games", "A million games"), (empty, full), before, strict=True):
            print(f"{name}: {(each.cpu() - cpu) / 60:.2%} of a core")


def _fill(each: Site, games: int, moves: int) -> None:
    each.server.stop()
    each.in_shell(f"fill({games}, {moves})")
    each.process = psutil.Process(each.server.start().process.pid)


async def _page_time(each: Site, session: str, path: str) -> float:
    times = []
    for _round in range(7):
        response = await each.http.get(path, headers={"Cookie": f"sessionid={session}"})
        times.append(1000 * response.raise_for_status().elapsed.total_seconds())
    return statistics.median(times)


def _restart(each: Site) -> str:
    asked = time.monotonic()
    each.server.stop()
    stopped = time.monotonic()
    each.server.start()
    return f"stopped in {stopped - asked:.1f} s, answering again after {time.monotonic() - stopped:.1f} s"


def _purge(each: Site) -> str:
    started, command = time.monotonic(), [PARLOUR, "purge_games", "--older-than", "0"]
    purge = subprocess.Popen(command, env=each.server.environment, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(purge.pid, 0)
    assert status == 0
    return f"purged in {time.monotonic() - started:.0f} s and {usage.ru_maxrss * 1024 / MB:.0f} MB"
