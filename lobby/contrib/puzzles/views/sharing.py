"""Writes a daily result as text to share. The text has counts and symbols, and never a move."""

import textwrap

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lobby import services
from lobby.games import Kind

from ..models import DailyResult

SYMBOLS_IN_A_ROW = 10


def puzzle_result(request: HttpRequest, kind: Kind, result: DailyResult) -> str:
    tries = result.misses + 1
    words = ngettext("Solved in %(count)s try", "Solved in %(count)s tries", tries) % {"count": tries}
    symbols = "🟥" * min(result.misses, SYMBOLS_IN_A_ROW - 2) + "💡" * result.had_hint + "🟩"
    return as_text(request, kind, result, words, symbols)


def as_text(request: HttpRequest, kind: Kind, result: DailyResult, words: str, symbols: str) -> str:
    path = reverse("lobby:puzzles:daily", args=[kind.name])
    return "\n".join(
        [
            f"{kind.title} · {result.day.isoformat()}",
            words,
            *textwrap.wrap(symbols, SYMBOLS_IN_A_ROW),
            _("Days in a row: %(count)s") % {"count": result.streak},
            services.public_url(path, request.build_absolute_uri("/").rstrip("/")),
        ]
    )
