"""Responses that several endpoints share."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse

from lobby.actions import receipts
from lobby.models import Player
from lobby.play import listings
from lobby.play.serializers import (
    serialize_game,
    serialize_outcome,
    serialize_players,
    serialize_terms,
    timestamp,
)
from lobby.play.snapshots import Snapshot

from .schemas import RefusalJson

PAGE = 50
REFUSALS = {frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503}): RefusalJson}


class Call(HttpRequest):
    """The type of an authenticated API request."""

    auth: Player


def state(snapshot: Snapshot, player: Player, status: int = 200) -> HttpResponse:
    you = snapshot.admit(player)
    receipts.mark_result_seen(snapshot, you)
    return JsonResponse(serialize_game(snapshot, you), status=status)


def page_response(request: HttpRequest, page: listings.ListingPage) -> HttpResponse:
    next_url = None
    if page.cursor:
        query = request.GET.copy()
        query["cursor"] = page.cursor
        next_url = request.build_absolute_uri(f"?{query.urlencode()}")
    return JsonResponse({"games": [_listing(row) for row in page.listings], "next": next_url})


def _listing(row: listings.Listing) -> dict[str, Any]:
    return {
        "id": row.game.id,
        "kind": row.game.kind,
        "options": row.options.model_dump(),
        "terms": serialize_terms(row.game),
        "created": timestamp(row.game.created),
        "message": row.message,
        "players": serialize_players(row.game, row.seats, row.presence),
        "outcome": serialize_outcome(row.game),
    }
