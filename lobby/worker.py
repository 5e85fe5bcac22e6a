"""What runs in an engine process. Plain Python, so that one starts quickly and stays small."""

import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from random import Random, SystemRandom
from typing import Any


def start(lifeline: "Connection[None, None]") -> None:
    """Give way to the server, and exit when its end of the pipe closes, as it does even on `kill -9`."""
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    threading.Thread(target=follow, daemon=True).start()


def think(choose: Callable[[Any, Any, int, Random], str], options: Any, view: Any, seat: int) -> str:
    return choose(options, view, seat, SystemRandom())
