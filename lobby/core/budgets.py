"""Measures the CPU time of requests, frames and engine jobs, and charges it to a visitor and their network.

docs/limits.md describes the budgets. `runtime/admission.py` makes an overdrawn visitor wait.
"""

import asyncio
import logging
import threading
import time
import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from limits.storage import RedisStorage
from redis import RedisError

from lobby import conf

from . import rate_limits, refusals
from .addresses import network_of
from .ledger import Account, Ledger

logger = logging.getLogger(__name__)

T = TypeVar("T")

#: Work for which nobody is waiting on screen leaves this fraction of a budget for the rest.
SAVED_FOR_FOREGROUND = 0.5
#: Background work waits for at most this many seconds, so that it ends on a network that is always busy.
LONGEST_BACKGROUND_WAIT = 10

ledger = Ledger()


def is_enabled() -> bool:
    settings = conf.settings()
    return settings.RATE_LIMITS and settings.CPU_SHARE > 0


class Payer:
    """The accounts that pay for one request, socket or job. A network's anonymous visitors share one."""

    def __init__(self, player_id: str | None, address: str | None) -> None:
        share, network = conf.settings().CPU_SHARE, network_of(address)
        self.player_id, self.address = player_id, address
        visitor = f"player:{player_id}" if player_id else f"visitors:{network}"
        self.own = Account(visitor, share / 2, 20 if player_id else 35)
        # A network saves up enough for a class that arrives at once and starts a tournament.
        self.network = Account(f"network:{network}", share, 60)
        self.engines = [Account(f"engines:{visitor}", share * 0.7, 600)]
        if network:
            self.engines.append(Account(f"engines:network:{network}", share * 7, 1200))
        #: The seconds of the server process that have been charged so far.
        self.spent = 0.0
        #: Whether the work in hand was admitted on a reserve. Such work never overdraws the network.
        self.is_on_reserve = False
        #: Functions that each let the next work in one queue start. Any thread may call them.
        self.turn_endings: list[Callable[[], object]] = []
        self.has_moved = self.has_used_engine = self.is_exempt = False

    def reserve(self, purpose: str) -> Account:
        """Return a small account that pays for urgent work of one sort while the others are overdrawn."""
        return Account(f"reserve:{purpose}:{self.own.name}", self.own.rate / 5, 25)

    def charge(self, seconds: float) -> None:
        if not self.is_exempt:
            self.spent += seconds
            ledger.charge(self.own, seconds)
            ledger.charge(self.network, seconds, may_overdraw=not self.is_on_reserve)

    def charge_for_engine(self, seconds: float) -> None:
        for account in self.engines:
            ledger.charge(account, seconds)

    def delay(self) -> float:
        """Return the seconds until both the visitor and their network are in credit."""
        return max(ledger.delay(self.own), ledger.delay(self.network))

    def engine_delay(self) -> float:
        return max(map(ledger.delay, self.engines))


#: Who pays for the work in hand. It is None for the site's own work, and while budgets are off.
current: ContextVar[Payer | None] = ContextVar("payer", default=None)
_thread = threading.local()


def payer_for(player_id: str | None, address: str | None) -> Payer | None:
    """Return a new payer, or None while budgets are off."""
    return Payer(player_id, address) if is_enabled() else None


@contextmanager
def paid_by(payer: Payer | None) -> Iterator[None]:
    token = current.set(payer)
    try:
        yield
    finally:
        current.reset(token)


@contextmanager
def measuring(*payers: Payer | None) -> Iterator[None]:
    """Charge this thread's CPU time in equal parts to these payers, or to the current one.

    A block inside another charges nothing. Do not use it around an `await`: see `measured`.
    """
    payers = payers or (current.get(),)
    if getattr(_thread, "is_measuring", False) or not any(payers):
        yield
        return
    started, _thread.is_measuring = time.thread_time(), True
    try:
        yield
    finally:
        _thread.is_measuring = False
        each = (time.thread_time() - started) / len(payers)
        for payer in filter(None, payers):
            payer.charge(each)


@types.coroutine
def measured(work: Coroutine[Any, Any, T], payer: Payer) -> Generator[Any, Any, T]:
    """Await a coroutine, and charge the time that the event loop spends in it, but not in other tasks."""
    resume: Any = work.send
    value = None
    while True:
        started = time.thread_time()
        try:
            awaited = resume(value)
        except StopIteration as returned:
            return returned.value  # type: ignore[no-any-return]
        finally:
            payer.charge(time.thread_time() - started)
        try:
            resume, value = work.send, (yield awaited)
        except BaseException as error:
            resume, value = work.throw, error


def note_move() -> None:
    """Record that the work in hand stored a move, for which no reserve is charged."""
    if payer := current.get():
        payer.has_moved = True


def end_turn() -> None:
    """Let the current payer's next request start, since this one is about to wait."""
    if payer := current.get():
        while payer.turn_endings:
            payer.turn_endings.pop()()


def exempt_request() -> None:
    """Charge nothing more for this request. It is for hashing a password, which a rate limit guards."""
    if payer := current.get():
        payer.is_exempt = True


def require_engine_time() -> None:
    """Raise `rate_limited` if the current payer's engine time is overdrawn.

    Only a request's first call can raise, so that work of several jobs is never refused halfway.
    """
    if (payer := current.get()) and not payer.has_used_engine:
        if delay := payer.engine_delay():
            raise refusals.rate_limited(delay)
        payer.has_used_engine = True


async def wait_for_spare_time() -> None:
    """Pause background work while the current payer's budgets are low."""
    if payer := current.get():
        delays = [ledger.delay(account, SAVED_FOR_FOREGROUND) for account in (payer.own, *payer.engines)]
        await asyncio.sleep(min(max(payer.delay(), *delays), LONGEST_BACKGROUND_WAIT))


async def synchronize() -> None:
    """Share this process's charges with the others, if the rate limits are kept in Redis."""
    ledger.forget_full_accounts()
    if not len(ledger):
        return
    storage = getattr(rate_limits.limiter(conf.settings().RATE_LIMIT_STORE), "storage", None)
    if isinstance(storage, RedisStorage):
        try:
            await asyncio.to_thread(ledger.share, storage.get_connection())
        except RedisError as error:
            logger.warning("Redis is unreachable, so this process keeps its budgets alone: %r", error)
            await asyncio.sleep(rate_limits.RETRY_STORE_AFTER)
