"""Server processes: their leases and subscriptions, and the refunds for one that has stalled."""

import os
import socket
from collections import defaultdict
from collections.abc import Callable, Collection, Set
from datetime import datetime, timedelta

import psutil
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from lobby.core import arrivals
from lobby.models import Attendance, Game, Player, Process, Seat, Subscription

from . import downtime

#: A process that has not renewed its row for this long has died, and its sockets with it.
LEASE = timedelta(seconds=60)
#: How long past a deadline its game waits for a process that may hold a move which was sent in time.
LONGEST_HOLD = timedelta(seconds=10)
HOST = socket.gethostname()[:255]


def renew(process_id: str, backlog: float = 0, channel: str = "") -> bool:
    """Extend a process's lease. Return False if it had none, and so must list its sockets afresh.

    `backlog` is the age in seconds of its oldest unanswered request.
    """
    now = timezone.now()
    fields = {"seen": now, "answered_until": now - timedelta(seconds=backlog), "channel": channel}
    renewed = Process.objects.filter(pk=process_id).update(**fields)
    if not renewed:
        Process.objects.create(pk=process_id, host=HOST, pid=os.getpid(), **fields)
    return bool(renewed)


def refund_own_stall(process_id: str) -> None:
    """Refund the players of a process that missed beats. The others check too seldom to do all of it."""
    for process in Process.objects.filter(pk=process_id):
        _refund_players(process, timezone.now())


def check_others(process_id: str, on_retired: Callable[[Process], object] | None = None) -> bool:
    """Retire dead processes and refund the players on stalled ones. Return whether any other is left."""
    others = list(Process.objects.exclude(pk=process_id))
    now, left = timezone.now(), len(others)
    for process in others:
        if process.seen < now - downtime.LONGEST_GAP:
            _refund_players(process, now)
            if process.seen <= now - LEASE or _has_exited(process):
                retire(process.pk)
                left -= 1
                if on_retired:
                    on_retired(process)
    return left > 0


@transaction.atomic
def retire(process_id: str) -> None:
    """Delete a process's rows. Its players did not leave by choice, so their absence counts only from now."""
    Player.objects.filter(attendance__process=process_id).update(last_seen=timezone.now())
    Process.objects.filter(pk=process_id).delete()


@transaction.atomic
def record_subscriptions(process_id: str, added: Set[str], removed: Set[str]) -> None:
    if removed:
        Subscription.objects.filter(process=process_id, game_id__in=removed).delete()
    rows = [Subscription(process_id=process_id, game_id=game_id) for game_id in added]
    Subscription.objects.bulk_create(rows, ignore_conflicts=True)


def subscribers(game_ids: Collection[str], *, but: str) -> dict[str, list[str]]:
    """Return, for each other process's id, those of the games on which it has a socket."""
    rows = Subscription.objects.filter(game_id__in=game_ids).exclude(process=but)
    found = defaultdict(list)
    for process_id, game_id in rows.values_list("process", "game_id"):
        found[process_id].append(game_id)
    return found


def may_hold_a_move(now: datetime) -> Q:
    """Return a filter for the overdue games in which a process may yet store a move that came in time."""
    behind = Process.objects.filter(answered_until__lt=OuterRef("deadline"))
    return Q(Exists(behind), deadline__gt=now - LONGEST_HOLD)


def is_waiting_for_stalled_process(game: Game, now: datetime) -> bool:
    """Return whether this process, or one that is far behind, may hold a move sent in time in this game."""
    if game.deadline is None or game.deadline <= now - LONGEST_HOLD:
        return False
    if arrivals.running and arrivals.running.backlog() > (now - game.deadline).total_seconds():
        return True
    return Process.objects.filter(answered_until__lt=min(game.deadline, now - downtime.LONGEST_GAP)).exists()


def _has_exited(process: Process) -> bool:
    """Return whether a process on this host has exited. A restarted container reuses its old pid."""
    if process.host != HOST or process.pid is None:
        return False
    return process.pid == os.getpid() or not psutil.pid_exists(process.pid)


def _refund_players(process: Process, now: datetime) -> None:
    """Stop the clocks of those whose only sockets are on a stalled process."""
    elsewhere = Attendance.objects.filter(process__seen__gte=now - downtime.LONGEST_GAP).values("player")
    timed = Game.objects.timed()
    seats = Seat.objects.filter(~Q(player__in=elsewhere), player__attendance__process=process, game__in=timed)
    rows = seats.values_list("game", "number", "game__to_act")
    if waiting := [game_id for game_id, number, to_act in rows if number in to_act]:
        downtime.refund(timed.filter(pk__in=waiting), process.seen, now)
