"""A moving-window rate limiter in this process's memory.

The `limits` package's own memory store never drops a key, and walks through all of them after each hit.
"""

import threading
import time
from bisect import bisect_right
from collections import OrderedDict, defaultdict

from limits import RateLimitItem, WindowStats

#: The expired keys that one call drops, for each length of window. A call adds at most one key.
EVICTIONS_PER_CALL = 50


class MemoryLimiter:
    """A stand-in for `limits.strategies.MovingWindowRateLimiter`, with the methods that Parlour uses."""

    def __init__(self) -> None:
        #: For each length of window, the times of each key's hits. The key that has been unused longest is
        #: first.
        self._windows: dict[int, OrderedDict[str, list[float]]] = defaultdict(OrderedDict)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return sum(map(len, self._windows.values()))

    def hit(self, limit: RateLimitItem, *identifiers: str) -> bool:
        key = limit.key_for(*identifiers)
        with self._lock:
            hits = self._recent(limit, key)
            if len(hits) >= limit.amount:
                return False
            keys = self._windows[limit.get_expiry()]
            keys[key] = [*hits, time.monotonic()]
            keys.move_to_end(key)
            return True

    def test(self, limit: RateLimitItem, *identifiers: str) -> bool:
        return self.get_window_stats(limit, *identifiers).remaining > 0

    def get_window_stats(self, limit: RateLimitItem, *identifiers: str) -> WindowStats:
        with self._lock:
            hits = self._recent(limit, limit.key_for(*identifiers))
        wait = hits[0] + limit.get_expiry() - time.monotonic() if hits else 0
        return WindowStats(time.time() + wait, limit.amount - len(hits))

    def _recent(self, limit: RateLimitItem, key: str) -> list[float]:
        now = time.monotonic()
        self._evict(now)
        hits = self._windows[limit.get_expiry()].get(key, [])
        return hits[bisect_right(hits, now - limit.get_expiry()) :]

    def _evict(self, now: float) -> None:
        for seconds, keys in self._windows.items():
            for _eviction in range(EVICTIONS_PER_CALL):
                if not keys or next(iter(keys.values()))[-1] > now - seconds:
                    break
                keys.popitem(last=False)
