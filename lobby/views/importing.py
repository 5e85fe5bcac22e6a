"""Importing a game from a file or from pasted text, and sharing an import."""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from lobby.actions import records
from lobby.core import json_input, refusals
from lobby.core.text import parse_whole_number
from lobby.records import Record, note
from lobby.rules import Refusal, gettext_noop

from .base import PageView


class ImportView(PageView):
    """Imports a game. A file of several gets a list to choose from, in a form that carries the file back."""

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.form({})

    def post(self, request: HttpRequest) -> HttpResponse:
        pasted, rule = request.POST.get("text", ""), request.POST.get("rule") or None
        has_both = bool(pasted.strip()) and ("file" in request.FILES or "upload" in request.POST)
        number = parse_whole_number(request.POST.get("game"))
        context: dict[str, Any] = {"text": pasted, "rule": rule, "game": str(number), "has_both": has_both}
        try:
            records.allow_import(self.player, self.address)
            raw = self.content(pasted)
            found = records.read_or_list_upload(raw, self.player, self.address, rule=rule)
            if not isinstance(found, Record):
                titles = [(str(count), title) for count, title in enumerate(found, 1)]
                context |= {"titles": titles, "upload": b64encode(raw).decode()}
                if number is None:
                    return self.form(context)
                found = records.read_upload(raw, self.player, self.address, rule=rule, game=number)
            if has_both:
                message = gettext_noop("The pasted text was left out, since there was a file too.")
                found = found.with_note(note(message))
            snapshot = records.import_record(self.get_or_create_player(), found)
        except Refusal as refusal:
            # The refusal is shown in the form, so that it stays visible while the player corrects the text.
            return self.form(context | {"fault": refusals.message_of(refusal), "refusal": None}, refusal)
        return redirect("lobby:replay", snapshot.game.kind, snapshot.game.id)

    def content(self, pasted: str) -> bytes:
        # The size is read from the header, since a server may have kept only the start of a huge upload.
        if (
            parse_whole_number(self.request.headers.get("Content-Length")) or 0
        ) > 2 * records.MAX_UPLOAD_BYTES:
            raise json_input.too_large(records.MAX_UPLOAD_BYTES)
        if upload := self.request.FILES.get("file"):
            return bytes(upload.read())
        if encoded := self.request.POST.get("upload"):
            with suppress(ValueError):
                return b64decode(encoded, validate=True)
        if not pasted.strip():
            raise Refusal("bad_record", gettext_noop("Choose a file, or paste a record."))
        return pasted.encode(errors="replace")

    def form(self, context: dict[str, Any], refusal: Refusal | None = None) -> HttpResponse:
        rules = {name: gettext(title) for name, title in records.rule_choices().items()}
        return self.page("lobby/import.html", {"rules": rules, **context}, refusal)


class SharingView(PageView):
    def post(self, request: HttpRequest, game_id: str) -> HttpResponse:
        if self.player is None:
            raise refusals.not_a_player()
        game = records.share_import(game_id, self.player, is_shared="share" in request.POST).game
        return redirect(reverse("lobby:replay", args=[game.kind, game.id], fragment="sharing"))
