"""Sends this process's broadcasts to the channel layer, and receives those of other processes."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from channels.layers import get_channel_layer

from lobby.core import broadcasts, threads
from lobby.core.broadcasts import Broadcast
from lobby.models import Process, new_id
from lobby.play import processes

logger = logging.getLogger(__name__)

#: Membership of a group is renewed this often, in seconds, since it expires and Redis can forget it.
RENEW_GROUPS_EVERY = 5
UNSUBSCRIBE_TIMEOUT = 0.5
#: Broadcasts within this many seconds are merged into one message.
BATCH_INTERVAL = 0.02


class PubSub:
    def __init__(
        self, receive: Callable[[Broadcast], None], has_peers: Callable[[], bool], *, is_scheduler: bool
    ) -> None:
        self.process_id = new_id()
        #: The name of this process in the channel layer. It is empty until the layer has answered.
        self.channel = ""
        self._receive, self._has_peers, self._is_scheduler = receive, has_peers, is_scheduler
        self._layer = get_channel_layer()
        self._dead: deque[Process] = deque()
        self._outgoing = Broadcast()
        self._has_outgoing = asyncio.Event()

    def publish(self, broadcast: Broadcast) -> None:
        """Handle a broadcast in this process at once, and queue it for the other processes."""
        self._receive(broadcast)
        self.publish_to_others(broadcast)

    def publish_to_others(self, broadcast: Broadcast) -> None:
        self._outgoing.merge(broadcast)
        self._has_outgoing.set()

    async def send_queued(self) -> None:
        while await self._has_outgoing.wait():
            self._has_outgoing.clear()
            broadcast, self._outgoing = self._outgoing, Broadcast()
            # A game's broadcasts go only to the processes that have a socket on it.
            for_all = replace(broadcast, games={}, computer=broadcast.computer and not self._is_scheduler)
            if for_all != Broadcast():
                await broadcasts.send(for_all, self.process_id)
            if broadcast.games and self._has_peers():
                await self._send_to_subscribers(broadcast.games)
            await asyncio.sleep(BATCH_INTERVAL)

    async def _send_to_subscribers(self, versions: dict[str, int]) -> None:
        found = await threads.run(processes.subscribers, list(versions), but=self.process_id)
        for process_id, game_ids in found.items():
            broadcast = Broadcast({game_id: versions[game_id] for game_id in game_ids})
            await broadcasts.send(broadcast, self.process_id, _group_of(process_id))

    async def listen(self) -> None:
        with _warning_if_unreachable():
            await self._subscribe()
            while self._layer:
                message = await self._layer.receive(self.channel)
                if message["sender"] != self.process_id:
                    self._receive(Broadcast(**message["broadcast"]))

    def forget(self, dead: Process) -> None:
        """Have `renew_groups` take a dead process out of its groups. Any thread may call this."""
        if dead.channel:
            self._dead.append(dead)

    async def renew_groups(self) -> None:
        """Stay in this process's groups, and take the processes that were found dead out of theirs."""
        if self.channel:
            with _warning_if_unreachable():
                await self._subscribe()
                while self._dead:
                    dead = self._dead.popleft()
                    await self._unsubscribe(dead.pk, dead.channel)

    async def close(self) -> None:
        """Leave the groups, so that other processes stop sending to this channel."""
        with suppress(Exception):
            async with asyncio.timeout(UNSUBSCRIBE_TIMEOUT):
                await self._unsubscribe(self.process_id, self.channel)

    async def _subscribe(self) -> None:
        if self._layer:
            # The channel is kept after an outage, since it could not leave its groups during one.
            self.channel = self.channel or await self._layer.new_channel()
            for name in broadcasts.GROUP, _group_of(self.process_id):
                await self._layer.group_add(name, self.channel)

    async def _unsubscribe(self, process_id: str, channel: str) -> None:
        if self._layer and channel:
            for name in broadcasts.GROUP, _group_of(process_id):
                await self._layer.group_discard(name, channel)


@contextmanager
def _warning_if_unreachable() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning("The channel layer is unreachable, so pages update late: %r", error)


def _group_of(process_id: str) -> str:
    return f"{broadcasts.GROUP}.{process_id}"
