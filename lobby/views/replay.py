"""A game that is over: its replay and review, its files, and importing one."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone

from .. import actions, downloads, preferences, refusals, snapshots, wire
from ..actions import records, reviews
from ..guests import DOUBLE_CLICK
from ..pages import players, replay, table, words
from ..rules import Refusal
from ..snapshots import Snapshot
from ..upkeep import retention
from .base import Page, whole_number


class ReplayView(Page):
    def get(self, request: HttpRequest, kind_name: str, game_id: str) -> HttpResponse:
        live = snapshots.load(game_id, kind_name)
        you = live.admit(self.player)
        if not live.is_over:
            return redirect(live.game)
        retention.note_shown(live, you)
        progress, refusal = self.review(live, you)
        asked = whole_number(request.GET.get("move"))
        step = replay.turning_point(live, progress) if asked is None else asked
        step = len(live.moves) if step is None else min(step, len(live.moves))
        parts = replay.render(live, you, step, progress)
        if self.wants_json:
            return JsonResponse({"parts": parts, "step": step})
        board = table.board_of(live, you)
        seats = players.in_order(players.render(live, you, list(board.names), timezone.now()), you)
        context = {
            "kind": live.kind,
            "game": live.game,
            "parts": parts,
            "headline": words.headline(live, board),
            "seats": [(number, who, "") for number, who, _clock in seats],
            "terms": words.terms(live.game, live.options),
            "formats": list(records.writable_formats(live.kind)),
            "has_picture": live.kind.picture(board) is not None,
            "is_reviewing": progress and not progress.is_complete,
            "preferences": preferences.offered(live.kind),
            "refusal": refusal and refusals.words_of(refusal),
        }
        return self.page("lobby/replay.html", context)

    def post(self, request: HttpRequest, kind_name: str, game_id: str) -> HttpResponse:
        if self.player is None:
            raise refusals.not_a_player()
        step = whole_number(request.POST.get("step")) or 0
        live = actions.try_again(
            game_id, self.player, step, address=self.address, key=self.form_key, key_lasts=DOUBLE_CLICK
        )
        return redirect(live.game)

    def review(self, live: Snapshot, you: int | None) -> tuple[reviews.Progress | None, Refusal | None]:
        """Opening the replay of your own game is asking for its review."""
        if self.player is None or you is None or live.kind.judge() is None:
            return None, None
        try:
            return reviews.ask_for_review(live, self.player, address=self.address), None
        except Refusal as refusal:
            return None, refusal


class FileView(Page):
    def get(self, request: HttpRequest, kind_name: str, game_id: str, suffix: str) -> HttpResponse:
        live = snapshots.load(game_id, kind_name)
        you = live.admit(self.player)
        if suffix != "svg":
            return downloads.record(live, suffix)
        records.require_finished(live)
        picture = live.kind.picture(replay.board_at(live, you, len(live.moves)))
        if picture is None:
            raise refusals.not_found()
        return downloads.attachment(picture.encode(), "image/svg+xml", f"{kind_name}-{game_id}.svg")


class ImportView(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page("lobby/import.html", {})

    def post(self, request: HttpRequest) -> HttpResponse:
        pasted, upload = request.POST.get("text", ""), request.FILES.get("file")
        try:
            records.allow_import(self.player, self.address)
            # By the header, since a server may have kept only the start of a huge upload.
            if (whole_number(request.headers.get("Content-Length")) or 0) > 2 * records.LARGEST:
                raise wire.too_large(records.LARGEST)
            record = records.read_record(upload.read() if upload else pasted.encode(errors="replace"))
            live = records.import_record(self.writer(), record)
        except Refusal as refusal:
            # In the form, where it stays while the fault is looked for.
            context = {"text": pasted, "fault": refusals.words_of(refusal), "refusal": None}
            return self.page("lobby/import.html", context, refusal)
        return redirect("lobby:replay", live.game.kind, live.game.id)
