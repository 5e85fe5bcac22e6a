"""The page of a player's own games and challenges, and the answers to a challenge."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lobby import actions
from lobby.core import refusals
from lobby.play import listings
from lobby.players import profiles
from lobby.rendering import lists
from lobby.routing import socket_path
from lobby.rules import Refusal

from .base import PageView
from .me import next_url


class OwnGamesView(PageView):
    def get(self, request: HttpRequest) -> HttpResponse:
        own = listings.own_listings([self.player.pk]) if self.player else []
        context = {
            "own_games": lists.render_own(own, self.player),
            "opponents": profiles.recent_opponents(self.player) if self.player else [],
            "socket": socket_path("parlour-lobby"),
        }
        return self.page("lobby/own_games.html", context)


class AnswerView(PageView):
    """Accepts or declines a challenge. The buttons of a challenge's notice post here, from any page."""

    def post(self, request: HttpRequest, game_id: str, answer: str) -> HttpResponse:
        if self.player is None:
            raise refusals.not_a_player()
        if answer == "accept":
            return redirect(actions.join(game_id, self.player, address=self.address).game)
        try:
            actions.cancel(game_id, self.player)
        except Refusal as refusal:
            # A challenge that has gone meanwhile needs no declining.
            if refusal.code != "game_gone":
                raise
        return redirect(next_url(request))
