"""What several calls answer with."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse

from .. import listings
from ..models import Game, Player
from ..snapshots import Snapshot
from ..state import outcome_of, players_of, state_of, terms_of, timestamp
from ..upkeep import retention
from .shapes import RefusalJson

PAGE = 50
REFUSALS = {frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503}): RefusalJson}


class Call(HttpRequest):
    auth: Player


def state(live: Snapshot, player: Player, status: int = 200) -> HttpResponse:
    you = live.admit(player)
    retention.note_shown(live, you)
    return JsonResponse(state_of(live, you), status=status)


def page_of(request: HttpRequest, games: QuerySet[Game], cursor: str | None) -> HttpResponse:
    page = listings.page(games, PAGE, cursor)
    following = None
    if page.cursor:
        query = request.GET.copy()
        query["cursor"] = page.cursor
        following = request.build_absolute_uri(f"?{query.urlencode()}")
    return JsonResponse({"games": [_listing(row) for row in page.listings], "next": following})


def _listing(row: listings.Listing) -> dict[str, Any]:
    return {
        "id": row.game.id,
        "kind": row.game.kind,
        "options": row.options.model_dump(),
        "terms": terms_of(row.game),
        "created": timestamp(row.game.created),
        "message": row.message,
        "players": players_of(row.game, row.seats, row.presence),
        "outcome": outcome_of(row.game),
    }
