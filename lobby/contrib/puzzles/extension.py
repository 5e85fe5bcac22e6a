from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from lobby import extensions
from lobby.extensions import Link, PurgeTask
from lobby.games import kinds
from lobby.models import Game, Player

from . import daily, receivers  # noqa: F401 (the receivers connect themselves)
from .models import Attempt, DailyResult, Deal

KEEP_DAYS = timedelta(days=30)


@extensions.register
class Puzzles(extensions.Extension):
    name = "puzzles"
    urls = f"{__package__}.urls"
    api_router = f"{__package__}.api.router"
    stylesheets = ["puzzles/today.css"]
    scripts = ["puzzles/time-zone.js"]

    def header_links(self, player: Player | None) -> Sequence[Link]:
        return [Link(_("Puzzles"), reverse("lobby:puzzles:index"))]

    def front_page_banner(self, request: HttpRequest, player: Player | None) -> str:
        today = daily.summary(player, daily.local_time(request).date())
        return render_to_string("puzzles/today.html", {"today": today, "has_more": True})

    def replay_panel(self, request: HttpRequest, player: Player | None, game: Game) -> str:
        if player is None or kinds[game.kind].has_secrets or not kinds[game.kind].judge():
            return ""
        return render_to_string("puzzles/replay_panel.html")

    def purge_tasks(self) -> Sequence[PurgeTask]:
        long_ago = daily.today() - KEEP_DAYS
        game_is_gone = ~Exists(Game.objects.filter(pk=OuterRef("game_id")))
        return [
            PurgeTask("Old daily results", DailyResult.objects.filter(day__lt=long_ago)),
            PurgeTask("Old daily deals", Deal.objects.filter(day__lt=long_ago)),
            PurgeTask("Retries of deleted games", Attempt.objects.filter(game_is_gone).exclude(game_id="")),
        ]
