from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.games import Board, Kind, Level, Preset, register
from lobby.rules import Outcome

from . import computer, drawing
from .forms import GomokuForm
from .models import GomokuOptions
from .records import FORMATS
from .rules import Options


@register
class Gomoku(Kind):
    name = "gomoku"
    title = _("Gomoku")
    tagline = _("Five stones in a row. A minute to learn, and years to master.")
    options = Options
    model = GomokuOptions
    form = GomokuForm
    presets = [
        Preset("standard", _("Standard"), _("15 by 15, five in a row.")),
        Preset("small", _("Small"), _("5 by 5, four in a row."), {"size": 5, "line": 4}),
    ]
    levels = [Level("easy", _("Easy"), computer.easy)]
    formats = FORMATS
    stylesheets = ["gomoku/board.css"]

    def describe(self, options: Options) -> str:
        return gettext("%(size)s×%(size)s, %(line)s in a row") % {"size": options.size, "line": options.line}

    def explain(self, board: Board, outcome: Outcome) -> str:
        if outcome.winner is None:
            return gettext("The board is full.")
        if outcome.winner == board.you:
            return gettext("You completed a line.")
        return gettext("%(name)s completed a line.") % {"name": board.names[outcome.winner]}

    def prompt(self, board: Board) -> str | None:
        if board.you is None:
            return None
        return gettext("You play black.") if board.you == 0 else gettext("You play white.")

    def board_context(self, board: Board) -> dict[str, Any]:
        return drawing.context(board)
