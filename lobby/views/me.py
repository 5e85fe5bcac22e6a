"""A visitor's own page: their name, preferences and data."""

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from .. import actions, conf, downloads, preferences, rates, refusals
from ..actions import accounts
from ..actions.players import valid_name
from ..models import NAME_LENGTH, Player
from ..rules import Refusal, gettext_noop
from .base import Page


def way_back(request: HttpRequest) -> str:
    asked = request.GET.get("next", "")
    is_safe = asked.startswith("/") and asked.isprintable() and url_has_allowed_host_and_scheme(asked, None)
    return asked if is_safe else reverse("lobby:home")


class MeView(Page):
    open_to_banned = True

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.form(self.player.name if self.player else "")

    def post(self, request: HttpRequest) -> HttpResponse:
        if "preferences" in request.POST:
            response = redirect(way_back(request))
            preferences.store(response, request.POST.getlist("tick"))
            return response
        typed = request.POST.get("name", "")
        try:
            name = valid_name(typed)
            actions.rename(self.writer(), name)
        except Refusal as refusal:
            return self.form(typed, refusal)
        return redirect(way_back(request))

    def form(self, name: str, refusal: Refusal | None = None) -> HttpResponse:
        context = {
            "name": name,
            "longest": NAME_LENGTH,
            "way_back": way_back(self.request),
            "preferences": preferences.offered(),
            "blocked": Player.objects.filter(blocked_by__player=self.player) if self.player else [],
        }
        return self.page("lobby/me.html", context, refusal)


class DataView(Page):
    open_to_banned = True

    def get(self, request: HttpRequest) -> HttpResponse:
        if self.player is None:
            raise refusals.not_found()
        rates.DOWNLOADS.spend(self.player.pk)
        return downloads.personal_data(self.player)


class ForgetView(Page):
    """Erases the player and, where the accounts are Parlour's own, their user."""

    open_to_banned = True

    def get(self, request: HttpRequest, refusal: Refusal | None = None) -> HttpResponse:
        return self.page("lobby/forget.html", {"needs_password": self.owns_user}, refusal)

    def post(self, request: HttpRequest) -> HttpResponse:
        user = request.user
        if self.owns_user:
            rates.SIGN_INS.spend(f"user {user.pk}", self.address)
            if not user.check_password(request.POST.get("password", "")):
                return self.get(request, Refusal("bad_password", gettext_noop("That is not your password.")))
        if self.player:
            accounts.forget(self.player)
        if self.owns_user:
            auth.logout(request)
            user.delete()
        elif not user.is_authenticated:
            request.session.flush()
        return redirect("lobby:home")

    @property
    def owns_user(self) -> bool:
        """Staff are removed by other staff, so that a site cannot lose its last one here."""
        user = self.request.user
        return conf.settings().ACCOUNTS and user.is_authenticated and not getattr(user, "is_staff", False)
