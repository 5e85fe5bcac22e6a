"""Broadcasts: the messages that tell every server process of a change.

A broadcast says only what to look at, and may be lost: its receiver reads the database, and `lobby.runtime`
also polls every few seconds.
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
#: Stands for the version of a game that is to be read again whatever its version.
ANY = 0


@dataclass
class Broadcast:
    #: The version that each changed game now has.
    games: dict[str, int] = field(default_factory=dict)
    #: Whether the lobby's lists changed.
    lists: bool = False
    #: Whether the computer has a move or a review to compute.
    computer: bool = False
    #: Whether a moderator set a switch, or gave or lifted a sanction.
    moderation: bool = False
    #: Players whose sockets must be opened again, since a session of theirs has ended.
    disconnected: list[str] = field(default_factory=list)
    #: The game in which each of these players has just taken a seat.
    seated: dict[str, str] = field(default_factory=dict)
    #: The topics that changed, each as "name:key", by the id of their `TopicChange`.
    topics: dict[str, list[str]] = field(default_factory=dict)
    #: Games for which each process is to say who is looking. See `signals.game_viewed`.
    viewers_of: list[str] = field(default_factory=list)

    def merge(self, later: "Broadcast") -> None:
        for game_id, version in later.games.items():
            versions = version, self.games.get(game_id, version)
            self.games[game_id] = ANY if ANY in versions else max(versions)
        self.lists |= later.lists
        self.topics |= later.topics
        self.seated |= later.seated
        self.computer |= later.computer
        self.moderation |= later.moderation
        self.disconnected += later.disconnected
        self.viewers_of += later.viewers_of


#: The function that passes a broadcast from any thread to the event loop, while this process is a server.
dispatcher: Callable[[Broadcast], object] | None = None
_collecting = threading.local()


def publish(broadcast: Broadcast) -> None:
    """Send a broadcast once the transaction commits."""
    transaction.on_commit(partial(_dispatch, broadcast))


def publish_games(*game_ids: str, lists: bool = False) -> None:
    if game_ids:
        publish(Broadcast(dict.fromkeys(game_ids, ANY), lists=lists))


@contextmanager
def collecting(collected: Broadcast) -> Iterator[None]:
    """Merge this thread's broadcasts into `collected`, for a caller that then publishes it on the loop."""
    _collecting.broadcast = collected
    try:
        yield
    finally:
        del _collecting.broadcast


async def send(broadcast: Broadcast, sender: str = "", group: str = GROUP) -> None:
    try:
        if layer := get_channel_layer():
            async with asyncio.timeout(SEND_TIMEOUT):
                await layer.group_send(
                    group, {"type": "broadcast", "sender": sender, "broadcast": vars(broadcast)}
                )
    except Exception as error:
        # The change is committed, so its caller must see success whatever the layer does.
        logger.warning("A broadcast was lost, so pages will update late: %r", error)


def _dispatch(broadcast: Broadcast) -> None:
    if collected := getattr(_collecting, "broadcast", None):
        collected.merge(broadcast)
    elif dispatcher:
        dispatcher(broadcast)
    else:
        async_to_sync(send)(broadcast)
