from datetime import timedelta

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone

from .. import actions, preferences, refusals
from ..actions import pairing
from ..games import kinds
from ..guests import DOUBLE_CLICK
from ..models import Opponent, Seek
from ..pages import words
from ..rules import Refusal
from .base import Page

OFFER_COMPUTER_AFTER = timedelta(seconds=8)


class PairingView(Page):
    """The waiting room. A post joins the queue. After that a reload, or the page's script, stays in it."""

    def get(self, request: HttpRequest, kind_name: str) -> HttpResponse:
        seek = self.seek(kind_name)
        if self.player and seek and (live := actions.pair(self.player, kind_name, address=self.address)):
            return redirect(live.game)
        kind = kinds[kind_name]
        offer_in = max(timedelta(), seek.created + OFFER_COMPUTER_AFTER - timezone.now()) if seek else None
        context = {
            "kind": kind,
            "preferences": [it for it in preferences.COMMON if it.name == "notify"],
            "is_waiting": seek is not None,
            "offer_in": offer_in and f"{offer_in.total_seconds():.1f}",
            "terms": [kind.presets[0].title, words.clock_terms(pairing.CLOCK)],
        }
        return self.page("lobby/pairing.html", context)

    def post(self, request: HttpRequest, kind_name: str) -> HttpResponse:
        if request.POST.get("action") in {"leave", "computer"}:
            return self.leave(kind_name, request.POST["action"])
        try:
            live = actions.pair(self.writer(), kind_name, address=self.address)
        except Refusal as refusal:
            if not self.wants_json:
                raise
            return JsonResponse(refusals.as_json(refusal), status=refusals.status_of(refusal))
        if self.wants_json:
            return JsonResponse({"url": live and live.game.get_absolute_url()})
        return redirect(live.game) if live else redirect("lobby:pairing", kind_name)

    def leave(self, kind_name: str, action: str) -> HttpResponse:
        if self.player:
            pairing.stop_seeking(self.player, kind_name)
        if self.seek(kind_name):
            # An opponent came in the same moment, and is waiting at the board.
            return redirect("lobby:pairing", kind_name)
        if action == "leave":
            return redirect("lobby:home")
        terms = actions.Terms(kind_name, kinds[kind_name].presets[0].options, Opponent.COMPUTER)
        live = actions.create_game(
            self.writer(), terms, address=self.address, key=self.form_key, key_lasts=DOUBLE_CLICK
        )
        return redirect(live.game)

    def seek(self, kind_name: str) -> Seek | None:
        return pairing.standing_seek(self.player, kind_name) if self.player else None
