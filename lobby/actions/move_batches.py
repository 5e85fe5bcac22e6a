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

from lobby import signals
from lobby.core import arrivals, broadcasts, metrics
from lobby.core.broadcasts import Broadcast
from lobby.core.prepared import insert_rows, prepared, update_rows
from lobby.models import Game, Move, Player
from lobby.play import downtime
from lobby.play.permissions import seat_of
from lobby.play.snapshots import Snapshot
from lobby.rules import Refusal

from .changes import is_overdue
from .moves import apply_move, require_reply_allowed


@dataclass(frozen=True)
class MoveRequest:
    cached: Snapshot
    player: Player
    move: str
    turn: int | None
    #: See `lobby.core.arrivals`.
    arrived: float | None = None


def play_batch(requests: list[MoveRequest]) -> list[Snapshot | None]:
    """For each request, the game after its move, or None if that move is left to `moves.play`."""
    downtime.refund_pending()
    with transaction.atomic():
        versions = dict(_lock_games([request.cached.game.id for request in requests]))
        now = timezone.now()
        # `pop`, since a game's second move in the batch was applied to the position before its first.
        results = [
            _apply(request, now)
            if versions.pop(request.cached.game.id, None) == request.cached.game.version
            else None
            for request in requests
        ]
        if made := [result for result in results if result]:
            _store(made)
    for snapshot, _row in made:
        metrics.moves.labels(snapshot.game.kind).inc()
    return [result[0] if result else None for result in results]


@prepared
def _lock_games(game_ids: list[str]) -> QuerySet[Game, tuple[str, int]]:
    # `skip_locked`, so that a row locked by another process does not block the rest of the batch.
    games = Game.objects.filter(pk__in=game_ids).order_by("pk").select_for_update(skip_locked=True)
    return games.values_list("pk", "version")


def _apply(request: MoveRequest, now: datetime) -> tuple[Snapshot, Move] | None:
    """None for a move that is late or refused, or that changes more than the game's row and adds its own."""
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
            game.version += 1
            return snapshot, row
    return None


def _store(made: list[tuple[Snapshot, Move]]) -> None:
    games = [snapshot.game for snapshot, _row in made]
    changed = {name for game in games for name in game.take_changes()}
    update_rows(games, changed)
    insert_rows([row for _snapshot, row in made])
    for snapshot, row in made:
        signals.move_made.send(Game, game=snapshot.game, players=snapshot.players, seat=row.seat)
    has_computer = any(game.computer_due for game in games)
    broadcasts.publish(Broadcast({game.id: game.version for game in games}, computer=has_computer))
