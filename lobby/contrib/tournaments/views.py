import unicodedata
from typing import Any

import pydantic
from django.apps import apps
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from lobby import services
from lobby.models import ID_LENGTH
from lobby.rules import Refusal, gettext_noop
from lobby.views import PageView

from . import listings, tables, wording
from .actions import creating, dispatch, organising
from .actions.dispatch import TournamentAction
from .forms import TournamentForm
from .models import CODE_ALPHABET, MESSAGE_LENGTH, Pairing, Tournament
from .overview import Overview, find, organiser_ids
from .scoring import Format, Result
from .serializers import results_file
from .topics import ProjectorTopic, TournamentTopic

#: A class's slips of the finger stay far below it, and guessing a code would take years.
WRONG_CODES = services.RateLimit("tournaments.wrong_codes", network="300/10 minutes")
CROSS_TABLE_ROWS = 64
#: Seconds between reloads of a page without JavaScript.
RELOAD_EVERY = 5


class ListView(PageView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show()

    def show(self, refusal: Refusal | None = None, code: str = "") -> HttpResponse:
        listed, cursor = listings.listed_page(self.request.GET.get("cursor"))
        own = listings.own(self.player) if self.player else []
        context = {"listed": listed, "cursor": cursor, "own": own, "code": code}
        return self.page("tournaments/list.html", context, refusal)


class CodeView(ListView):
    """From the short link, or from a form's `?code=`."""

    def get(self, request: HttpRequest, code: str = "") -> HttpResponse:
        typed = (code or request.GET.get("code", ""))[:40]
        if not typed:
            return redirect("lobby:tournaments:list")
        WRONG_CODES.check(address=self.address)
        # Phones add spaces and lower case, and Japanese keyboards full-width letters.
        plain = "".join(it for it in unicodedata.normalize("NFKC", typed).upper() if it.isalnum())
        if set(plain) <= set(CODE_ALPHABET) and (found := Tournament.objects.filter(code=plain).first()):
            return redirect(found)
        WRONG_CODES.hit(address=self.address)
        message = gettext_noop("No tournament has that code. Check it, and try again.")
        return self.show(Refusal("not_found", message), plain)


class CreateView(PageView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(TournamentForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = TournamentForm(request.POST)
        if not form.is_valid():
            return self.show(form, Refusal("bad_request", gettext_noop("Check the fields that are marked.")))
        try:
            tournament, organiser = form.build(), self.get_or_create_player()
            if self.form_key:
                # Both posts of a double click get the same id.
                tournament.pk = salted_hmac(__name__, organiser.pk + self.form_key).hexdigest()[:ID_LENGTH]
            return redirect(creating.create(tournament, organiser, self.address))
        except Refusal as refusal:
            return self.show(form, form.with_labels(refusal))

    def show(self, form: TournamentForm, refusal: Refusal | None = None) -> HttpResponse:
        formats = [(choice, wording.EXPLANATIONS[choice.data["value"]]) for choice in form["format"]]
        return self.page("tournaments/new.html", {"form": form, "formats": formats}, refusal)


class TournamentPageView(PageView):
    def public_url(self, name: str, *args: str) -> str:
        origin = self.request.build_absolute_uri("/").rstrip("/")
        return services.public_url(reverse(f"lobby:tournaments:{name}", args=args), origin)

    def invitation(self, tournament: Tournament) -> dict[str, Any]:
        link = self.public_url("short_link", tournament.code)
        return {
            "tournament": tournament,
            "link": link,
            "link_is_local": services.is_local_url(link),
            "qr_code": services.qr_code(link),
            "reload_every": RELOAD_EVERY,
        }

    def perform(self, tournament_id: str, **fields: Any) -> Tournament:
        try:
            asked = TournamentAction(**fields)
        except pydantic.ValidationError:
            raise services.not_found() from None
        return dispatch.perform(tournament_id, self.get_or_create_player(), asked, self.address)


class TournamentView(TournamentPageView):
    def get(self, request: HttpRequest, tournament_id: str) -> HttpResponse:
        return self.show(find(tournament_id))

    def post(self, request: HttpRequest, tournament_id: str) -> HttpResponse:
        tournament = find(tournament_id)
        # A notice's button posts an empty form, so its action is in the address.
        action = request.POST.get("action") or request.GET.get("action")
        fields = {name: request.POST[name] for name in ("player", "level", "text") if name in request.POST}
        try:
            name = request.POST.get("name", "").strip()
            if name and name != (player := self.get_or_create_player()).name:
                services.rename_player(player, name)
            return redirect(self.perform(tournament_id, action=action, **fields))
        except Refusal as refusal:
            return self.show(tournament, refusal)

    def show(self, tournament: Tournament, refusal: Refusal | None = None) -> HttpResponse:
        entry = tournament.entries.filter(player=self.player).first() if self.player else None
        if entry and entry.game_id and "follow" in self.request.GET:
            return redirect(tables.game_url(tournament, entry.game_id))
        is_organiser = self.player is not None and self.player.pk in organiser_ids(tournament)
        context = {
            **self.invitation(tournament),
            "live": TournamentTopic.for_page(tournament.pk, self.player),
            "is_organiser": is_organiser,
            "private_link": is_organiser and self.public_url("take_over", tournament.pk, tournament.key),
            "explanation": wording.EXPLANATIONS[tournament.format],
            "message_length": MESSAGE_LENGTH,
            "draft": self.request.POST.get("text", tournament.message),
            "offers_push": entry and not tournament.is_finished and apps.is_installed("lobby.contrib.push"),
            "reloads": entry and not tournament.is_finished and "still" not in self.request.GET,
        }
        context["parts"] = {name.removeprefix("event-"): it for name, it in context["live"].parts.items()}
        return self.page("tournaments/tournament.html", context, refusal)


class ProjectorView(TournamentPageView):
    def get(self, request: HttpRequest, tournament_id: str) -> HttpResponse:
        tournament = find(tournament_id)
        live = ProjectorTopic.for_page(tournament.pk, None)
        invitation = self.invitation(tournament)
        context = {
            **invitation,
            "address": invitation["link"].partition("://")[2],
            "live": live,
            "parts": {name.removeprefix("screen-"): it for name, it in live.parts.items()},
            # An organiser who plays must not have the projector taken to their game.
            "player_topic": None,
        }
        return self.page("tournaments/projector.html", context)


class CrossTableView(PageView):
    def get(self, request: HttpRequest, tournament_id: str) -> HttpResponse:
        overview = Overview(tournament := find(tournament_id))
        page = Paginator(overview.rows, CROSS_TABLE_ROWS).get_page(request.GET.get("page"))
        context = {
            "tournament": tournament,
            "page": page,
            "rows": tables.cross_table(overview, list(page)),
            "is_matrix": tournament.format == Format.ROUND_ROBIN,
            "tiebreaks": wording.tiebreak_titles(tournament),
            "is_organiser": overview.is_organiser(self.player),
        }
        return self.page("tournaments/cross_table.html", context)


class ResultsView(PageView):
    def get(self, request: HttpRequest, tournament_id: str, suffix: str) -> HttpResponse:
        return results_file(Overview(find(tournament_id)), suffix)


class CorrectView(TournamentPageView):
    def get(self, request: HttpRequest, tournament_id: str, pairing_id: int) -> HttpResponse:
        tournament = find(tournament_id)
        dispatch.require_organiser(tournament, self.player)
        pairing: Pairing | None = tournament.pairings.filter(pk=pairing_id, second__isnull=False).first()
        if pairing is None:
            raise services.not_found()
        choices = {
            Result.FIRST: _("%(name)s won") % {"name": pairing.first},
            Result.SECOND: _("%(name)s won") % {"name": pairing.second},
            Result.DRAW: _("A draw"),
            Result.NEITHER: _("No points for either"),
        }
        results = [*pairing.results, Result.NEITHER, Result.NEITHER][
            : max(len(pairing.results), tournament.games or 1)
        ]
        context = {"tournament": tournament, "pairing": pairing, "results": results, "choices": choices}
        return self.page("tournaments/correct.html", context)

    def post(self, request: HttpRequest, tournament_id: str, pairing_id: int) -> HttpResponse:
        results = [request.POST[name] for name in sorted(request.POST) if name.startswith("game")]
        return redirect(self.perform(tournament_id, action="correct", pairing=pairing_id, results=results))


class TakeOverView(TournamentPageView):
    """It asks first, so that a link's preview changes nothing."""

    def get(self, request: HttpRequest, tournament_id: str, key: str) -> HttpResponse:
        organising.require_key(tournament := find(tournament_id), key)
        return self.page("tournaments/take_over.html", {"tournament": tournament})

    def post(self, request: HttpRequest, tournament_id: str, key: str) -> HttpResponse:
        return redirect(self.perform(tournament_id, action="take_over", key=key))


class ReportView(PageView):
    def get(self, request: HttpRequest, tournament_id: str) -> HttpResponse:
        return self.page("tournaments/report.html", {"tournament": find(tournament_id)})

    def post(self, request: HttpRequest, tournament_id: str) -> HttpResponse:
        tournament, reason = find(tournament_id), request.POST.get("reason", "")
        author, content = tournament.organiser, tournament.name
        if request.POST.get("about") == "message":
            author, content = tournament.message_author, tournament.message
        if author is None:
            raise services.not_found()
        try:
            reporter = self.get_or_create_player()
            services.report_text(
                reporter, reason, author=author, content=content, about=tournament, address=self.address
            )
        except Refusal as refusal:
            return self.page("tournaments/report.html", {"tournament": tournament, "reason": reason}, refusal)
        messages.success(request, _("Thank you. A moderator will read your report."))
        return redirect(tournament)
