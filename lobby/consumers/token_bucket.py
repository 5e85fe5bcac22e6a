"""Rate-limits the frames of one socket in memory, so that a flood never reaches the database."""

import time

from lobby import conf

BURST = 100
PER_SECOND = 10
#: The socket is closed after this many refused frames.
MAX_REFUSED = 1000


class TokenBucket:
    def __init__(self) -> None:
        self._tokens, self._updated, self._refused = float(BURST), time.monotonic(), 0
        #: The seconds until a frame is allowed again, which is 0 if the last frame was allowed.
        self.retry_after = 0.0

    @property
    def is_flooding(self) -> bool:
        return self._refused > MAX_REFUSED

    def consume(self) -> None:
        if not conf.settings().RATE_LIMITS:
            return
        now = time.monotonic()
        self._tokens, self._updated = min(BURST, self._tokens + (now - self._updated) * PER_SECOND), now
        if self._tokens == BURST:
            self._refused = 0
        if self._tokens >= 1:
            self._tokens, self.retry_after = self._tokens - 1, 0.0
        else:
            self._refused, self.retry_after = self._refused + 1, (1 - self._tokens) / PER_SECOND

    def refund(self) -> None:
        """Give back the token of an accepted move, since a game's length already bounds its moves."""
        self._tokens += 1
