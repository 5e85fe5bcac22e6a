"""Renders the cross table's cells in Python, because a template takes ten times as long over them."""

from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from .models import Tournament
from .scoring import Format
from .tables import PLACEHOLDER, Cell, CrossRow, Mark
from .wording import figure


class CellRenderer:
    def __init__(self, tournament: Tournament, *, is_organiser: bool) -> None:
        self.is_matrix, self.is_organiser = tournament.format == Format.ROUND_ROBIN, is_organiser
        self.correct_url = escape(reverse("lobby:tournaments:correct", args=[tournament.pk, PLACEHOLDER]))
        self.uncounted, self.forfeit, self.corrected, self.correct, self.bye = map(
            escape, [_("not counted"), _("forfeit"), _("corrected"), _("Correct a result"), _("bye")]
        )

    def render(self, row: CrossRow) -> SafeString:
        cells = []
        for number, cell in enumerate(row.cells, start=1):
            classes = "cell self" if self.is_matrix and number == row.number else "cell"
            cells.append(f'<td class="{classes}">{self._content(cell) if cell else ""}</td>')
        return mark_safe("".join(cells))

    def _content(self, cell: Cell) -> str:
        html = "".join(map(self._mark, cell.marks))
        if cell.pairing.is_corrected:
            html += f' <abbr title="{self.corrected}">*</abbr>'
        if self.is_organiser and cell.opponent and cell.pairing.finished:
            url = self.correct_url.replace(PLACEHOLDER, str(cell.pairing.pk))
            html += f' <a href="{url}" aria-label="{self.correct}" title="{self.correct}">✎</a>'
        opponent = f"<bdi>{escape(str(cell.opponent))}</bdi>" if cell.opponent else self.bye
        opening = '<small class="unseen">' if self.is_matrix else "<small>"
        return f"{html} {opening}{opponent}</small> "

    def _mark(self, mark: Mark) -> str:
        if mark.is_uncounted:
            text = f'<abbr title="{self.uncounted}">×</abbr>'
        elif mark.score is None:
            text = "…"
        elif mark.is_forfeit:
            text = f'<abbr title="{self.forfeit}">{"+" if mark.score else "−"}</abbr>'
        else:
            text = figure(mark.score)
        return f'<a href="{escape(mark.url)}"> {text} </a>' if mark.url else f"<span> {text} </span>"
