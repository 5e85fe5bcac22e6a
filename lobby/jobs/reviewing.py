"""Works through the reviews that players have asked for. They are rows, so a restart loses none."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from lobby.actions import reviews
from lobby.analysis import Evaluation
from lobby.core import budgets, threads
from lobby.core.tasks import BackgroundTasks, log_errors
from lobby.engines.pool import shared_pool
from lobby.engines.process import EngineError
from lobby.play import snapshots
from lobby.play.snapshots import Snapshot
from lobby.rules import Judgement, Refusal

logger = logging.getLogger(__name__)

#: A review goes to the back of its player's queue after this many moves.
MOVES_PER_CLAIM = 20
MOST_AT_ONCE = 64

Judged = tuple[Judgement, Evaluation]


class ReviewRunner:
    """Runs one review at a time for each player. The pool's fair queue shares the engines between them."""

    def __init__(self, tasks: BackgroundTasks) -> None:
        #: The kinds whose engines are ready to judge.
        self.prepared: list[str] = []
        self.wake = asyncio.Event()
        self._tasks = tasks
        self._busy_players: set[str | None] = set()

    async def start_due(self) -> None:
        while len(self._busy_players) < MOST_AT_ONCE and (
            claim := await threads.run(reviews.claim_review, list(self.prepared), set(self._busy_players))
        ):
            self._busy_players.add(claim.player_id)
            self._tasks.start(self._run(claim))

    async def _run(self, claim: reviews.Claim) -> None:
        # On any failure the lease expires, and the review resumes from what was stored.
        with log_errors(f"The review of game {claim.game_id}"), suppress(Refusal):
            snapshot = await threads.run(snapshots.load, claim.game_id)
            with budgets.paid_by(budgets.payer_for(claim.player_id, snapshot.address_of(claim.player_id))):
                await self._advance(snapshot, claim.player_id or "")
        self._busy_players.remove(claim.player_id)
        self.wake.set()

    async def _advance(self, snapshot: Snapshot, owner: str) -> None:
        progress = await threads.run(reviews.progress_of, snapshot)
        if snapshot.kind.judge() is None or progress is None:
            return
        for left in reversed(range(min(progress.next_index + 1, MOVES_PER_CLAIM))):
            await budgets.wait_for_spare_time()
            job = await threads.run(progress.next_job, snapshot)
            await threads.run_write(
                progress.add, snapshot, *await self._judge(job, snapshot, progress, owner)
            )
            release = left == 0
            if not await threads.run_write(reviews.store_review, snapshot.game.id, progress, release=release):
                return

    async def _judge(
        self, job: Callable[[], Judged], snapshot: Snapshot, progress: reviews.Progress, owner: str
    ) -> Judged:
        """Judge the review's next move. After two failures it is marked `good`, so that the review ends."""
        index = progress.next_index
        for _attempt in range(2):
            try:
                return await asyncio.wrap_future(shared_pool().submit(job, owner, background=True))
            except (EngineError, Refusal) as error:
                logger.warning("Judging move %s of game %s failed. %s", index + 1, snapshot.game.id, error)
        # The standing is put near the next move's, without claiming that the result was certain.
        standing = 0.95 * progress.judgements[0].standing if progress.judgements else 0.0
        return Judgement("good", snapshot.moves[index].move, standing), Evaluation()
