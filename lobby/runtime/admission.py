"""Makes the requests and frames of an overdrawn visitor wait, on the event loop, where that costs nothing.

Work is charged after it has run, so it is also admitted in order: otherwise a hundred requests could start
on the credit for one. Each visitor has a queue, and the heads of those take turns in their network's queue.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from weakref import WeakValueDictionary

from lobby.core import budgets, refusals
from lobby.core.budgets import Payer
from lobby.core.ledger import Account

#: Work that has queued for this many seconds is refused with `rate_limited`.
LONGEST_WAIT = 20
#: The next in a visitor's queue starts when the work before it ends or waits for an engine, and at the latest
#: after this many seconds. So a visitor has one thread at a time to compete with other players' moves.
VISITORS_TURN = 1
#: The longest turn in a network's or a reserve's queue, in seconds. With a turn shorter than a request, a
#: class's requests would pile up in threads, and all of those would compete with other players' moves.
SHARED_TURN = 0.25


class Admission:
    def __init__(self) -> None:
        #: An account has a queue only while some work is waiting in it or having its turn.
        self._queues: WeakValueDictionary[Account, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def admit(
        self, payer: Payer, urgent_purpose: Callable[[], Awaitable[str | None]]
    ) -> AsyncIterator[None]:
        """Wait until the payer may have more work done, or raise `rate_limited`.

        `urgent_purpose` is called only if the work might have to wait. If it names a purpose, the work joins
        the queue of that reserve instead, and the reserve pays while the payer is overdrawn.
        """
        ledger = budgets.ledger
        might_wait = payer.delay() or payer.own in self._queues or payer.network in self._queues
        reserve = payer.reserve(purpose) if might_wait and (purpose := await urgent_purpose()) else None
        delays: dict[Account, Callable[[], float]] = (
            {reserve: lambda: min(payer.delay(), ledger.delay(reserve))}
            if reserve
            else {it: partial(ledger.delay, it) for it in (payer.own, payer.network)}
        )
        async with AsyncExitStack() as turns:
            try:
                async with asyncio.timeout(LONGEST_WAIT):
                    ends = {it: await turns.enter_async_context(self._turn(it, delays[it])) for it in delays}
            except TimeoutError:
                raise refusals.rate_limited(payer.delay()) from None
            loop = asyncio.get_running_loop()
            for account, end in ends.items():
                seconds = VISITORS_TURN if account == payer.own else SHARED_TURN
                turns.callback(loop.call_later(seconds, end).cancel)
            payer.turn_endings = [partial(loop.call_soon_threadsafe, end) for end in ends.values()]
            payer.is_on_reserve, payer.has_moved, before = bool(reserve and payer.delay()), False, payer.spent
            try:
                yield
            finally:
                # Legal moves are bounded by the game's length, so a fast player never waits for the reserve.
                if reserve and payer.is_on_reserve and not payer.has_moved:
                    ledger.charge(reserve, payer.spent - before)

    @asynccontextmanager
    async def _turn(self, account: Account, delay: Callable[[], float]) -> AsyncIterator[Callable[[], None]]:
        """Wait to be first in an account's queue, and for credit. Yield a function that ends the turn."""
        held = [self._queues.setdefault(account, asyncio.Lock())]

        def end() -> None:
            if held:
                held.pop().release()

        await held[0].acquire()
        try:
            while seconds := delay():
                await asyncio.sleep(seconds)
            yield end
        finally:
            end()
