from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from .. import actions
from ..actions.players import valid_name
from ..models import NAME_LENGTH
from ..pages.lists import Lists
from ..routing import socket_path
from ..rules import Refusal
from .base import Page


class HomeView(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        lists = Lists.read([self.player.pk] if self.player else [])
        context = {"parts": lists.render(self.player), "socket": socket_path("parlour-lobby")}
        return self.page("lobby/home.html", context)


class NameView(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.form(self.player.name if self.player else "")

    def post(self, request: HttpRequest) -> HttpResponse:
        typed = request.POST.get("name", "")
        try:
            name = valid_name(typed)
            actions.rename(self.writer(), name)
        except Refusal as refusal:
            return self.form(typed, refusal)
        return redirect(self.way_back())

    def form(self, name: str, refusal: Refusal | None = None) -> HttpResponse:
        context = {"name": name, "longest": NAME_LENGTH, "way_back": self.way_back()}
        return self.page("lobby/name.html", context, refusal)

    def way_back(self) -> str:
        asked = self.request.GET.get("next", "")
        is_safe = (
            asked.startswith("/") and asked.isprintable() and url_has_allowed_host_and_scheme(asked, None)
        )
        return asked if is_safe else reverse("lobby:home")
