"""Running CPU-heavy work in an engine worker, charged to a visitor in the fair queue.

`run` works in any process: a server with or without the scheduler, a management command or a test.
"""

import logging
from collections.abc import Callable
from typing import TypeVar

from django.db import connections

from lobby.core import budgets, refusals
from lobby.core.addresses import network_of
from lobby.rules import Refusal, gettext_noop

from .pool import shared_pool
from .process import EngineError

logger = logging.getLogger(__name__)

T = TypeVar("T")

#: How many of one visitor's jobs may wait at once, which bounds the threads and memory that they can tie up.
MOST_WAITING = 40


def run(
    job: Callable[[], T],
    *,
    player_id: str | None = None,
    address: str | None = None,
    background: bool = False,
    needs_django: bool = False,
) -> T:
    """Wait for the result of a job, such as a `functools.partial` of a function at the top of a module.

    The job and its result are pickled. Its time is charged to the player or, without one, to the address's
    network. A `background` job, for which nobody is waiting on screen, runs after its owner's other jobs.
    With `needs_django`, the worker calls `django.setup()` first; a job should still make no queries.

    It raises the job's own `Refusal`, `rate_limited` if the owner has too many jobs waiting or has overdrawn
    their engine time, or `unavailable` if the job fails. Do not call it inside a transaction, which would
    stay open meanwhile.
    """
    pool, owner = shared_pool(), player_id or network_of(address)
    if owner and pool.waiting(owner) >= MOST_WAITING:
        raise refusals.rate_limited(refusals.RETRY_AFTER)
    with budgets.paid_by(budgets.current.get() or budgets.payer_for(player_id, address)):
        budgets.require_engine_time()
        budgets.end_turn()
        future = pool.submit(job, owner, background=background, needs_django=needs_django)
    # A waiting request must not keep a pooled connection from other players' moves.
    for connection in connections.all(initialized_only=True):
        if not connection.in_atomic_block:
            connection.close()
    try:
        return future.result()
    except EngineError as error:
        logger.warning("An engine job failed. %s", error)
        message = gettext_noop("The site could not work that out just now. Try again in a moment.")
        raise Refusal("unavailable", message) from error
