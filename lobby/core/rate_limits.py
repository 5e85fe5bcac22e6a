"""Rate limits, which guard people and storage. CPU time is guarded by `budgets.py`.

docs/limits.md lists them. With a Redis for their store, all processes share the counts.
"""

import logging
import time
from dataclasses import dataclass
from functools import cache

from limits import parse_many
from limits.errors import StorageError
from limits.storage import Storage, storage_from_string
from limits.strategies import MovingWindowRateLimiter

from lobby import conf

from . import refusals
from .addresses import network_of
from .memory_limiter import MemoryLimiter

logger = logging.getLogger(__name__)

IN_MEMORY = "memory://"
STORE_TIMEOUT = 0.5
RETRY_STORE_AFTER = 10
_store_down_until = 0.0
_parsed = cache(parse_many)


@dataclass(frozen=True)
class RateLimit:
    """How often one caller, and one network, may do a thing. A network's limit allows for a class of 40."""

    name: str
    caller: str = ""
    network: str = ""

    def hit(self, caller: str = "", address: str | None = None) -> None:
        """Count one use, or raise `rate_limited` if the limit is reached."""
        self._apply(caller, address, counts=True)

    def check(self, caller: str = "", address: str | None = None) -> None:
        """Raise `rate_limited` if the limit is reached, without using any of it."""
        self._apply(caller, address, counts=False)

    def _apply(self, caller: str, address: str | None, *, counts: bool) -> None:
        global _store_down_until
        settings = conf.settings()
        if not settings.RATE_LIMITS:
            return
        store = IN_MEMORY if time.monotonic() < _store_down_until else settings.RATE_LIMIT_STORE
        counter = limiter(store)
        is_allowed = counter.hit if counts else counter.test
        # The caller's own limit comes first, so that a flood uses up nothing of its neighbours'.
        scopes = [("caller", caller, self.caller), ("network", network_of(address), self.network)]
        try:
            for scope, who, limits in scopes:
                for limit in _parsed(limits) if who and limits else []:
                    if not is_allowed(limit, self.name, scope, who):
                        free_at = counter.get_window_stats(limit, self.name, scope, who).reset_time
                        raise refusals.rate_limited(free_at - time.time())
        except StorageError as error:
            logger.warning("The rate limits' store is unreachable, so this process counts alone: %r", error)
            _store_down_until = time.monotonic() + RETRY_STORE_AFTER
            self._apply(caller, address, counts=counts)


GUESTS = RateLimit("guests", network="100/minute; 1000/hour")
GAMES = RateLimit("games", "30/minute", "600/minute")
JOINS = RateLimit("joins", "30/minute", "600/minute")
CHALLENGES = RateLimit("challenges", "10/minute; 60/hour")
CHALLENGES_TO_ONE = RateLimit("challenges to one player", "5/10 minutes; 20/day")
CHALLENGES_FROM_NETWORK = RateLimit("challenges to one player from a network", "20/10 minutes; 100/day")
CHAT = RateLimit("chat", "12/20 seconds; 25/minute", "600/minute")
NAMES = RateLimit("names", "10/minute")
REPORTS = RateLimit("reports", "5/10 minutes", "100/hour")
SIGN_INS = RateLimit("sign-ins", "10/10 minutes", "200/10 minutes")
SIGN_UPS = RateLimit("sign-ups", network="200/10 minutes")
IMPORTS = RateLimit("imports", "30/minute; 300/day", "200/minute; 2000/day")


@cache
def limiter(store: str) -> MemoryLimiter | MovingWindowRateLimiter:
    if store == IN_MEMORY:
        return MemoryLimiter()
    # `limits` spells the address of a Unix socket differently from the Redis client.
    url = f"redis+{store}" if store.startswith("unix://") else store
    storage = storage_from_string(
        url, wrap_exceptions=True, socket_timeout=STORE_TIMEOUT, socket_connect_timeout=STORE_TIMEOUT
    )
    assert isinstance(storage, Storage)
    return MovingWindowRateLimiter(storage)
