"""The frame around every change to a game: take its row, apply its deadline, save, announce."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from .. import downtime, notices, refusals, snapshots, timing
from ..models import Game, Offer, Player, Seat, Status
from ..notices import Notice
from ..rules import Outcome
from ..snapshots import Snapshot
from . import results


class Outdated(Exception):
    """The game has changed since the snapshot was read."""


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


@contextmanager
def assuming(known: Snapshot) -> Iterator[tuple[Snapshot, datetime]]:
    """The same without reading, from a snapshot that may be out of date.

    The change must begin its writes with `save`, which takes the row and raises `Outdated` unless the
    version is still the same. A refusal proves nothing, since it may rest on old news.
    """
    downtime.settle()
    with transaction.atomic():
        now = timezone.now()
        if is_overdue(known.game, now) or downtime.owed():
            raise Outdated
        yield known.twin(), now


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
    save(live, lists=True)
    results.record(live, now)
    _save_seats(live)


def save(live: Snapshot, *, lists: bool = False) -> None:
    """Write what has changed in the game and its seats, as a new version."""
    game = live.game
    row = Game.objects.filter(pk=game.pk, version=game.version)
    game.version += 1
    if not row.update(**game.take_changes()):
        raise Outdated
    _save_seats(live)
    notices.announce(Notice({game.id: game.version}, lists=lists, computer=game.computer_due is not None))


def delete(live: Snapshot) -> None:
    notices.announce_games(live.game.id, lists=True)
    live.game.delete()


def _save_seats(live: Snapshot) -> None:
    for seat in live.seats.values():
        if changes := seat.take_changes():
            Seat.objects.filter(pk=seat.pk).update(**changes)
