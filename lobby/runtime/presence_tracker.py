"""Mirrors to the database which players and games have a socket on this process."""

import asyncio
from collections import Counter

from lobby.core import threads
from lobby.core.tasks import log_errors
from lobby.play import presence, processes

from .heartbeat import HeartbeatThread
from .rooms import Rooms
from .topics import TopicSender


class PresenceTracker:
    def __init__(self, heartbeat: HeartbeatThread, rooms: Rooms, topics: TopicSender) -> None:
        self._heartbeat, self._rooms, self._topics = heartbeat, rooms, topics
        self._sockets: Counter[str] = Counter()
        self._stored_players: set[str] = set()
        self._stored_games: set[str] = set()
        self._lease = 0
        self._writing = asyncio.Lock()

    def add(self, player_id: str) -> None:
        self._sockets[player_id] += 1

    def remove(self, player_id: str) -> None:
        self._sockets[player_id] -= 1
        if not self._sockets[player_id]:
            del self._sockets[player_id]

    async def save_subscriptions(self) -> None:
        """Tell any other processes which games have a room here, so that they send those broadcasts."""
        if self._heartbeat.has_peers:
            with log_errors("Recording subscriptions"):
                await self.save()

    async def save(self) -> None:
        """Write what has changed since the last call that succeeded."""
        async with self._writing:
            process_id, lease = self._heartbeat.process_id, self._heartbeat.leases
            if not lease:
                return
            if lease != self._lease:
                self._lease, self._stored_players, self._stored_games = lease, set(), set()
            players, stored = set(self._sockets), self._stored_players
            if players != stored:
                await threads.run_write(
                    presence.record_sockets, process_id, players - stored, stored - players
                )
                self._stored_players = players
            # A process that is alone has nobody to send it broadcasts.
            games = self._rooms.game_ids() | self._topics.game_ids() if self._heartbeat.has_peers else set()
            stored = self._stored_games
            if games != stored:
                await threads.run_write(
                    processes.record_subscriptions, process_id, games - stored, stored - games
                )
                self._stored_games = games
