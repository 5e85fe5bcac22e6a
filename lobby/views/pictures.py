"""Serves boards as PNG files. Fetching a picture writes nothing to the database."""

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers, patch_cache_control
from django.views import View

from lobby.core import load, refusals
from lobby.games import kinds
from lobby.play import snapshots
from lobby.players import identity
from lobby.rendering import pictures, previews
from lobby.rules import Refusal

#: The seconds for which an outside cache may go on showing a game that was deleted or made private.
PREVIEW_MAX_AGE = 3600
BOARD_MAX_AGE = 14 * 24 * 3600


class PictureView(View):
    def get(self, request: HttpRequest, kind_name: str, game_id: str = "") -> HttpResponse:
        try:
            with refusals.outages_as_refusals():
                load.require_capacity()
                return self.picture(kind_name, game_id)
        except Refusal as refusal:
            response = HttpResponse(
                refusals.message_of(refusal),
                "text/plain; charset=utf-8",
                refusals.status_of(refusal),
                headers=refusals.headers_of(refusal),
            )
            add_never_cache_headers(response)
            return response

    def picture(self, kind_name: str, game_id: str) -> HttpResponse:
        raise NotImplementedError


class PreviewView(PictureView):
    """Serves a link's preview picture, the same for every caller. A private game gets its kind's sample."""

    def picture(self, kind_name: str, game_id: str) -> HttpResponse:
        snapshot = snapshots.load(game_id, kind_name) if game_id else None
        if snapshot and snapshot.game.watchable:
            sketch = pictures.sketch_of(snapshot)
        else:
            sketch = pictures.sample_of(kinds[kind_name])
        response = HttpResponse(pictures.png(sketch, pictures.PREVIEW), "image/png")
        patch_cache_control(response, public=True, max_age=PREVIEW_MAX_AGE)
        return response


class SmallBoardView(PictureView):
    """Serves a small picture of a game's board, to anyone who may open that game."""

    def picture(self, kind_name: str, game_id: str) -> HttpResponse:
        player = identity.player_of(self.request)
        snapshot = snapshots.load(game_id, kind_name)
        snapshot.admit(player)
        response = HttpResponse(pictures.png(pictures.sketch_of(snapshot), pictures.SMALL), "image/png")
        is_current = self.request.GET.get("v") == previews.position_key(snapshot.game)
        patch_cache_control(response, private=True, max_age=BOARD_MAX_AGE if is_current else 0)
        return response
