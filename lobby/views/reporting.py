from django.http import HttpRequest, HttpResponse

from .. import snapshots
from ..actions import reports
from ..models.moderation import REASON_LENGTH
from ..rules import Refusal
from .base import Page, whole_number


class ReportView(Page):
    """For a player about their opponent, and for anyone about an invitation."""

    def get(self, request: HttpRequest, kind_name: str, game_id: str) -> HttpResponse:
        return self.show(kind_name, game_id)

    def post(self, request: HttpRequest, kind_name: str, game_id: str) -> HttpResponse:
        live = snapshots.load(game_id, kind_name)
        accused = reports.accused_by(live, self.player)
        try:
            message_id = whole_number(request.POST.get("message"))
            reports.report(
                game_id, self.writer(), request.POST.get("text", ""), message_id, address=self.address
            )
            if "block" in request.POST and live.seat_of(self.player) is not None:
                reports.block_opponent(game_id, self.writer())
            elif "block" in request.POST and accused.player:
                reports.block(self.writer(), accused.player)
        except Refusal as refusal:
            return self.show(kind_name, game_id, refusal)
        return self.show(kind_name, game_id, sent=True)

    def show(
        self, kind_name: str, game_id: str, refusal: Refusal | None = None, sent: bool = False
    ) -> HttpResponse:
        live = snapshots.load(game_id, kind_name)
        accused, is_seated = reports.accused_by(live, self.player), live.seat_of(self.player) is not None
        context = {
            "game": live.game,
            "accused": accused.player,
            "is_seated": is_seated,
            "said": [message for message in live.chat if message.seat == accused.number] if is_seated else [],
            "text": self.request.POST.get("text", ""),
            "longest": REASON_LENGTH,
            "sent": sent,
        }
        return self.page("lobby/report.html", context, refusal)
