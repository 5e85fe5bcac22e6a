from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from lobby import extensions, services
from lobby.extensions import DeadlineJob, Job, Link, Notice, PurgeTask
from lobby.models import Game, Player

from . import listings, receivers, tables, wording  # noqa: F401 (the receivers connect themselves)
from .actions import creating, running
from .models import Entry, Pairing, Schedule, State, Tournament
from .scoring import MOST_DECIDERS
from .topics import ProjectorTopic, TournamentTopic

KEEP_FINISHED = timedelta(days=365)
#: For one that never had a round.
KEEP_UNPLAYED = timedelta(days=30)
ON_PROFILE = 10


@extensions.register
class Tournaments(extensions.Extension):
    name = "tournaments"
    urls = f"{__package__}.urls"
    api_router = f"{__package__}.api.router"
    topics = [TournamentTopic, ProjectorTopic]
    jobs = [
        Job("tournaments.advance", running.advance_due, every=0.5, on_every_process=True),
        DeadlineJob("tournaments.recur", Schedule.objects.all(), "opens", creating.open_scheduled, 30),
    ]

    def header_links(self, player: Player | None) -> list[Link]:
        return [Link(_("Tournaments"), reverse("lobby:tournaments:list"))]

    def front_page_card(self, request: HttpRequest, player: Player | None) -> str:
        return render_to_string("tournaments/card.html", {"tournaments": listings.for_front_page(player)})

    def profile_section(self, request: HttpRequest, player: Player | None, subject: Player) -> str:
        placed = Entry.objects.filter(player=subject, rank__isnull=False).exclude(state=State.REMOVED)
        playable = placed.filter(tournament__in=Tournament.objects.playable())
        entries = list(playable.select_related("tournament").order_by("-tournament__finished")[:ON_PROFILE])
        context = {"entries": entries, "is_you": player == subject}
        return render_to_string("tournaments/profile.html", context) if entries else ""

    def game_panel(self, request: HttpRequest, player: Player | None, game: Game) -> str:
        pairings = Pairing.objects.select_related("tournament", "first", "second")
        if not game.event_url or (pairing := pairings.filter(game_id=game.pk).first()) is None:
            return ""
        context = {
            "tournament": pairing.tournament,
            "stage": wording.stage(pairing.tournament),
            "game_number": len(pairing.game_ids),
            "decider": max(0, len(pairing.game_ids) - (pairing.tournament.games or 1)),
            "most_deciders": MOST_DECIDERS,
            "higher_seed": min(pairing.seats(0), key=lambda entry: entry.seed or 0),
            "is_playing": player and player.pk in [entry.player_id for entry in pairing.seats(0)],
        }
        return render_to_string("tournaments/game_panel.html", context)

    def notices(self, player: Player) -> list[Notice]:
        notices = []
        for entry in _needing_notice(player.pk):
            tournament = entry.tournament
            if entry.game_id:
                link = Link(_("Play"), tables.game_url(tournament, entry.game_id))
                notices.append(Notice(_("Your game has begun."), link, redirect=True))
            else:
                url = tournament.get_absolute_url()
                text = _("You missed a game, so you are not being paired.")
                back = Link(_("I am back"), f"{url}?action=join")
                notices.append(Notice(text, Link(str(tournament), url), buttons=[back]))
        return notices

    def purge_tasks(self) -> list[PurgeTask]:
        now = timezone.now()
        long_ago = now - KEEP_UNPLAYED
        unplayed = Q(round=0, created__lte=long_ago) & (Q(starts=None) | Q(starts__lte=long_ago))
        is_old = Q(finished__lte=now - KEEP_FINISHED)
        if services.keeps_accounts_history():
            with_account = Entry.objects.filter(player__user__isnull=False).values("tournament")
            is_old &= Q(organiser__user=None) & ~Q(pk__in=with_account)
        return [PurgeTask("Old tournaments", Tournament.objects.filter(unplayed | is_old))]

    def kept_players(self) -> QuerySet[Any, Any]:
        """Purging a guest would take their name out of the results."""
        entered = Entry.objects.filter(player__isnull=False).values("player")
        organisers = Tournament.objects.filter(organiser__isnull=False).values("organiser")
        return Player.objects.filter(Q(pk__in=entered) | Q(pk__in=organisers)).values("pk")


@services.prepared
def _needing_notice(player_id: str) -> QuerySet[Entry]:
    """Every page of every player makes this query, so the tournament is read only if it finds something."""
    is_absent = Q(state=State.ABSENT, rank=None)
    return Entry.objects.filter(is_absent | Q(game_id__gt=""), player=player_id)
