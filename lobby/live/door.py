"""Every socket of this process, for what moderators decide and for sessions that end."""

import asyncio
from collections import Counter
from collections.abc import Collection
from typing import Protocol

from .. import conf, metrics, refusals, sanctions
from ..addresses import network_of
from ..models import Player, Switches
from ..sanctions import Sanctions
from . import threads
from .loops import surviving

#: For visitors who have only browsed, and so have no limit of their own.
SOCKETS_A_NETWORK = 1000


class Guest(Protocol):
    player: Player | None
    address: str | None

    async def heed(self, switches: Switches, against: Sanctions) -> None: ...

    async def close(self) -> None: ...


class Door:
    def __init__(self) -> None:
        self.changed = asyncio.Event()
        self._inside: set[Guest] = set()
        self._counts: Counter[str] = Counter()
        self._version: int | None = None

    def admit(self, guest: Guest) -> None:
        """Count a socket in, or raise `rate_limited` if its caller has too many."""
        settings, keys = conf.settings(), _keys(guest)
        too_many_own = guest.player and self._counts[guest.player.pk] >= settings.MAX_SOCKETS_PER_PLAYER
        if too_many_own or (settings.RATE_LIMITS and self._counts[keys[0]] >= SOCKETS_A_NETWORK):
            raise refusals.rate_limited(10)
        self._inside.add(guest)
        self._counts.update(keys)
        metrics.sockets.set(len(self._inside))

    def release(self, guest: Guest) -> None:
        if guest in self._inside:
            self._inside.remove(guest)
            for key in _keys(guest):
                self._counts[key] -= 1
                if not self._counts[key]:
                    del self._counts[key]
            metrics.sockets.set(len(self._inside))

    def knows(self, switches: Switches) -> None:
        """A socket has read the switches for itself. If they have changed since, it must be told."""
        if self._version is not None and switches.version < self._version:
            self._version = None
            self.changed.set()

    async def show_out(self, player_ids: Collection[str]) -> None:
        for guest in [it for it in self._inside if it.player and it.player.pk in player_ids]:
            await guest.close()

    async def check(self) -> None:
        switches = await threads.run(Switches.read)
        if switches.version != self._version:
            in_force = await threads.run(list, sanctions.in_force())
            self._version = switches.version
            for guest in list(self._inside):
                with surviving("Passing on a moderator's decision"):
                    await guest.heed(switches, Sanctions.among(in_force, guest.player, guest.address))


def _keys(guest: Guest) -> list[str]:
    return [f"from {network_of(guest.address)}", *([guest.player.pk] if guest.player else [])]
