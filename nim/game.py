from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.games import Board, Kind, Level, Preset, register
from lobby.rules import Outcome

from . import computer, drawing
from .forms import NimForm
from .models import NimOptions
from .rules import Options


@register
class Nim(Kind):
    name = "nim"
    title = _("Nim")
    tagline = _("Take a few jewels at a time. Whoever takes the last one loses.")
    options = Options
    model = NimOptions
    form = NimForm
    presets = [Preset("dealt", _("A fresh deal"), _("10 to 29 jewels, and a limit of 2 to 6 a move."))]
    levels = [
        Level("easy", _("Easy"), computer.easy),
        Level("classic", _("Classic"), computer.classic, is_default=True),
        Level("perfect", _("Perfect"), computer.perfect),
    ]
    rematch_title = _("Deal again")
    swaps_seats_with_computer = False
    stylesheets = ["nim/board.css"]

    def describe(self, options: Options) -> str:
        start = options.start()
        return gettext("%(pile)s jewels, up to %(most)s a move") % {
            "pile": start.stones,
            "most": start.max_take,
        }

    def explain(self, board: Board, outcome: Outcome) -> str:
        loser = 1 - (outcome.winner or 0)
        is_left = any(board.view.piles)
        if loser == board.you:
            return (
                gettext("The last jewel is left for you.") if is_left else gettext("You took the last jewel.")
            )
        if is_left:
            return gettext("The last jewel is left for %(name)s.") % {"name": board.names[loser]}
        return gettext("%(name)s took the last jewel.") % {"name": board.names[loser]}

    def prompt(self, board: Board) -> str | None:
        return gettext("Whoever takes the last jewel loses.")

    def board_context(self, board: Board) -> dict[str, Any]:
        return drawing.context(board)
