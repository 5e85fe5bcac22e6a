"""The figures and the chart at the top of the admin's front page."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from lobby.core.addresses import has_untrusted_proxy
from lobby.games import kinds
from lobby.models import PRESENT_FOR, Attendance, DailyCount, Game, Player, Report, Switches
from lobby.play.processes import LEASE

DAYS = 30
HEIGHT = 100
REPORTS_SHOWN = 5


def overview(request: HttpRequest) -> dict[str, Any]:
    context: dict[str, Any] = {"has_untrusted_proxy": has_untrusted_proxy(request)}
    if request.user.has_perm("lobby.view_report"):
        waiting = Report.objects.open()
        context["reports"] = {"count": waiting.count(), "oldest": waiting[:REPORTS_SHOWN]}
    if request.user.has_perm("lobby.view_game"):
        now = timezone.now()
        connected = Attendance.objects.filter(process__seen__gt=now - LEASE).values("player")
        context["games"] = {
            "live": Game.objects.active().count(),
            "online": Player.objects.filter(
                Q(last_request__gt=now - PRESENT_FOR) | Q(pk__in=connected)
            ).count(),
            **_chart(),
        }
    if request.user.has_perm("lobby.view_switches"):
        context["switches"] = Switches.read()
    return context


def _chart() -> dict[str, Any]:
    """Return the context for a chart of games a day, with the kinds stacked in each bar.

    The SVG's x unit is a day, and its y unit is 1% of the tallest bar.
    """
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    counts = {(it.day, it.kind): it.games for it in DailyCount.objects.filter(day__gte=days[0])}
    tallest = max(sum(counts.get((day, name), 0) for name in kinds) for day in days)
    bars = []
    for x, day in enumerate(days):
        top = float(HEIGHT)
        for shade, (name, kind) in enumerate(kinds.items()):
            if games := counts.get((day, name)):
                height = HEIGHT * games / tallest
                top -= height
                place = {"x": str(x), "y": f"{top:.2f}", "height": f"{height:.2f}"}
                bars.append({**place, "shade": shade % 4, "day": day, "kind": kind.title, "games": games})
    legend = [
        (shade % 4, kind.title, sum(counts.get((day, name), 0) for day in days))
        for shade, (name, kind) in enumerate(kinds.items())
    ]
    return {"bars": bars, "legend": legend, "tallest": tallest, "first": days[0], "last": days[-1]}
