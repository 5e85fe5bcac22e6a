"""Keeping this process's viewers of each game up to date. A change is read once, however many they are."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from .. import snapshots
from ..rules import Refusal
from ..snapshots import Snapshot, Stamp
from . import threads
from .loops import Tasks, surviving

STAMPS_A_QUERY = 500


class Viewer(Protocol):
    async def show(self, live: Snapshot) -> None: ...

    async def show_gone(self) -> None: ...


@dataclass
class Room:
    viewers: set[Viewer] = field(default_factory=set)
    #: Of what they were last shown.
    stamp: Stamp | None = None
    stale: bool = False
    reading: bool = False


class Hub:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._rooms: dict[str, Room] = {}

    def add(self, game_id: str, viewer: Viewer) -> None:
        self._rooms.setdefault(game_id, Room()).viewers.add(viewer)

    def discard(self, game_id: str, viewer: Viewer) -> None:
        if room := self._rooms.get(game_id):
            room.viewers.discard(viewer)
            if not room.viewers:
                del self._rooms[game_id]

    def refresh(self, game_id: str) -> None:
        """Show a game to its viewers soon. Changes that come during one reading share the next."""
        if room := self._rooms.get(game_id):
            room.stale = True
            if not room.reading:
                room.reading = True
                self._tasks.start(self._read(game_id, room))

    async def repair(self) -> None:
        """Catch up with what no notice told of: a lost one, a command, or a player who drifted away."""
        game_ids = iter(list(self._rooms))
        while batch := list(islice(game_ids, STAMPS_A_QUERY)):
            stamps = await threads.run(snapshots.stamps, batch)
            for game_id in batch:
                room = self._rooms.get(game_id)
                if room and (game_id not in stamps or stamps[game_id] != room.stamp):
                    self.refresh(game_id)

    async def _read(self, game_id: str, room: Room) -> None:
        while room.stale:
            room.stale = False
            with surviving(f"Reading game {game_id}"):
                try:
                    live = await threads.run(snapshots.load, game_id)
                except Refusal:
                    live = None
                for viewer in list(room.viewers):
                    with surviving(f"Showing game {game_id}"):
                        await (viewer.show(live) if live else viewer.show_gone())
                room.stamp = live.stamp if live else None
        room.reading = False
