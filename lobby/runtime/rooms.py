"""Fans each game's changes out to its viewers on this process. A change is read once for all of them."""

import asyncio
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Protocol

from lobby import signals
from lobby.core import threads
from lobby.core.broadcasts import ANY
from lobby.core.tasks import BackgroundTasks, log_errors
from lobby.play import snapshots
from lobby.play.snapshots import Snapshot
from lobby.rules import Refusal

GAMES_PER_QUERY = 500
#: The frames built for one snapshot, so that viewers who need the same one share it.
FrameCache = dict[tuple[object, ...], Any]


class Viewer(Protocol):
    @property
    def looking_player_id(self) -> str | None: ...

    async def send_snapshot(self, snapshot: Snapshot, cache: FrameCache) -> None: ...

    async def send_gone(self) -> None: ...


@dataclass
class Room:
    viewers: set[Viewer] = field(default_factory=set)
    #: The snapshot that was last sent. It is never mutated, so any thread may read it.
    snapshot: Snapshot | None = None
    stale: bool = False
    reading: bool = False
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Rooms:
    def __init__(self, tasks: BackgroundTasks) -> None:
        self._tasks = tasks
        self._rooms: dict[str, Room] = {}

    def add(self, game_id: str, viewer: Viewer) -> None:
        self._rooms.setdefault(game_id, Room()).viewers.add(viewer)

    def discard(self, game_id: str, viewer: Viewer) -> None:
        if room := self._rooms.get(game_id):
            room.viewers.discard(viewer)
            if not room.viewers:
                del self._rooms[game_id]

    def game_ids(self) -> set[str]:
        return set(self._rooms)

    def cached(self, game_id: str) -> Snapshot | None:
        """Return the snapshot that the game's room last sent, if there is one."""
        room = self._rooms.get(game_id)
        return room.snapshot if room else None

    async def publish(self, snapshot: Snapshot) -> None:
        """Send a game that this process has just read or changed, unless a later version has been sent."""
        room = self._rooms.get(snapshot.game.id)
        if room and not (room.snapshot and snapshot.game.version < room.snapshot.game.version):
            room.snapshot = snapshot
            cache: FrameCache = {}
            for viewer in list(room.viewers):
                with log_errors("Sending a game"):
                    await viewer.send_snapshot(snapshot, cache)

    def refresh(self, game_id: str, version: int = ANY) -> None:
        """Schedule a read of a game, unless that version was sent. Changes during a read share the next."""
        room = self._rooms.get(game_id)
        if room and not (room.snapshot and version != ANY and version <= room.snapshot.game.version):
            room.stale = True
            if not room.reading:
                room.reading = True
                self._tasks.start(self._read_while_stale(game_id, room))

    def report_viewers(self, game_id: str) -> None:
        """Send `game_viewed`, if any player is looking at the game on this process."""
        viewers = self._rooms[game_id].viewers if game_id in self._rooms else ()
        if player_ids := [player_id for viewer in viewers if (player_id := viewer.looking_player_id)]:
            self._tasks.start(self._send_viewed(game_id, player_ids))

    async def repair(self) -> None:
        """Poll for changes whose broadcast was lost or never sent, such as a presence that expired."""
        game_ids = iter(list(self._rooms))
        while batch := list(islice(game_ids, GAMES_PER_QUERY)):
            fingerprints = await threads.run(snapshots.fingerprints, batch)
            for game_id in batch:
                cached, fingerprint = self.cached(game_id), fingerprints.get(game_id)
                # A fingerprint that is behind was read before a move that has been sent since.
                if not (cached and fingerprint) or (
                    fingerprint != cached.fingerprint and fingerprint[0] >= cached.game.version
                ):
                    self.refresh(game_id)

    async def read(self, game_id: str) -> Snapshot:
        """Read a game that has a room, and send it to the viewers. Raises `game_gone`."""
        room = self._rooms[game_id]
        # Reads take turns, or an older presence could be sent after a newer one.
        async with room.lock:
            snapshot = await threads.run(snapshots.load, game_id)
            if room.snapshot and snapshot.game.version < room.snapshot.game.version:
                # A move overtook this read, and carried the old presence along.
                snapshot = replace(room.snapshot, presence={**room.snapshot.presence, **snapshot.presence})
            await self.publish(snapshot)
            return snapshot

    async def _send_viewed(self, game_id: str, player_ids: list[str]) -> None:
        with log_errors("Reporting a game's viewers"):
            await threads.run(signals.game_viewed.send, None, game_id=game_id, player_ids=player_ids)

    async def _read_while_stale(self, game_id: str, room: Room) -> None:
        while room.stale and room.viewers:
            room.stale = False
            with log_errors(f"Reading game {game_id}"):
                try:
                    await self.read(game_id)
                except Refusal:
                    for viewer in list(room.viewers):
                        await viewer.send_gone()
        room.reading = False
