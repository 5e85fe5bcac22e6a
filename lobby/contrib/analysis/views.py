"""The pages that list analyses, open a game on the analysis board and report an analysis."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from lobby import services
from lobby.analysis import Node
from lobby.games import kinds
from lobby.models import is_id
from lobby.rules import gettext_noop
from lobby.views import PageView

from . import encoding, engine, saving
from .models import Analysis
from .tree import START, Tree

#: The most characters of an analysis's text that a report copies.
REPORTED_TEXT = 2000


class IndexView(PageView):
    """Links to a new board of each kind, and lists the visitor's saved analyses."""

    def get(self, request: HttpRequest) -> HttpResponse:
        own = saving.available().filter(player=self.player).defer("nodes") if self.player else None
        saved = [] if own is None else [(it, kinds[it.kind]) for it in own.order_by("-updated")]
        return self.page("analysis/index.html", {"open_kinds": engine.open_kinds(), "saved": saved})

    def post(self, request: HttpRequest) -> HttpResponse:
        if self.player and is_id(pk := request.POST.get("delete", "")):
            Analysis.objects.filter(pk=pk, player=self.player).delete()
        return redirect("lobby:analysis:index")


class GameView(PageView):
    """Opens a finished or imported game on the board."""

    def get(self, request: HttpRequest, game_id: str) -> HttpResponse:
        game = services.read_game(game_id, self.player)
        engine.require_open(game.kind)
        if game.game.outcome is None:
            raise services.not_allowed(gettext_noop("A game can be analysed once it is over."))
        nodes = [START, *(Node(index, move) for index, (_seat, move) in enumerate(game.moves))]
        step = encoding.number_in(request.GET.get("move"), len(game.moves))
        return redirect(encoding.address(Tree(game.kind, game.options, nodes).at(step)))


class ReportView(PageView):
    def post(self, request: HttpRequest, pk: str) -> HttpResponse:
        analysis = saving.find(pk, self.player)
        services.report_text(
            self.get_or_create_player(),
            request.POST.get("reason", ""),
            author=analysis.player,
            content=analysis.text[:REPORTED_TEXT],
            about=analysis,
            address=self.address,
        )
        messages.success(request, gettext("Thank you. A moderator will look at this analysis."))
        return redirect(analysis)
