"""Timestamps requests, so that a move is timed by when it arrived and not by when it was stored.

Times here are `time.monotonic()`, which a step of the system clock does not change.
"""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from . import load

TICK = 0.1
#: A longer time between two ticks means that the event loop was not reading the network.
STALL = 0.4
#: After a stall, the ticks that it may take to read what was waiting in the network's buffers.
CATCH_UP_TICKS = 3

#: The arrival of the request that is being handled. None outside a request.
current: ContextVar[float | None] = ContextVar("arrival", default=None)


@contextmanager
def handling(arrived: float | None) -> Iterator[None]:
    token = current.set(arrived)
    try:
        yield
    finally:
        current.reset(token)


def waited() -> float:
    """Return the seconds since the request that is being handled arrived."""
    arrived = current.get()
    return 0.0 if arrived is None else time.monotonic() - arrived


class Arrivals:
    """Timestamps the requests of one event loop, and knows which of them are still unanswered."""

    def __init__(self) -> None:
        self._last_tick = self._stall_began = time.monotonic()
        self._catching_up, self._lag = 0, 0.0
        self._unanswered: dict[object, float] = {}

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            self.tick()

    def tick(self) -> None:
        now = time.monotonic()
        self._catching_up = max(0, self._catching_up - 1)
        if now - self._last_tick > STALL and not self._catching_up:
            self._stall_began, self._catching_up = self._last_tick, CATCH_UP_TICKS
        self._lag, self._last_tick = max(0.0, now - self._last_tick - TICK), now

    def earliest(self) -> float:
        """Return when data that is read now may first have arrived, which is now except after a stall."""
        now, last_tick = time.monotonic(), self._last_tick
        if self._catching_up:
            return self._stall_began
        return last_tick if now - last_tick > STALL else now

    def begin(self, request: object) -> float:
        """Timestamp a request. Until `end`, no clock that runs out after that moment ends a game."""
        return self._unanswered.setdefault(request, self.earliest())

    def end(self, request: object) -> None:
        if (arrived := self._unanswered.pop(request, None)) is not None:
            # A busy loop also reads the network late.
            load.record_wait(time.monotonic() - arrived + self._lag)

    def backlog(self) -> float:
        """Return the age in seconds of the oldest request that may be unanswered. Any thread may call it."""
        return time.monotonic() - min([self.earliest(), *self._unanswered.values()])


#: The arrivals of the event loop, while this process is a server.
running: Arrivals | None = None
