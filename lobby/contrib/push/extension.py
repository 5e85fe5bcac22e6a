from datetime import timedelta

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from lobby import extensions
from lobby.extensions import Job, PurgeTask
from lobby.models import Game, Player, Status

from . import sending
from .models import Push, Subscription

#: A subscription is kept for as long as a session lasts. A browser that is still in use saves it again.
KEEP_SUBSCRIPTIONS = timedelta(days=365)
KEEP_PUSHES = timedelta(days=14)


@extensions.register
class WebPush(extensions.Extension):
    name = "push"
    urls = f"{__package__}.urls"
    api_router = f"{__package__}.api.router"
    jobs = [Job("push.send", sending.run, every=1, on_every_process=True)]
    service_worker_scripts = ["push/worker.js"]

    def settings_section(self, request: HttpRequest, player: Player | None) -> str:
        return render_to_string("push/settings.html", request=request)

    def game_panel(self, request: HttpRequest, player: Player | None, game: Game) -> str:
        """Offer notifications to a player who is about to wait, for an opponent or in a slow game."""
        if player is None or game.status == Status.FINISHED:
            return ""
        if game.status == Status.OPEN:
            is_waiting = game.creator_id == player.pk
        else:
            is_waiting = game.is_slow and (not game.watchable or game.seats.filter(player=player).exists())
        return render_to_string("push/offer.html", {"game": game}, request) if is_waiting else ""

    def purge_tasks(self) -> list[PurgeTask]:
        now = timezone.now()
        return [
            PurgeTask(
                "Old push subscriptions", Subscription.objects.filter(saved__lte=now - KEEP_SUBSCRIPTIONS)
            ),
            PurgeTask("Unsent pushes", Push.objects.filter(due__lte=now - KEEP_PUSHES)),
        ]
