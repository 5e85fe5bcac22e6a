"""The daily challenge: the day, a player's results and streak, and moves in a hunt."""

from datetime import date, datetime, timedelta
from functools import cache
from random import SystemRandom
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from django.db import transaction
from django.db.models import Max
from django.http import HttpRequest
from django.utils import timezone

from lobby.games import Kind, kinds
from lobby.models import Player
from lobby.puzzles import Hunt
from lobby.rules import Refusal, gettext_noop

from .models import DailyResult, Deal

DAY = timedelta(days=1)
#: The cookie in which `time-zone.js` names the visitor's time zone.
TIME_ZONE_COOKIE = "parlour_time_zone"
#: Yesterday's challenge counts for this long after midnight. A visitor may have begun it, and looking stores
#: nothing.
AFTER_MIDNIGHT = timedelta(hours=2)


class Summary(NamedTuple):
    #: Each kind that has a challenge, and whether the player has finished it today.
    challenges: list[tuple[Kind, bool]]
    #: The days in a row with a finished challenge. The streak lasts until the end of the first day that is
    #: missed.
    streak: int


def today() -> date:
    """Return the date in the site's time zone. A visitor's own comes from `local_time`."""
    return timezone.localdate(timezone=timezone.get_default_timezone())


def local_time(request: HttpRequest) -> datetime:
    """Return the time in the zone that the visitor's browser named, or else in the site's."""
    name = request.COOKIES.get(TIME_ZONE_COOKIE)
    zone = ZoneInfo(name) if name and name in _zone_names() else timezone.get_default_timezone()
    return timezone.localtime(timezone=zone)


def is_open(player: Player | None, kind_name: str, day: date, now: datetime) -> bool:
    """Return whether a day's challenge still counts: it is today's, or yesterday's and was begun in time."""
    if day in {now.date(), (now - AFTER_MIDNIGHT).date()}:
        return True
    return day == now.date() - DAY and result_of(player, kind_name, day).pk is not None


def summary(player: Player | None, day: date | None = None) -> Summary:
    day = day or today()
    results = DailyResult.objects.filter(player=player, day__gte=day - DAY, streak__gt=0)
    rows = list(results.values_list("kind", "day", "streak")) if player else []
    finished = {kind_name for kind_name, when, _streak in rows if when == day}
    challenges = [(kind, name in finished) for name, kind in kinds.items() if kind.puzzles() or kind.hunt()]
    return Summary(challenges, max((streak for _kind, _day, streak in rows), default=0))


def result_of(player: Player | None, kind_name: str, day: date) -> DailyResult:
    stored = DailyResult.objects.filter(player=player, kind=kind_name, day=day).first() if player else None
    return stored or DailyResult(kind=kind_name, day=day)


def locked_result(player: Player, kind_name: str, day: date) -> DailyResult:
    return DailyResult.objects.select_for_update().get_or_create(player=player, kind=kind_name, day=day)[0]


def finish(result: DailyResult) -> None:
    """Set a result's streak, and the next day's if that was finished first. The caller saves the result."""
    own = DailyResult.objects.filter(player=result.player_id)
    result.streak = own.filter(day=result.day - DAY).aggregate(days=Max("streak", default=0))["days"] + 1
    own.filter(day=result.day + DAY, streak__gt=0).update(streak=result.streak + 1)


def keep_moves(player: Player, kind_name: str, day: date, moves: list[str], *, is_solved: bool) -> None:
    """Store how far the player has got with the day's puzzle, so that its page reopens there."""
    with transaction.atomic():
        result = locked_result(player, kind_name, day)
        if is_solved or not result.is_finished:
            result.moves = moves
            result.save(update_fields=["moves"])


def move_in_hunt(player: Player, kind_name: str, hunt: Hunt, day: date, text: str) -> None:
    deal, _ = Deal.objects.get_or_create(
        day=day, kind=kind_name, defaults={"secret": hunt.deal(SystemRandom())}
    )
    with transaction.atomic():
        result = locked_result(player, kind_name, day)
        if result.is_finished:
            raise Refusal("game_over", gettext_noop("This puzzle is already over."))
        result.moves = [*result.moves, hunt.read(deal.secret, result.moves, text)]
        if hunt.state(deal.secret, result.moves).is_over:
            finish(result)
        result.save()


_zone_names = cache(available_timezones)
