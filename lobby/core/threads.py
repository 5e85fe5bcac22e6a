"""Thread pools that run the event loop's database work.

Channels would run all of it on one shared thread, where one slow query stalls every socket.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import DatabaseError, InterfaceError, close_old_connections, connection, reset_queries

from . import budgets

P = ParamSpec("P")
T = TypeVar("T")

_socket_pool = ThreadPoolExecutor(4, "parlour-db")
# SQLite has one writer at a time, and the others sleep and try again. A queue is fairer and quicker.
_sqlite_writer = ThreadPoolExecutor(1, "parlour-write")
# The scheduler has its own pools, so that it blocks no socket, and a long job delays no game's deadline.
_deadline_pool = ThreadPoolExecutor(2, "parlour-deadline")
_job_pool = ThreadPoolExecutor(3, "parlour-job")


async def run(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run_in(_socket_pool, lambda: work(*args, **kwargs))


async def run_write(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run_in(_sqlite_writer if _is_sqlite() else _socket_pool, lambda: work(*args, **kwargs))


async def run_deadlines(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run_in(_deadline_pool, lambda: work(*args, **kwargs))


async def run_job(work: Callable[[], T]) -> T:
    return await _run_in(_job_pool, work)


async def _run_in(pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    """Run the work in a pool, and charge its CPU time to whoever pays for the calling task."""
    payer = budgets.current.get()

    def run_for_payer() -> T:
        with budgets.paid_by(payer), budgets.measuring():
            return _run_and_release_connection(work)

    job: Callable[[], T] = run_for_payer if payer else partial(_run_and_release_connection, work)
    return await asyncio.wrap_future(pool.submit(job))


def _run_and_release_connection(work: Callable[[], T]) -> T:
    try:
        return work()
    except (DatabaseError, InterfaceError):
        connection.close()
        raise
    finally:
        if settings.DEBUG:
            reset_queries()
        # Opening SQLite costs more than a move does. Other databases have a pool, or CONN_MAX_AGE.
        if not _is_sqlite():
            close_old_connections()


@cache
def _is_sqlite() -> bool:
    return connection.vendor == "sqlite"
