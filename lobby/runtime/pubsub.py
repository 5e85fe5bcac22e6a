"""This process's one subscription to the channel layer, and the broadcasts that it sends there."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from channels.layers import get_channel_layer

from lobby.core import broadcasts, threads
from lobby.core.broadcasts import Broadcast
from lobby.play import processes

from .heartbeat import HeartbeatThread

logger = logging.getLogger(__name__)

#: Group membership expires, and Redis forgets it in a restart.
RESUBSCRIBE_EVERY = 5
UNSUBSCRIBE_TIMEOUT = 0.5
#: Broadcasts within this many seconds are merged into one message.
BATCH_INTERVAL = 0.02


class PubSub:
    def __init__(self, receive: Callable[[Broadcast], None], heartbeat: HeartbeatThread) -> None:
        self._receive, self._layer = receive, get_channel_layer()
        self._heartbeat, self._id = heartbeat, heartbeat.process_id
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
            for_all = replace(
                broadcast, games={}, computer=broadcast.computer and not self._heartbeat.is_scheduler
            )
            if for_all != Broadcast():
                await broadcasts.send(for_all, self._id)
            if broadcast.games and self._heartbeat.has_peers:
                await self._send_to_subscribers(broadcast.games)
            await asyncio.sleep(BATCH_INTERVAL)

    async def _send_to_subscribers(self, versions: dict[str, int]) -> None:
        found = await threads.run(processes.subscribers, list(versions), but=self._id)
        for process_id, game_ids in found.items():
            broadcast = Broadcast({game_id: versions[game_id] for game_id in game_ids})
            await broadcasts.send(broadcast, self._id, _group_of(process_id))

    async def listen(self) -> None:
        with _warning_if_unreachable():
            await self._subscribe()
            while self._layer:
                message = await self._layer.receive(self._heartbeat.channel)
                if message["sender"] != self._id:
                    self._receive(Broadcast(**message["broadcast"]))

    async def renew_subscriptions(self) -> None:
        """Stay in this process's groups, and take the processes that were found dead out of theirs."""
        if self._heartbeat.channel:
            with _warning_if_unreachable():
                await self._subscribe()
                while not self._heartbeat.retired.empty():
                    dead = self._heartbeat.retired.get_nowait()
                    await self._unsubscribe(dead.pk, dead.channel)

    async def close(self) -> None:
        """Otherwise the other processes would send to this channel until its membership expired."""
        with suppress(Exception):
            async with asyncio.timeout(UNSUBSCRIBE_TIMEOUT):
                await self._unsubscribe(self._id, self._heartbeat.channel)

    async def _subscribe(self) -> None:
        if self._layer:
            # The same one after an outage, during which the old one could not have left its groups.
            self._heartbeat.channel = self._heartbeat.channel or await self._layer.new_channel()
            for name in broadcasts.GROUP, _group_of(self._id):
                await self._layer.group_add(name, self._heartbeat.channel)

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
