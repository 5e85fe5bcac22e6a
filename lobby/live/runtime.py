"""One process's live parts, and its one subscription to the channel layer."""

import asyncio
import logging
from contextlib import suppress
from contextvars import Context
from functools import partial

from channels.layers import get_channel_layer

from .. import notices, presence
from .feed import Feed
from .hub import Hub
from .loops import Tasks, repeat, surviving
from .roll import Roll
from .scheduler import Scheduler

logger = logging.getLogger(__name__)

#: The longest that a change can go unshown when its notice is lost.
REPAIR_EVERY = 2
#: Membership of a group lapses, and Redis forgets it in a restart.
RESUBSCRIBE_EVERY = 10
STOP_WITHIN = 1


class Runtime:
    """Make one on the event loop that it is to run on."""

    def __init__(self, *, scheduler: bool) -> None:
        self.loop = notices.loop = asyncio.get_running_loop()
        self.tasks = Tasks()
        self.hub = Hub(self.tasks)
        self.feed = Feed()
        self.roll = Roll()
        self.scheduler = Scheduler() if scheduler else None
        # A context of its own, so that nothing is inherited from a request that happened to come first.
        Context().run(self._start)

    async def ready(self) -> None:
        """Wait until no clock would be shown with the downtime charged to it."""
        if self.scheduler:
            await self.scheduler.ready.wait()

    async def stop(self) -> None:
        await self.tasks.cancel()
        if self.scheduler:
            await self.scheduler.stop()
        # If the database is too slow for this, the process's lease runs out instead.
        with surviving("Signing off"), suppress(TimeoutError):
            await asyncio.wait_for(self.roll.retire(), STOP_WITHIN)
        notices.loop = None

    def _start(self) -> None:
        renew = partial(self.roll.store, renew=True)
        self.tasks.start(repeat("Listening for notices", self._listen, REPAIR_EVERY))
        self.tasks.start(repeat("Looking for changes", self.hub.repair, REPAIR_EVERY))
        self.tasks.start(repeat("Updating the lobby", self.feed.send, REPAIR_EVERY, self.feed.changed))
        self.tasks.start(repeat("Recording presence", renew, presence.LEASE.total_seconds() / 3))
        if self.scheduler:
            self.scheduler.start()

    async def _listen(self) -> None:
        layer = get_channel_layer()
        if layer is None:
            return
        channel = await layer.new_channel()

        async def stay_subscribed() -> None:
            while True:
                await layer.group_add(notices.GROUP, channel)
                await asyncio.sleep(RESUBSCRIBE_EVERY)

        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(stay_subscribed())
                while True:
                    notice = await layer.receive(channel)
                    self._hear(notice["ids"], lists=notice["lists"], computer=notice["computer"])
        except* Exception as failure:
            logger.warning("The channel layer is away, so pages update late: %r", failure.exceptions[0])

    def _hear(self, game_ids: list[str], *, lists: bool, computer: bool) -> None:
        for game_id in game_ids:
            self.hub.refresh(game_id)
        if lists:
            self.feed.changed.set()
        if computer and self.scheduler:
            self.scheduler.expect_computer_move()
