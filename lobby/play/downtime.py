"""Refunding the site's stalls to the players' clocks. docs/rules.md states the rule and its bounds.

Every scheduler renews one heartbeat row. Whoever is first to act after a gap in it, be it a scheduler or a
move, refunds the gap to the waiting games. A step of the system clock looks like such a gap, or like a
negative one, and is corrected in the same way.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import DateTimeField, DurationField, ExpressionWrapper, F, Q, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from lobby import signals
from lobby.core import arrivals
from lobby.models import Game, GameQuerySet, Heartbeat, Player, Review

BEAT_EVERY = 0.25
#: A gap between two beats of up to this is only a late beat.
LONGEST_GAP = timedelta(seconds=0.75)
#: A gap of up to this is refunded only to clocks. A longer gap also extends every other wait.
LONGEST_STALL = timedelta(seconds=2.5)
#: Without a beat for this long, no scheduler is running.
STOPPED_AFTER = timedelta(seconds=5)

#: The heartbeat's `settled` as this process last saw it, which saves reading it for every move.
_last_settled: datetime | None = None


def beat() -> None:
    """Record that the site is up. This is normally one statement, so a process that freezes holds no lock."""
    global _last_settled
    now = timezone.now()
    on_time = Heartbeat.objects.filter(settled__range=(now - LONGEST_GAP, now + LONGEST_GAP))
    if on_time.update(beat=now, settled=Greatest("settled", Value(now))):
        _last_settled = now
    else:
        Heartbeat.objects.get_or_create(pk=1, defaults={"beat": now, "settled": now})
        _refund_gap()
        Heartbeat.objects.update(beat=timezone.now())


def refund_pending() -> None:
    """Refund any gap that is owed. Call it before judging a deadline or charging a clock."""
    if is_refund_pending():
        _refund_gap()


def is_refund_pending() -> bool:
    global _last_settled
    if _last_settled is None or _is_gap(_last_settled):
        _last_settled = Heartbeat.objects.values_list("settled", flat=True).first()
    return _last_settled is not None and _is_gap(_last_settled)


def is_up() -> bool:
    """Return whether the heartbeat was on time a moment ago, without a query."""
    return _last_settled is not None and not _is_gap(_last_settled)


def accounted_until() -> datetime:
    """Return the moment until which downtime has been refunded. A later deadline may yet be extended."""
    return Heartbeat.objects.values_list("settled", flat=True).first() or timezone.now()


def is_beating() -> bool:
    return Heartbeat.objects.filter(beat__gt=timezone.now() - STOPPED_AFTER).exists()


def sent_at(game: Game, now: datetime) -> datetime:
    """Return the moment by which this game's clock judges the request that is being handled.

    That is the request's arrival, unless the game has since been refunded part of the wait.
    """
    arrived = now - timedelta(seconds=arrivals.waited())
    return min(now, max(arrived, game.refunded_until or arrived))


@transaction.atomic
def refund(games: GameQuerySet, start: datetime, end: datetime) -> None:
    """Extend each game's wait by the part of this period that fell in it, and was not refunded before."""
    charged_from = Greatest("since", Coalesce("refunded_until", "since"), Value(start))
    owed = ExpressionWrapper(Value(end, DateTimeField()) - charged_from, DurationField())
    _postpone(games.filter(~Q(refunded_until__gte=end), since__lt=end), owed, refunded_until=end)


def _is_gap(settled: datetime) -> bool:
    return abs(timezone.now() - settled) > LONGEST_GAP


@transaction.atomic
def _refund_gap() -> None:
    global _last_settled
    _last_settled = None
    start = Heartbeat.objects.select_for_update().get().settled
    if not _is_gap(start):
        return
    end = timezone.now()
    playing = Player.objects.filter(pk__in=Game.objects.active().values("seats__player"))
    if end < start:
        _postpone(Game.objects.unfinished(), end - start, refunded_until=end)
        playing.update(last_seen=F("last_seen") + (end - start))
        Game.objects.filter(computer_due__gt=end).update(computer_due=end)
        Review.objects.filter(due__gt=end).update(due=end)
    elif end - start <= LONGEST_STALL:
        refund(Game.objects.timed(), start, end)
    else:
        refund(Game.objects.unfinished(), start, end)
        playing.filter(last_seen__lte=start + LONGEST_STALL).update(last_seen=F("last_seen") + (end - start))
    if not timedelta() < end - start <= LONGEST_STALL:
        signals.downtime_refunded.send(Heartbeat, start=start, length=end - start)
    # `end` would not do: on a large site, the time that the refund took would look like another gap.
    Heartbeat.objects.update(settled=timezone.now())


def _postpone(games: GameQuerySet, by: Any, **fields: datetime) -> None:
    games.touch(**{name: F(name) + by for name in ("since", "deadline", "ends_by")}, lists=False, **fields)
