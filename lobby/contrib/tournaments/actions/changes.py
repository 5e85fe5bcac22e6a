"""The steps that changes to a tournament share.

Locks are taken in the lobby's order: a game, then `services.lock_seating`, then the tournament's row. So no
game is ended while a tournament is locked. Entries and pairings change only under their tournament's lock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lobby import services
from lobby.extensions import notify
from lobby.rules import gettext_noop

from ..models import Entry, State, Status, Tournament
from ..overview import Overview
from ..topics import publish


@contextmanager
def locked(tournament_id: str, *, seating: bool = False) -> Iterator[Tournament]:
    """A transaction that locks the tournament, and saves what changed in it. `seating` is to start games."""
    with transaction.atomic():
        if seating:
            services.lock_seating()
        tournament = next(iter(_lock(tournament_id)), None)
        if tournament is None:
            raise services.not_found()
        names = [field.attname for field in Tournament._meta.concrete_fields]
        before = {name: getattr(tournament, name) for name in names}
        yield tournament
        tournament.save(update_fields=[name for name in names if getattr(tournament, name) != before[name]])


@services.prepared
def _lock(tournament_id: str) -> QuerySet[Tournament]:
    return Tournament.objects.select_for_update().filter(pk=tournament_id)


def announce(tournament: Tournament) -> None:
    """Refresh its pages, outdate any pairings that are being worked out, and wake the scheduler."""
    tournament.version += 1
    if tournament.is_running:
        # Someone may have come or gone, so a round that could not be paired is tried again.
        tournament.lacks_opponents = False
    tournament.due = timezone.now()
    publish(tournament)


def require_unfinished(tournament: Tournament) -> None:
    if tournament.is_finished:
        raise services.not_allowed(gettext_noop("This tournament is over."))


def set_state(entry: Entry, state: State) -> None:
    entry.state = state
    entry.save(update_fields=["state"])
    notify(entry.player_id)


def begin(tournament: Tournament) -> None:
    now = timezone.now()
    tournament.status, tournament.starts = Status.RUNNING, now
    if tournament.is_arena:
        tournament.ends = now + timedelta(minutes=tournament.minutes or 0)
    else:
        tournament.round_ended = tournament.next_round_at = now
    publish(tournament)


def end_round_if_played(tournament: Tournament) -> None:
    if tournament.is_arena or tournament.pairings.filter(round=tournament.round, finished=None).exists():
        return
    tournament.round_ended = timezone.now()
    schedule_next_round(tournament)


def schedule_next_round(tournament: Tournament) -> None:
    if tournament.round_ended and tournament.pause is not None and not tournament.is_held:
        tournament.next_round_at = tournament.round_ended + timedelta(seconds=tournament.pause)


def finish(tournament: Tournament) -> list[str]:
    """Every ending passes through here. It returns the games still under way, which no longer count."""
    now = timezone.now()
    unfinished = tournament.pairings.filter(finished=None)
    game_ids = [game_id for game_id in unfinished.values_list("game_id", flat=True) if game_id]
    unfinished.update(finished=now, game_id=None, next_game_at=None)
    tournament.entries.update(game_id="")
    tournament.status, tournament.finished, tournament.next_round_at = Status.FINISHED, now, None
    store_ranks(tournament)
    notify(*tournament.entries.values_list("player", flat=True))
    publish(tournament)
    return game_ids


def store_ranks(tournament: Tournament) -> None:
    rows = Overview(tournament).rows if tournament.round else []
    for row in rows:
        row.entry.rank, row.entry.points = row.standing.rank, row.standing.points
    Entry.objects.bulk_update([row.entry for row in rows], ["rank", "points"])
