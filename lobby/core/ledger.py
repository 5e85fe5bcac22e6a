"""How much CPU time each account has used, as token buckets that processes can share through Redis.

An account is stored as the time at which its bucket will be full again. Charges and checks use only this
process's memory. `share` later adds the charges to Redis, and learns what other processes have charged.
"""

import threading
import time
from typing import Any, NamedTuple

#: An overdrawn account is in credit again after at most this many seconds.
LONGEST_DEBT = 60
#: An account's charges go to Redis when they add up to this many seconds of CPU.
SHARE_FROM = 0.02

_ADD_IN_REDIS = """
local owed = math.max(redis.call('PTTL', KEYS[1]), 0) + tonumber(ARGV[1])
owed = math.min(owed, tonumber(ARGV[2]))
redis.call('SET', KEYS[1], '', 'PX', owed)
return owed
"""


class Account(NamedTuple):
    name: str
    #: The seconds of CPU that the account earns each second.
    rate: float
    #: How many seconds' earnings the account can save up.
    window: float


class Ledger:
    """The balances of the accounts that this process has charged. Any thread may use a ledger."""

    def __init__(self) -> None:
        self._full_at: dict[Account, float] = {}
        self._unshared: dict[Account, float] = {}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._full_at)

    def charge(self, account: Account, seconds: float, *, may_overdraw: bool = True) -> None:
        now = time.monotonic()
        limit = now + account.window + (LONGEST_DEBT if may_overdraw else 0)
        with self._lock:
            before = max(now, self._full_at.get(account, now))
            after = self._full_at[account] = max(before, min(limit, before + seconds / account.rate))
            self._unshared[account] = self._unshared.get(account, 0) + (after - before) * account.rate

    def delay(self, account: Account, saved: float = 0) -> float:
        """Return the seconds until the account is in credit, with the fraction `saved` of a full bucket."""
        return max(0, self._full_at.get(account, 0) - time.monotonic() - account.window * (1 - saved))

    def share(self, redis: Any) -> None:
        """Add this process's charges to the totals in Redis, and adopt those totals."""
        for account, seconds in self._unshared.copy().items():
            if seconds >= SHARE_FROM:
                added, most = (1000 * it for it in (seconds / account.rate, account.window + LONGEST_DEBT))
                owed = redis.eval(_ADD_IN_REDIS, 1, f"parlour:cpu:{account.name}", int(added) + 1, int(most))
                with self._lock:
                    since = self._unshared[account] = self._unshared[account] - seconds
                    shared = time.monotonic() + owed / 1000 + since / account.rate
                    self._full_at[account] = max(shared, self._full_at[account])

    def forget_full_accounts(self) -> None:
        """Drop the accounts that are as good as new. Do not call it during `share`."""
        now = time.monotonic()
        with self._lock:
            for account in [it for it, full_at in self._full_at.items() if full_at < now - it.window]:
                del self._full_at[account], self._unshared[account]
