"""Telling every server process that a game has changed.

A notice says only which game, and may be lost: whoever hears it reads the database, and `lobby.live` also
looks for changes by itself every few seconds.
"""

import asyncio
import logging
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

GROUP = "parlour"
SEND_TIMEOUT = 3

#: The server's event loop, while it runs. The in-memory layer wakes a listener only from there.
loop: asyncio.AbstractEventLoop | None = None


def announce(*game_ids: str, lists: bool = False, computer: bool = False) -> None:
    """Send a notice once the transaction commits.

    `lists` says that the lobby's lists changed too, and `computer` that the computer is to move.
    """
    if game_ids:
        transaction.on_commit(partial(_post, _notice(game_ids, lists, computer)))


async def announce_now(game_id: str) -> None:
    """The same from the event loop, for a change that is already committed."""
    await _send(_notice((game_id,), lists=False, computer=False))


def _notice(game_ids: tuple[str, ...], lists: bool, computer: bool) -> dict[str, Any]:
    return {"type": "games.changed", "ids": game_ids, "lists": lists, "computer": computer}


def _post(notice: dict[str, Any]) -> None:
    if loop is not None and loop.is_running():
        asyncio.run_coroutine_threadsafe(_send(notice), loop)
    else:
        async_to_sync(_send)(notice)


async def _send(notice: dict[str, Any]) -> None:
    try:
        if layer := get_channel_layer():
            await asyncio.wait_for(layer.group_send(GROUP, notice), SEND_TIMEOUT)
    except Exception as error:
        # The change is committed, so its caller must hear of success whatever the layer does.
        logger.warning("A notice was lost, so pages will update late: %r", error)
