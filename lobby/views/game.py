from typing import Any, ClassVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from .. import actions, preferences, refusals, snapshots
from ..actions.dispatch import Action, read_action
from ..pages import players, table, words
from ..routing import socket_path
from ..rules import Refusal
from ..snapshots import Snapshot
from ..upkeep import retention
from .base import Page

#: The fields of the page's forms that each action reads, and their types.
FIELDS: dict[str, dict[str, type]] = {
    "move": {"move": str, "turn": int},
    "chat": {"text": str},
    "accept": {"offer": int},
    "decline": {"offer": int},
}


class GameView(Page):
    """A game's page. Its forms post here when there is no JavaScript, and joining always does."""

    kind_name: ClassVar[str]
    template_name = "lobby/game.html"

    def get(self, request: HttpRequest, game_id: str) -> HttpResponse:
        if "here" in request.GET:
            # Without JavaScript, a hidden frame keeps asking for this, so that a thinking player is present.
            response = HttpResponse("<!doctype html><title>.</title>", headers={"Refresh": "10"})
            response["X-Frame-Options"] = "SAMEORIGIN"
            return response
        return self.show(game_id)

    def post(self, request: HttpRequest, game_id: str) -> HttpResponse:
        try:
            live = self.act(snapshots.load(game_id, self.kind_name))
        except Refusal as refusal:
            return self.show(game_id, refusal)
        if live is None:
            return redirect("lobby:home")
        is_rematch = live.game.rematch and request.POST.get("action") in {"offer_rematch", "accept"}
        return redirect(f"lobby:{self.kind_name}:game", live.game.rematch if is_rematch else game_id)

    def act(self, live: Snapshot) -> Snapshot | None:
        """Carry out what was posted. None if that deleted the game."""
        if self.request.POST.get("action") == "join":
            return actions.join(live.game.id, self.writer(), address=self.address)
        if self.player is None:
            raise refusals.not_a_player()
        return actions.perform(live.game.id, self.player, self.posted_action(), address=self.address)

    def posted_action(self) -> Action:
        posted = self.request.POST
        sent: dict[str, Any] = {"action": posted.get("action", "")}
        for name, read in FIELDS.get(sent["action"], {}).items():
            if name in posted:
                try:
                    sent[name] = read(posted[name])
                except ValueError:
                    sent[name] = posted[name]
        return read_action(sent)

    def show(self, game_id: str, refusal: Refusal | None = None) -> HttpResponse:
        try:
            live = snapshots.load(game_id, self.kind_name)
            you = live.admit(self.player)
        except Refusal as closed:
            return self.closed(refusal if refusal and refusal.code == "game_full" else closed)
        if live.game.imported:
            return redirect("lobby:replay", self.kind_name, game_id)
        retention.note_shown(live, you)
        draft = self.request.POST.get("text", "")
        is_writing = bool(draft) or "write" in self.request.GET
        may_type_a_move = you in live.game.to_act and live.game.hint != ""
        page = table.render(live, you, f"{self.request.scheme}://{self.request.get_host()}")
        context = {
            "kind": live.kind,
            "game": live.game,
            "you": you,
            "terms": words.terms(live.game, live.options),
            "page": page,
            "seats": players.in_order(page.parts, you),
            "preferences": preferences.offered(live.kind),
            "socket": socket_path(self.kind_name, game_id),
            "has_chat": you is not None,
            "draft": draft,
            "is_paused": is_writing,
            # Without JavaScript a refresh stands in for the socket, but never while something may be typed.
            "refreshes": not (may_type_a_move or is_writing or live.game.rematch),
        }
        return self.page(self.template_name, context, refusal)
