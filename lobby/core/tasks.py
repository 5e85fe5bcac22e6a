"""Background tasks that log their errors and keep running."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .refusals import OUTAGES

logger = logging.getLogger(__name__)


@contextmanager
def log_errors(job: str) -> Iterator[None]:
    """Log and suppress an exception, for work that is retried anyway."""
    try:
        yield
    except OUTAGES as outage:
        logger.warning("%s is waiting for the database: %s", job, outage)
    except Exception:
        logger.exception("%s failed", job)


class BackgroundTasks:
    """Keeps running tasks alive, since the event loop itself holds them only weakly."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    def repeat(
        self, job: str, work: Callable[[], Awaitable[object]], every: float, wake: asyncio.Event | None = None
    ) -> None:
        """Start a task that repeats `work` for ever, `every` seconds apart, or sooner when `wake` is set."""
        self.start(_repeat(job, work, every, wake or asyncio.Event()))

    async def cancel(self) -> None:
        """Cancel every task, repeatedly, since one can lose a cancellation that meets its own timeout."""
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)


async def _repeat(job: str, work: Callable[[], Awaitable[object]], every: float, wake: asyncio.Event) -> None:
    while True:
        wake.clear()
        with log_errors(job):
            await work()
        with suppress(TimeoutError):
            async with asyncio.timeout(every):
                await wake.wait()
