from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lobby.actions import notices
from lobby.core.text import parse_whole_number

from .base import PageView
from .me import next_url


class DismissView(PageView):
    """Dismisses a stored notice. The notice's button posts here, from any page."""

    open_to_banned = True

    def post(self, request: HttpRequest, notice_id: str) -> HttpResponse:
        if self.player and (number := parse_whole_number(notice_id)):
            notices.dismiss(self.player, number)
        return redirect(next_url(request))
