"""What happens with nobody asking: the heartbeat, deadlines, the computer's moves and retention.

Every server process runs one. They share the work through the database, so each thing happens once.
"""

import asyncio
import time
from collections.abc import Callable

from django.utils import timezone

from .. import actions, conf, downtime, snapshots
from ..rules import Refusal
from ..upkeep import deadlines, retention
from . import threads
from .engines import WORKERS, Engines
from .loops import Tasks, repeat, surviving

TICK = 0.25
EXPIRIES_A_ROUND = 20
RETRY_FAILED_AFTER = 60
THOUGHTS_AT_ONCE = 8 * WORKERS
HOUR = 3600


class Scheduler:
    def __init__(self) -> None:
        #: Set once the downtime before this start has been given back, or the attempt has failed.
        self.ready = asyncio.Event()
        self._has_beaten = False
        self._failed: dict[str, float] = {}
        self._computer_due = asyncio.Event()
        self._engines = Engines()
        self._tasks = Tasks()
        self._thoughts = Tasks()

    def start(self) -> None:
        self._tasks.start(repeat("The heartbeat", self._beat, downtime.BEAT_EVERY))
        self._tasks.start(repeat("Applying deadlines", self.apply_deadlines, TICK))
        self._tasks.start(repeat("The computer", self._start_thinking, 1, self._computer_due))
        self._tasks.start(repeat("Purging games", self.purge_games, 2 * TICK))
        self._tasks.start(repeat("Purging players", self.purge_players, HOUR))

    async def stop(self) -> None:
        await self._tasks.cancel()
        await self._thoughts.cancel()
        self._engines.stop()

    def expect_computer_move(self) -> None:
        """Look for it just when its pause is over, and not at the next round."""
        asyncio.get_running_loop().call_later(conf.settings().COMPUTER_PAUSE, self._computer_due.set)

    async def apply_deadlines(self) -> None:
        while self._has_beaten and await threads.run_upkeep(self._expire_some) == EXPIRIES_A_ROUND:
            pass

    async def purge_games(self) -> None:
        await self._purge(lambda: retention.purge_games(retention.old_games()))

    async def purge_players(self) -> None:
        await self._purge(lambda: retention.purge_rows(retention.idle_guests()))
        await self._purge(lambda: retention.purge_rows(retention.expired_sessions()))
        await self._purge(lambda: retention.purge_addresses(retention.old_addresses()))

    async def _purge(self, one_batch: Callable[[], int]) -> None:
        await self.ready.wait()
        while await threads.run_upkeep(one_batch) == retention.BATCH:
            await asyncio.sleep(TICK)

    async def _beat(self) -> None:
        try:
            await threads.run_upkeep(downtime.beat, first=not self._has_beaten)
            self._has_beaten = True
        finally:
            self.ready.set()

    def _expire_some(self) -> int:
        # The moment is taken first, so that it cannot lie in an outage that has not been settled.
        moment, clock = timezone.now(), time.monotonic()
        downtime.settle()
        self._failed = {game_id: until for game_id, until in self._failed.items() if until > clock}
        done = list(deadlines.expire_batch(moment, EXPIRIES_A_ROUND, skip=list(self._failed)))
        self._failed |= {one.game_id: clock + RETRY_FAILED_AFTER for one in done if one.result == "failed"}
        return len(done)

    async def _start_thinking(self) -> None:
        await self.ready.wait()
        room = THOUGHTS_AT_ONCE - len(self._thoughts)
        for game_id in await threads.run(deadlines.claim_computer_moves, room):
            self._thoughts.start(self._move(game_id))

    async def _move(self, game_id: str) -> None:
        # On any failure the claim runs out, and the move is tried again.
        with surviving(f"The computer's move in game {game_id}"):
            try:
                await self._think_and_play(game_id)
            except Refusal as refusal:
                if refusal.code not in {"game_gone", "game_over", "stale_turn"}:
                    raise
        self._computer_due.set()

    async def _think_and_play(self, game_id: str) -> None:
        live = await threads.run(snapshots.load, game_id)
        seat = live.computer_seat
        if seat is not None and seat in live.game.to_act:
            level = live.kind.level(live.game.level) or live.kind.default_level
            move = await self._engines.choose(level.choose, live.options, live.view(seat), seat)
            await threads.run(actions.play, game_id, None, move, live.seats[seat].turn)
