"""Runs the games' deadlines, the computer's moves and the registered jobs.

Every server process runs a scheduler. They share the work through the database, so each thing happens once.
"""

import time
from functools import partial

from django.utils import timezone

from lobby.core import threads
from lobby.core.tasks import BackgroundTasks
from lobby.play import downtime

from . import deadlines, registry
from .computer import EngineRunner

TICK = 0.25
EXPIRIES_PER_BATCH = 20
RETRY_FAILED_AFTER = 60


class Scheduler:
    def __init__(self) -> None:
        self._failed: dict[str, float] = {}
        self.engine_runner = EngineRunner()
        self._tasks = BackgroundTasks()

    def start(self) -> None:
        self._tasks.repeat("Applying deadlines", self.apply_deadlines, TICK)
        for job in registry.all_jobs():
            self._tasks.repeat(f"The job {job.name}", partial(registry.run_if_due, job), job.poll_interval)
        self.engine_runner.start()

    async def stop(self) -> None:
        await self._tasks.cancel()
        await self.engine_runner.stop()

    async def apply_deadlines(self) -> None:
        while await threads.run_deadlines(self._expire_batch) == EXPIRIES_PER_BATCH:
            pass

    def _expire_batch(self) -> int:
        # Read the time first, so that it cannot fall in an outage that has not been refunded yet.
        moment, clock = timezone.now(), time.monotonic()
        downtime.refund_pending()
        self._failed = {game_id: until for game_id, until in self._failed.items() if until > clock}
        done = deadlines.expire_batch(moment, EXPIRIES_PER_BATCH, skip=list(self._failed))
        self._failed |= {pk: clock + RETRY_FAILED_AFTER for pk, result in done.items() if result == "failed"}
        return len(done)
