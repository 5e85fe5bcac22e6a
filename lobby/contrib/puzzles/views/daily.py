from datetime import date
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from lobby import services
from lobby.games import Kind, kinds
from lobby.puzzles import Hunt
from lobby.rules import Refusal, gettext_noop
from lobby.views import PageView

from .. import attempts, catalogue, daily
from ..models import Deal
from .sharing import as_text


class DailyView(PageView):
    """Shows a kind's hunt of the day, or redirects to its puzzle of the day."""

    def get(self, request: HttpRequest, kind_name: str) -> HttpResponse:
        if kind_name in kinds and kinds[kind_name].puzzles():
            return redirect(catalogue.for_day(kind_name, self.today).url)
        return self.show(*self.hunt_of(kind_name), self.asked_day(kind_name) or self.today)

    def post(self, request: HttpRequest, kind_name: str) -> HttpResponse:
        (kind, hunt), day = self.hunt_of(kind_name), self.asked_day(kind_name)
        try:
            if day is None:
                raise services.not_allowed(gettext_noop("A new day has begun, with a new challenge."))
            player = self.get_or_create_player()
            daily.move_in_hunt(player, kind_name, hunt, day, request.POST.get("move", ""))
        except Refusal as refusal:
            return self.show(kind, hunt, day or self.today, refusal)
        return redirect(f"{request.path}?day={day.isoformat()}")

    @property
    def today(self) -> date:
        return daily.local_time(self.request).date()

    def asked_day(self, kind_name: str) -> date | None:
        """Return the day that the address names, if its challenge still counts."""
        try:
            day = date.fromisoformat(self.request.GET.get("day", ""))
        except ValueError:
            return None
        return day if daily.is_open(self.player, kind_name, day, daily.local_time(self.request)) else None

    def hunt_of(self, kind_name: str) -> tuple[Kind, Hunt]:
        if kind_name in kinds and (hunt := kinds[kind_name].hunt()):
            return kinds[kind_name], hunt
        raise services.not_found()

    def show(self, kind: Kind, hunt: Hunt, day: date, refusal: Refusal | None = None) -> HttpResponse:
        result = daily.result_of(self.player, kind.name, day)
        deal = Deal.objects.get(day=result.day, kind=kind.name) if result.moves else Deal()
        state, score = hunt.state(deal.secret, result.moves), hunt.describe_score(len(result.moves))
        context: dict[str, Any] = {
            "kind": kind,
            "title": _("Today’s challenge"),
            "board": hunt.draw(deal.secret, result.moves),
            "action": f"{self.request.path}?day={result.day.isoformat()}",
            "is_playable": not state.is_over,
            "mood": "yours",
            "heading": score if result.moves else _("Today’s challenge"),
            "detail": state.last or hunt.task,
        }
        if state.is_over:
            scores = {"yours": score, "par": hunt.describe_score(self.par(hunt, deal))}
            comparison = _("You: %(yours)s. The computer: %(par)s.") % scores
            context |= {
                "mood": "won",
                "heading": _("You beat the computer!")
                if len(result.moves) < (deal.par or 0)
                else _("Finished!"),
                "detail": comparison,
                "share": as_text(
                    self.request, kind, result, _("%(yours)s (the computer: %(par)s)") % scores, state.symbols
                ),
                "today": daily.summary(self.player, self.today),
            }
        return self.page("puzzles/table.html", context, refusal)

    def par(self, hunt: Hunt, deal: Deal) -> int:
        if deal.par is None:
            assert self.player
            deal.par = attempts.run(partial(hunt.par, deal.secret), self.player, self.address)
            deal.save(update_fields=["par"])
        return deal.par
