from datetime import timedelta

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone

from lobby import actions
from lobby.actions import pairing
from lobby.core import refusals
from lobby.games import kinds
from lobby.models import Opponent, Seek
from lobby.players import identity, preferences
from lobby.rendering import wording
from lobby.rules import Refusal

from .base import PageView

OFFER_COMPUTER_AFTER = timedelta(seconds=8)


class PairingView(PageView):
    """Quick pairing's waiting room. A post joins the queue, and a reload or a script keeps the place."""

    def get(self, request: HttpRequest, kind_name: str) -> HttpResponse:
        seek = self.seek(kind_name)
        if self.player and seek and (snapshot := actions.pair(self.player, kind_name, address=self.address)):
            return redirect(snapshot.game)
        kind = kinds[kind_name]
        offer_in = max(timedelta(), seek.created + OFFER_COMPUTER_AFTER - timezone.now()) if seek else None
        context = {
            "kind": kind,
            "preferences": [it for it in preferences.COMMON if it.name == "notify"],
            "is_waiting": seek is not None,
            "offer_in": offer_in and f"{offer_in.total_seconds():.1f}",
            "terms": [kind.presets[0].title, wording.clock_terms(pairing.CLOCK)],
        }
        return self.page("lobby/pairing.html", context)

    def post(self, request: HttpRequest, kind_name: str) -> HttpResponse:
        if request.POST.get("action") in {"leave", "computer"}:
            return self.leave(kind_name, request.POST["action"])
        try:
            if self.wants_json and self.was_signed_out and not self.player:
                # Another tab may have just signed in, and a new guest would replace that session.
                raise identity.signed_out(request.path)
            snapshot = actions.pair(self.get_or_create_player(), kind_name, address=self.address)
        except Refusal as refusal:
            if not self.wants_json:
                raise
            return refusals.json_response(refusal)
        if self.wants_json:
            return JsonResponse({"url": snapshot and snapshot.game.get_absolute_url()})
        return redirect(snapshot.game) if snapshot else redirect("lobby:pairing", kind_name)

    def leave(self, kind_name: str, action: str) -> HttpResponse:
        if self.player:
            pairing.stop_seeking(self.player, kind_name)
        if self.seek(kind_name):
            # An opponent came in the same moment, and is waiting at the board.
            return redirect("lobby:pairing", kind_name)
        if action == "leave":
            return redirect("lobby:home")
        terms = actions.Terms(kind_name, kinds[kind_name].presets[0].options, Opponent.COMPUTER)
        snapshot = actions.create_game(self.get_or_create_player(), terms, address=self.address)
        return redirect(snapshot.game)

    def seek(self, kind_name: str) -> Seek | None:
        return pairing.current_seek(self.player, kind_name) if self.player else None
