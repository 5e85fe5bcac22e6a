"""The processes in which the computer thinks, so that it never holds up a player."""

import asyncio
import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

from .. import worker
from ..games import Chooser

#: One core is left to the server.
WORKERS = max(1, min(4, (os.cpu_count() or 1) - 1))


class Engines:
    """A worker starts when it is first needed."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def choose(self, chooser: Chooser, options: Any, view: Any, seat: int) -> str:
        pool = self._pool or self._start()
        try:
            return await asyncio.wrap_future(pool.submit(worker.think, chooser, options, view, seat))
        except BrokenExecutor:
            if self._pool is pool:
                self.stop()
            raise

    def stop(self) -> None:
        """End the workers now, even in the middle of a thought."""
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._lifeline.close()
            self._pool = None

    def _start(self) -> ProcessPoolExecutor:
        # Not fork: a copy of the server would hold its sockets and database connections.
        context = multiprocessing.get_context("spawn")
        their_end, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(WORKERS, context, worker.start, (their_end,))
        return self._pool
