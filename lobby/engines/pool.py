"""A process's engine workers, fed from one fair queue. Any thread or event loop may submit to it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from lobby import conf
from lobby.core import budgets, metrics

from .fair_queue import FairQueue
from .process import WorkerProcess

T = TypeVar("T")


@dataclass(frozen=True)
class _Job:
    call: Callable[[], Any]
    needs_django: bool
    future: Future[Any]
    payer: budgets.Payer | None


class EnginePool:
    """A pool that starts a worker only when the others are busy. Each busy worker has a thread to feed it."""

    def __init__(self, workers: int) -> None:
        self._workers = [WorkerProcess() for _number in range(workers)]
        self._idle = list(self._workers)
        self._queue: FairQueue[_Job] = FairQueue()
        self._lock = threading.Lock()

    def submit(
        self, job: Callable[[], T], owner: str, *, background: bool = False, needs_django: bool = False
    ) -> Future[T]:
        """Queue a picklable job for the current payer. The future may raise `Refusal` or `EngineError`."""
        future: Future[T] = Future()
        with self._lock:
            self._queue.put(
                _Job(job, needs_django, future, budgets.current.get()), owner, background=background
            )
            metrics.engine_queue.set(len(self._queue))
            if self._idle:
                # The thread is a daemon, so that a command can exit in the middle of a job.
                threading.Thread(
                    target=self._drain, args=[self._idle.pop()], name="parlour-engine", daemon=True
                ).start()
        return future

    def waiting(self, owner: str) -> int:
        with self._lock:
            return self._queue.waiting(owner)

    def close(self) -> None:
        """End the workers now. Running and waiting jobs fail with `EngineError`."""
        for worker in self._workers:
            worker.close()

    def _drain(self, worker: WorkerProcess) -> None:
        while True:
            with self._lock:
                if not self._queue:
                    self._idle.append(worker)
                    return
                entry = self._queue.take()
                metrics.engine_queue.set(len(self._queue))
            seconds = _run(entry.item, worker)
            with self._lock:
                self._queue.done(entry, seconds)


def _run(job: _Job, worker: WorkerProcess) -> float:
    """Resolve the job's future, and return the seconds to charge for it."""
    if not job.future.set_running_or_notify_cancel():
        return 0.0
    try:
        resolve = partial(job.future.set_result, worker.run(job.call, needs_django=job.needs_django))
    except Exception as error:
        resolve = partial(job.future.set_exception, error)
    # The payer is charged first, so that a caller who waits for the result then sees the new balance.
    if job.payer:
        job.payer.charge_for_engine(worker.cpu_seconds)
    resolve()
    return worker.job_seconds


_shared: EnginePool | None = None
_shared_lock = threading.Lock()


def shared_pool() -> EnginePool:
    """Return this process's pool, which exists whether or not the process runs a scheduler."""
    global _shared
    with _shared_lock:
        _shared = _shared or EnginePool(conf.settings().ENGINE_WORKERS)
        return _shared


def close_shared_pool() -> None:
    """End the workers of this process's pool. The next job starts a new pool."""
    global _shared
    with _shared_lock:
        if _shared:
            _shared.close()
        _shared = None
