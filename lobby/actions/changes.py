"""The frame around every change to a game: take its row, apply its deadline, save, announce."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from .. import downtime, notices, refusals, snapshots, timing
from ..models import Game, Offer, Player, Status
from ..rules import Outcome
from ..snapshots import Snapshot


@contextmanager
def changing(game_id: str) -> Iterator[tuple[Snapshot, datetime]]:
    """A transaction that holds the game, and the moment at which the change happens.

    A deadline that has passed is applied first, in a transaction of its own, so that it stands when the
    late action is then refused.
    """
    while True:
        downtime.settle()
        with transaction.atomic():
            live = snapshots.lock(game_id)
            now = timezone.now()
            if not is_overdue(live.game, now):
                yield live, now
                return
            # The wait for the lock may itself have been an outage.
            if not downtime.owed():
                expire(live, now)


def is_overdue(game: Game, now: datetime) -> bool:
    return game.deadline is not None and game.deadline <= now


def expire(live: Snapshot, now: datetime) -> None:
    """Apply the deadline of a game that is held and overdue."""
    if live.game.status == Status.OPEN:
        delete(live)
    else:
        finish(live, timing.timeout_outcome(live), live.game.deadline or now)


def seat_of(live: Snapshot, player: Player) -> int:
    seat = live.seat_of(player)
    if seat is None:
        raise refusals.not_a_player()
    return seat


def require_active(live: Snapshot) -> None:
    if live.is_over:
        raise refusals.game_over()
    if live.game.status == Status.OPEN:
        raise refusals.not_started()


def set_offer(game: Game, what: Offer | None = None, seat: int | None = None) -> None:
    """Put an offer on the table, or clear it. The version is never reused, which makes it a good id."""
    game.offer, game.offer_seat, game.offer_id = what or "", seat, game.version if what else None


def finish(live: Snapshot, outcome: Outcome, now: datetime) -> None:
    """Every ending passes through here."""
    game = live.game
    timing.charge(live, now)
    game.status, game.finished = Status.FINISHED, now
    game.winner, game.reason = outcome.winner, outcome.reason
    set_offer(game)
    timing.schedule(live, now)
    for seat in live.seats.values():
        seat.network, seat.offers_refused = "", 0
        seat.save()
    save(live, lists=True)


def save(live: Snapshot, *, lists: bool = False) -> None:
    live.game.version += 1
    live.game.save(force_update=True)
    notices.announce(live.game.id, lists=lists, computer=live.game.computer_due is not None)


def delete(live: Snapshot) -> None:
    notices.announce(live.game.id, lists=True)
    live.game.delete()
