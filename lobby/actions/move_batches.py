"""Storing the moves that reach a process's sockets together, in one transaction of three statements.

Each move is applied to the snapshot that its process last sent out, and is stored only if the game's version
is still that snapshot's (optimistic locking). Whatever is not an ordinary legal move is left to `moves.play`,
which reloads the game. So a stale cached snapshot never causes a wrong write.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lobby.core import arrivals
from lobby.core.prepared import prepared
from lobby.models import Game, Move, Player
from lobby.play import downtime
from lobby.play.permissions import seat_of
from lobby.play.snapshots import Snapshot
from lobby.rules import Refusal

from .changes import is_overdue
from .moves import apply_move, require_reply_allowed, store_moves


@dataclass(frozen=True)
class MoveRequest:
    cached: Snapshot
    player: Player
    move: str
    turn: int | None
    #: When the move reached this process: see `lobby.core.arrivals`.
    arrived: float | None = None


def play_batch(requests: list[MoveRequest]) -> list[Snapshot | None]:
    """Return, for each request, the game after its move, or None if that move is left to `moves.play`."""
    downtime.refund_pending()
    with transaction.atomic():
        versions = dict(_lock_games([request.cached.game.id for request in requests]))
        now = timezone.now()
        # The version is popped, since a game's second move in the batch would miss its first.
        results = [
            _apply(request, now)
            if versions.pop(request.cached.game.id, None) == request.cached.game.version
            else None
            for request in requests
        ]
        if made := [result for result in results if result]:
            store_moves(made, now)
    return [result[0] if result else None for result in results]


@prepared
def _lock_games(game_ids: list[str]) -> QuerySet[Game, tuple[str, int]]:
    # Locked rows are skipped, so that another process's lock does not block the rest of the batch.
    games = Game.objects.filter(pk__in=game_ids).order_by("pk").select_for_update(skip_locked=True)
    return games.values_list("pk", "version")


def _apply(request: MoveRequest, now: datetime) -> tuple[Snapshot, Move] | None:
    """Apply an ordinary move. Return None if it is late or refused, or needs more than two rows written."""
    snapshot = request.cached.clone()
    with suppress(Refusal), arrivals.handling(request.arrived):
        game, seat = snapshot.game, seat_of(snapshot, request.player)
        if game.offer or is_overdue(game, downtime.sent_at(game, now)):
            return None
        if snapshot.kind.needs_save_move(len(snapshot.moves)):
            return None
        require_reply_allowed(snapshot, request.player)
        row = apply_move(snapshot, seat, request.move, now, request.turn)
        if not (snapshot.position.outcome() or snapshot.position.chance()):
            return snapshot, row
    return None
