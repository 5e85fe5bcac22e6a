"""Telling every server process that something has changed.

A notice says only what to look at, and may be lost: whoever hears it reads the database, and `lobby.live`
also looks for changes by itself every few seconds.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

GROUP = "parlour"
SEND_TIMEOUT = 3
#: In place of a version, where the game is to be read whatever its version.
ANY = 0


@dataclass
class Notice:
    #: The version that each changed game now has.
    games: dict[str, int] = field(default_factory=dict)
    #: The lobby's lists changed.
    lists: bool = False
    #: The computer has something to think about.
    computer: bool = False
    #: A moderator set a switch, or gave or lifted a sanction.
    moderation: bool = False
    #: Players whose sockets must be opened again, since a session of theirs has ended.
    leavers: list[str] = field(default_factory=list)

    def add(self, later: "Notice") -> None:
        for game_id, version in later.games.items():
            versions = version, self.games.get(game_id, version)
            self.games[game_id] = ANY if ANY in versions else max(versions)
        self.lists |= later.lists
        self.computer |= later.computer
        self.moderation |= later.moderation
        self.leavers += later.leavers


#: While a server runs in this process: what takes a notice to its event loop, from any thread.
courier: Callable[[Notice], object] | None = None
_holding = threading.local()


def announce(notice: Notice) -> None:
    """Send a notice once the transaction commits."""
    transaction.on_commit(partial(_post, notice))


def announce_games(*game_ids: str, lists: bool = False) -> None:
    if game_ids:
        announce(Notice(dict.fromkeys(game_ids, ANY), lists=lists))


@contextmanager
def holding(held: Notice) -> Iterator[None]:
    """Add this thread's notices to `held`, for a caller that is about to return to the event loop anyway."""
    _holding.notice = held
    try:
        yield
    finally:
        del _holding.notice


async def send(notice: Notice, sender: str = "") -> None:
    try:
        if layer := get_channel_layer():
            async with asyncio.timeout(SEND_TIMEOUT):
                await layer.group_send(GROUP, {"type": "notice", "sender": sender, "notice": vars(notice)})
    except Exception as error:
        # The change is committed, so its caller must hear of success whatever the layer does.
        logger.warning("A notice was lost, so pages will update late: %r", error)


def _post(notice: Notice) -> None:
    if held := getattr(_holding, "notice", None):
        held.add(notice)
    elif courier:
        courier(notice)
    else:
        async_to_sync(send)(notice)
