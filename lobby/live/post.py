"""This process's one subscription to the channel layer, and the notices that it sends there."""

import asyncio
import logging
from collections.abc import Callable

from channels.layers import get_channel_layer

from .. import notices
from ..models import new_id
from ..notices import Notice

logger = logging.getLogger(__name__)

#: Membership of a group lapses, and Redis forgets it in a restart.
RESUBSCRIBE_EVERY = 10
#: On a busy site, the notices of this long go out as one.
SHORTEST_GAP = 0.02


class Post:
    def __init__(self, hear: Callable[[Notice], None]) -> None:
        self._hear = hear
        self._id = new_id()
        self._outgoing = Notice()
        self._has_outgoing = asyncio.Event()

    def add(self, notice: Notice) -> None:
        """This process hears it at once, even while the layer is away. The others hear it soon."""
        self._hear(notice)
        self._outgoing.add(notice)
        self._has_outgoing.set()

    async def send(self) -> None:
        while await self._has_outgoing.wait():
            self._has_outgoing.clear()
            notice, self._outgoing = self._outgoing, Notice()
            await notices.send(notice, self._id)
            await asyncio.sleep(SHORTEST_GAP)

    async def listen(self) -> None:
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
                    message = await layer.receive(channel)
                    if message["sender"] != self._id:
                        self._hear(Notice(**message["notice"]))
        except* Exception as failure:
            logger.warning("The channel layer is away, so pages update late: %r", failure.exceptions[0])
