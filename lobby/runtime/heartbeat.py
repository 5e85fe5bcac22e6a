"""The thread that tells the database that this process is alive.

The heartbeat is not a task of the event loop, so it goes on while the loop is merely busy. That is why a
visitor cannot stop the clocks by loading the site: only a frozen process or database makes a gap in it.
"""

import asyncio
import threading
import time
from contextlib import suppress
from itertools import count

from django.db import DatabaseError, InterfaceError, connection, reset_queries

from lobby.core.arrivals import Arrivals
from lobby.core.tasks import log_errors
from lobby.play import downtime, processes

from .pubsub import PubSub

#: The number of beats between two checks of the other processes.
CHECK_OTHERS_EVERY = 2


class HeartbeatThread(threading.Thread):
    def __init__(self, arrivals: Arrivals, pubsub: PubSub, *, is_scheduler: bool) -> None:
        super().__init__(name="parlour-heartbeat", daemon=True)
        self.process_id = pubsub.process_id
        #: Set once the downtime before this start has been refunded, or the attempt has failed.
        self.ready = asyncio.Event()
        #: The number of leases begun. Each new lease means that the rows of the last one were deleted.
        self.leases = 0
        self.has_peers = False
        self._arrivals, self._pubsub, self._is_scheduler = arrivals, pubsub, is_scheduler
        self._loop = asyncio.get_running_loop()
        self._stopping, self._last_beat = threading.Event(), time.monotonic()

    def run(self) -> None:
        for number in count():
            with log_errors("The heartbeat"):
                self._beat(check_others=number % CHECK_OTHERS_EVERY == 0)
            if number == 0:
                with suppress(RuntimeError):
                    self._loop.call_soon_threadsafe(self.ready.set)
            if self._stopping.wait(downtime.BEAT_EVERY) or self._loop.is_closed():
                break
        with log_errors("Retiring this process"):
            processes.retire(self.process_id)
        connection.close()

    async def stop(self, timeout: float) -> None:
        """Stop beating, and retire the process. If that takes longer than `timeout`, its lease expires."""
        self._stopping.set()
        await asyncio.to_thread(self.join, timeout)

    def _beat(self, *, check_others: bool) -> None:
        # The thread keeps its connection, so that a busy pool does not look like an outage.
        try:
            if self._is_scheduler:
                downtime.beat()
            if self.has_peers and time.monotonic() - self._last_beat > downtime.LONGEST_GAP.total_seconds():
                processes.refund_own_stall(self.process_id)
            self._last_beat = time.monotonic()
            if not processes.renew(self.process_id, self._arrivals.backlog(), self._pubsub.channel):
                self.leases += 1
            if check_others:
                self.has_peers = processes.check_others(self.process_id, self._pubsub.forget)
        except (DatabaseError, InterfaceError):
            connection.close()
            raise
        finally:
            reset_queries()
