"""Sends the front page's lists to this process's sockets, with one read for all of them."""

import asyncio
import time
from typing import Protocol

from lobby.core import threads
from lobby.core.tasks import log_errors
from lobby.models import Player
from lobby.rendering.lists import Lists

#: The fewest seconds between two updates. A busy site's lists change faster than anyone can read.
MIN_INTERVAL = 0.25
#: With many subscribers the interval grows, so that the lists never take more than this share of the CPU.
CPU_SHARE = 0.02
MAX_INTERVAL = 3


class Subscriber(Protocol):
    player: Player | None

    async def send_lists(self, lists: Lists) -> None: ...


class ListSender:
    def __init__(self) -> None:
        self.subscribers: set[Subscriber] = set()
        self.changed = asyncio.Event()

    async def send_changes(self) -> None:
        if not (subscribers := list(self.subscribers)):
            return
        started = time.process_time()
        lists = await threads.run(
            Lists.read, {subscriber.player.pk for subscriber in subscribers if subscriber.player}
        )
        for subscriber in subscribers:
            with log_errors("Sending the lists"):
                await subscriber.send_lists(lists)
        await asyncio.sleep(min(max(MIN_INTERVAL, (time.process_time() - started) / CPU_SHARE), MAX_INTERVAL))
