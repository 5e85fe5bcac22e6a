"""One process's live parts."""

import asyncio
from contextlib import suppress
from contextvars import Context
from functools import partial

from .. import notices, presence
from ..notices import Notice
from .door import Door
from .feed import Feed
from .hub import Hub
from .loops import Tasks, repeat, surviving
from .post import Post
from .roll import Roll
from .scheduler import Scheduler

#: The longest that a change can go unshown when its notice is lost.
REPAIR_EVERY = 2
STOP_WITHIN = 1


class Runtime:
    """Make one on the event loop that it is to run on."""

    def __init__(self, *, scheduler: bool) -> None:
        self.loop = asyncio.get_running_loop()
        self.tasks = Tasks()
        self.post = Post(self._hear)
        self.hub = Hub(self.tasks)
        self.feed = Feed()
        self.roll = Roll()
        self.door = Door()
        self.scheduler: Scheduler | None = None
        notices.courier = self._carry
        # A context of its own, so that nothing is inherited from a request that happened to come first.
        Context().run(self._start, scheduler)

    async def ready(self) -> None:
        """Wait until no clock would be shown with the downtime charged to it."""
        if self.scheduler:
            await self.scheduler.ready.wait()

    async def stop(self) -> None:
        notices.courier = None
        await self.tasks.cancel()
        if self.scheduler:
            await self.scheduler.stop()
        # If the database is too slow for this, the process's lease runs out instead.
        with surviving("Signing off"), suppress(TimeoutError):
            await asyncio.wait_for(self.roll.retire(), STOP_WITHIN)

    def _start(self, scheduler: bool) -> None:
        renew = partial(self.roll.store, renew=True)
        self.tasks.start(repeat("Listening for notices", self.post.listen, REPAIR_EVERY))
        self.tasks.start(repeat("Sending notices", self.post.send, REPAIR_EVERY))
        self.tasks.start(repeat("Looking for changes", self.hub.repair, REPAIR_EVERY))
        self.tasks.start(repeat("Looking for sanctions", self.door.check, REPAIR_EVERY, self.door.changed))
        self.tasks.start(repeat("Updating the lobby", self.feed.send, REPAIR_EVERY, self.feed.changed))
        self.tasks.start(repeat("Recording presence", renew, presence.LEASE.total_seconds() / 3))
        if scheduler:
            self.scheduler = Scheduler()
            self.scheduler.start()

    def _carry(self, notice: Notice) -> None:
        # A loop that a test has closed has nobody left to tell.
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self.post.add, notice, context=Context())

    def _hear(self, notice: Notice) -> None:
        for game_id, version in notice.games.items():
            self.hub.refresh(game_id, version)
        if notice.lists:
            self.feed.changed.set()
        if notice.moderation:
            self.door.changed.set()
        if notice.leavers:
            self.tasks.start(self.door.show_out(notice.leavers))
        if notice.computer and self.scheduler:
            self.scheduler.thinker.expect_work()
