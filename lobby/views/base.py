from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views import View

from .. import guests, refusals
from ..games import kinds
from ..models import Player
from ..rules import Refusal


class Page(View):
    """A page that knows its visitor, and says so when the database is away."""

    player: Player | None = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            self.player = guests.visitor(request)
            response = super().dispatch(request, *args, **kwargs)
        except refusals.OUTAGES as outage:
            refusal = refusals.unavailable(outage)
            # Without the request: a host's context processors may need the database too.
            html = render_to_string("lobby/unavailable.html", {"message": refusals.words_of(refusal)})
            response = HttpResponse(html, status=503, headers=refusals.headers_of(refusal))
        add_never_cache_headers(response)
        return response

    def writer(self) -> Player:
        """The visitor, who becomes a guest now if they were not one."""
        if self.player is None:
            self.player = guests.new_guest(self.request)
        return self.player

    def page(self, template: str, context: dict[str, Any], refusal: Refusal | None = None) -> HttpResponse:
        """Render a page, with the refusal's words and status if something was refused."""
        context = {"player": self.player, "kinds": list(kinds.values()), **context}
        if refusal is None:
            return render(self.request, template, context)
        context = {"refusal": refusals.words_of(refusal), **context}
        response = render(self.request, template, context, status=refusals.status_of(refusal))
        for name, value in refusals.headers_of(refusal).items():
            response[name] = value
        return response
