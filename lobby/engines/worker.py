"""The code of an engine process. It imports no Django, so that a worker starts quickly and stays small."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from random import SystemRandom
from typing import Any

from lobby.rules import Refusal


def serve(pipe: "Connection[Any, Any]", niceness: int) -> None:
    """Run the jobs that come down the pipe.

    Each job is acknowledged once its modules are imported, and then answered with (True, its result) or
    (False, its `Refusal` or a traceback), and the CPU time that it took.
    """
    if hasattr(os, "nice"):
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            job, cpu_limit = pipe.recv()
            pipe.send(None)
            _limit_cpu(cpu_limit)
            started = time.thread_time()
            try:
                answer = True, job()
            except Refusal as refusal:
                answer = False, refusal
            except Exception:
                answer = False, traceback.format_exc()
            _limit_cpu(None)
            pipe.send((*answer, time.thread_time() - started))


def choose_move(choose: Callable[..., str], options: Any, view: Any, seat: int, seconds: float | None) -> str:
    return choose(options, view, seat, SystemRandom(), **({} if seconds is None else {"seconds": seconds}))


def _limit_cpu(seconds: float | None) -> None:
    """Have SIGPROF end the process after this CPU time, even in compiled code. Windows has no such timer."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds or 0)


def _exit_with_parent() -> None:
    """End this worker when the server ends, even in the middle of a job and even after `kill -9`."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
