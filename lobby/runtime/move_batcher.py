"""Group commit: the moves that arrive while one batch is being stored make up the next."""

import asyncio
import logging
from collections.abc import Sequence

from lobby.actions.move_batches import MoveRequest, play_batch
from lobby.core import broadcasts, budgets, threads
from lobby.core.broadcasts import Broadcast
from lobby.core.budgets import Payer
from lobby.core.refusals import OUTAGES
from lobby.core.tasks import BackgroundTasks
from lobby.play.snapshots import Snapshot

from .pubsub import PubSub
from .rooms import Rooms

logger = logging.getLogger(__name__)

LARGEST_BATCH = 100


class MoveBatcher:
    def __init__(self, tasks: BackgroundTasks, rooms: Rooms, pubsub: PubSub) -> None:
        self._tasks, self._rooms, self._pubsub = tasks, rooms, pubsub
        self._queue: list[tuple[MoveRequest, Payer | None, asyncio.Future[bool]]] = []
        self._is_running = False

    async def play(self, request: MoveRequest) -> bool:
        """Return True once the move is committed and sent to this process's viewers.

        Return False if nothing was stored. The caller should then use `actions.play`.
        """
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._queue.append((request, budgets.current.get(), stored))
        if not self._is_running:
            self._is_running = True
            with budgets.paid_by(None):
                self._tasks.start(self._run())
        if is_stored := await stored:
            budgets.note_move()
        return is_stored

    async def _run(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue[:LARGEST_BATCH], self._queue[LARGEST_BATCH:]
                requests, payers, futures = zip(*batch, strict=True)
                try:
                    results = await self._store(list(requests), payers)
                except OUTAGES as outage:
                    for stored in futures:
                        if not stored.done():
                            stored.set_exception(outage)
                    continue
                for stored, snapshot in zip(futures, results, strict=True):
                    if not stored.done():
                        stored.set_result(snapshot is not None)
        finally:
            self._is_running = False

    async def _store(
        self, requests: list[MoveRequest], payers: Sequence[Payer | None]
    ) -> list[Snapshot | None]:
        broadcast = Broadcast()

        def store() -> list[Snapshot | None]:
            with budgets.measuring(*payers), broadcasts.collecting(broadcast):
                return play_batch(requests)

        try:
            results = await threads.run_write(store)
        except OUTAGES:
            raise
        except Exception:
            # A signal's receiver may have raised. Each move is now retried alone, so that only one fails.
            logger.exception("A batch of moves was rolled back")
            results = [None] * len(requests)
        for snapshot, payer in zip(results, payers, strict=True):
            if snapshot:
                sending = self._rooms.publish(snapshot)
                await (budgets.measured(sending, payer) if payer else sending)
        self._pubsub.publish(broadcast)
        return results
