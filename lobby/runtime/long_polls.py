"""Serves `GET games/<id>?after=<version>`, which waits on the event loop and so holds no thread.

The view runs as usual. If it finds no newer version, its response is dropped, and it runs again once there
is one or the time is up.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from lobby import conf
from lobby.core import refusals
from lobby.play.snapshots import Snapshot

from .presence_tracker import PresenceTracker
from .rooms import Rooms

#: A long poll waits for at most this many seconds, which proxies and HTTP clients usually allow.
LONGEST_WAIT = 25
SCOPE_KEY = "parlour_long_poll"


class LongPoll:
    """One request that waits for a game to change. It counts as a viewer in the game's room."""

    def __init__(self, waiting: Counter[str]) -> None:
        self._waiting = waiting
        self.player_id = ""
        self._after: int | None = None
        self._latest: float = 0
        self._changed = asyncio.Event()

    def defer(self, player_id: str, version: int) -> None:
        """Make the request wait for a later version. The view calls this, in its own thread."""
        if self._waiting[player_id] >= conf.settings().MAX_SOCKETS_PER_PLAYER:
            raise refusals.rate_limited(LONGEST_WAIT)
        self.player_id, self._after = player_id, version

    async def wait(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                while self._after is not None and self._latest <= self._after:
                    self._changed.clear()
                    await self._changed.wait()

    @property
    def looking_player_id(self) -> None:
        """Return None, since a program that polls is not looking at the game."""

    async def send_snapshot(self, snapshot: Snapshot, cache: Any) -> None:
        self._latest = snapshot.game.version
        self._changed.set()

    async def send_gone(self) -> None:
        self._latest = float("inf")
        self._changed.set()


class LongPolls:
    def __init__(self, rooms: Rooms, presence: PresenceTracker) -> None:
        self._rooms, self._presence = rooms, presence
        self._waiting: Counter[str] = Counter()

    async def serve(
        self, game_id: str, application: Callable[..., Awaitable[None]], scope: Any, receive: Any, send: Any
    ) -> None:
        request, poll = await receive(), LongPoll(self._waiting)

        async def send_unless_deferred(message: Any) -> None:
            if not poll.player_id:
                await send(message)

        # Subscribe first and read after, so that no change falls between the two.
        self._rooms.add(game_id, poll)
        try:
            await self._presence.save_subscriptions()
            await application({**scope, SCOPE_KEY: poll}, _replaying(request, receive), send_unless_deferred)
            if not poll.player_id or not await self._wait(poll, receive):
                return
        finally:
            self._rooms.discard(game_id, poll)
        await application(scope, _replaying(request, receive), send)

    async def _wait(self, poll: LongPoll, receive: Any) -> bool:
        """Wait for a change or the timeout. Return False if the client has disconnected."""
        self._waiting[poll.player_id] += 1
        # The poll counts as a socket, so that the player's clock is refunded if this process stalls.
        self._presence.add(poll.player_id)
        change, disconnect = asyncio.ensure_future(poll.wait()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([change, disconnect], return_when=asyncio.FIRST_COMPLETED)
            return not disconnect.done()
        finally:
            change.cancel()
            disconnect.cancel()
            self._presence.remove(poll.player_id)
            self._waiting -= Counter([poll.player_id])


def _replaying(first: Any, receive: Any) -> Callable[[], Awaitable[Any]]:
    unread = [first]

    async def replay() -> Any:
        return unread.pop() if unread else await receive()

    return replay
