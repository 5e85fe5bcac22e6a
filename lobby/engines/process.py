"""The server's handle on one engine process."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import django

from lobby import conf
from lobby.rules import Refusal

from . import worker

T = TypeVar("T")

#: The CPU seconds that one job may use. Workers have a low priority, so elapsed time would say little.
CPU_LIMIT = 20
#: The elapsed seconds after which a job that uses no CPU is taken to hang.
HANG_LIMIT = 180
#: The elapsed seconds allowed for starting a process and importing a job's modules.
START_LIMIT = 600


class EngineError(Exception):
    """An engine job raised an exception, or its worker died or ran out of time."""


class WorkerProcess:
    """An engine process that starts on demand, and again if it dies. Only one thread may call `run`."""

    def __init__(self) -> None:
        #: How long the latest job ran, without the start of its process.
        self.job_seconds = 0.0
        #: The CPU time of the latest job, or an upper bound on it if the job lost its worker.
        self.cpu_seconds = 0.0
        self._process: Any = None
        self._niceness = conf.settings().ENGINE_NICENESS
        self._has_django = False
        self._closed = False
        self._lock = threading.Lock()

    def run(self, job: Callable[[], T], *, needs_django: bool = False, limited: bool = True) -> T:
        """Run a job in the process and return its result. Raise the job's own `Refusal`, or `EngineError`."""
        self.job_seconds = self.cpu_seconds = 0.0
        try:
            self._ensure_started()
            if needs_django and not self._has_django:
                self._call(django.setup, None, START_LIMIT)
                self._has_django = True
            return self._call(job, CPU_LIMIT, HANG_LIMIT) if limited else self._call(job, None, None)
        except (EOFError, OSError) as error:
            self._kill()
            raise EngineError(f"A worker was lost: {error!r}") from None

    def close(self) -> None:
        """End the process for good, even in the middle of a job. Any thread may call this method."""
        self._closed = True
        self._kill()

    def _call(self, job: Callable[[], T], cpu_limit: float | None, time_limit: float | None) -> T:
        self._pipe.send((job, cpu_limit))
        self._receive(START_LIMIT)
        started = time.monotonic()
        try:
            succeeded, result, cpu_seconds = self._receive(time_limit)
        finally:
            self.job_seconds = time.monotonic() - started
            self.cpu_seconds = min(self.job_seconds, CPU_LIMIT)
        self.cpu_seconds = cpu_seconds
        if not succeeded:
            raise result if isinstance(result, Refusal) else EngineError(result)
        return result  # type: ignore[no-any-return]

    def _receive(self, seconds: float | None) -> Any:
        if not self._pipe.poll(seconds):
            raise TimeoutError(f"no answer in {seconds} s")
        return self._pipe.recv()

    def _ensure_started(self) -> None:
        with self._lock:
            if self._closed:
                raise EngineError("The worker has been stopped.")
            if self._process and self._process.is_alive():
                return
            # A forked copy of the server would hold its sockets and database connections, so spawn instead.
            context = multiprocessing.get_context("spawn")
            self._pipe, child_end = context.Pipe()
            process = context.Process(target=worker.serve, args=(child_end, self._niceness), daemon=True)
            process.start()
            self._process, self._has_django = process, False
            child_end.close()

    def _kill(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
                self._process = None
