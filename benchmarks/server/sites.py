"""Servers to measure, and the measurement of one period of play."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
import psutil

from tests.support.needs import ROOT
from tests.support.servers import PARLOUR, Server

from .clients import TIMEOUT, ClientStats, GameClients, gather_limited
from .scripts import Script

RELAY = [sys.executable, "-m", "daphne", "-v", "0", "-p", "{port}", "benchmarks.server.relay:application"]
MB = 1024 * 1024


@dataclass(frozen=True)
class Measurement:
    """The figures from one period of play. Its times are in milliseconds."""

    cpu: float
    per_second: float
    p50: float
    p99: float
    bytes_a_viewer: float

    @classmethod
    def median(cls, rounds: Sequence["Measurement"]) -> "Measurement":
        return cls(*map(statistics.median, zip(*(vars(each).values() for each in rounds), strict=True)))


class Site:
    def __init__(self, server: Server, http: httpx.AsyncClient) -> None:
        self.server, self.http, self.process = server, http, psutil.Process(server.process.pid)

    def cpu(self) -> float:
        """Return the CPU seconds that the server's process has used, without its workers."""
        return sum(self.process.cpu_times()[:2])

    def workers_cpu(self) -> float:
        return sum(sum(child.cpu_times()[:2]) for child in self.process.children())

    def in_shell(self, code: str) -> str:
        """Run code in `parlour shell` with the functions of filling.py, and return what it prints."""
        command = [PARLOUR, "shell", "-v", "0", "-c", f"from benchmarks.server.filling import *; {code}"]
        return subprocess.check_output(command, env=self.server.environment, text=True)

    def megabytes(self) -> float:
        return self.process.memory_info().rss / MB

    async def open_games(
        self, client_class: type[GameClients], scripts: Sequence[Script], moves: int = 0
    ) -> list[GameClients]:
        """Open games, and make each one's first moves at once, since a game that nobody begins is aborted."""

        async def begin(script: Script) -> GameClients:
            game = await client_class(self.http, script).open()
            await game.play(moves)
            return game

        clients = await gather_limited(partial(begin, script) for script in scripts)
        await asyncio.sleep(0.5)
        return clients

    @asynccontextmanager
    async def clients(
        self, client_class: type[GameClients], scripts: Sequence[Script], moves: int = 0
    ) -> AsyncIterator[list[GameClients]]:
        clients = await self.open_games(client_class, scripts, moves)
        yield clients
        await gather_limited(game.close for game in clients)

    async def measure(
        self, clients: Sequence[GameClients], play: Callable[[GameClients], Awaitable[None]]
    ) -> Measurement:
        stats = ClientStats()
        for game in clients:
            game.stats = stats
        cpu, started = self.cpu(), time.perf_counter()
        await asyncio.gather(*map(play, clients))
        cpu, took, moves = self.cpu() - cpu, time.perf_counter() - started, len(stats.waits)
        percentiles = statistics.quantiles([1000 * wait for wait in stats.waits], n=100, method="inclusive")
        return Measurement(
            1000 * cpu / moves, moves / took, percentiles[49], percentiles[98], stats.received / moves / 2
        )

    async def whole_games(self, client_class: type[GameClients], scripts: Sequence[Script]) -> Measurement:
        async with self.clients(client_class, scripts) as clients:
            return await self.measure(clients, client_class.play)


@asynccontextmanager
async def site(command: list[str] | None = None, **settings: object) -> AsyncIterator[Site]:
    """Run `parlour serve`, or another server, in a process of its own."""
    settings = {"PYTHONPATH": ROOT, "PARLOUR_MAX_GAMES_PER_PLAYER": 100, **settings}
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), command=command, is_benchmark=True, **settings).start()
        try:
            async with httpx.AsyncClient(base_url=server.url, timeout=TIMEOUT, trust_env=False) as http:
                yield Site(server, http)
        finally:
            server.stop()
            if "Traceback" in server.log:
                print(server.log, file=sys.stderr)
