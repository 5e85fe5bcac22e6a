"""Load shedding: a process whose moves are queueing refuses to start more games."""

import time
from collections import deque
from statistics import median

from . import refusals

#: The process is past its capacity when this many moves, all within WINDOW seconds, had a median wait of
#: over LONGEST_WAIT seconds. One stall does not count, since the moves after it are quick again.
SAMPLE = 200
WINDOW = 3
LONGEST_WAIT = 0.25

#: When each of the latest moves was answered, and how long it had waited.
_recent: deque[tuple[float, float]] = deque(maxlen=SAMPLE)


def record_wait(seconds: float) -> None:
    _recent.append((time.monotonic(), seconds))


def require_capacity() -> None:
    """Raise `unavailable` if this process is past its capacity. Call it before work that can wait."""
    recent = _recent.copy()
    is_busy = len(recent) == SAMPLE and recent[0][0] > time.monotonic() - WINDOW
    if is_busy and median(wait for _answered, wait in recent) > LONGEST_WAIT:
        raise refusals.overloaded()
