from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Body, Header, NinjaAPI

from .. import actions, listings, snapshots
from ..actions.creating import require_one_of
from ..actions.dispatch import Action
from ..addresses import address_of
from ..games import kinds
from ..models import Player, Status, is_id
from ..snapshots import Snapshot
from ..state import State, players_of, state_of, terms_of, timestamp
from ..upkeep import retention
from . import shapes
from .guard import Bearer, not_found

PAGE = 50
REFUSALS = {frozenset({400, 401, 403, 404, 409, 413, 422, 503}): shapes.RefusalJson}

bearer = Bearer()
api = NinjaAPI(title="Parlour", version="1", urls_namespace="lobby:api", auth=bearer, docs_url=None)


class Call(HttpRequest):
    auth: Player


@api.post("players", auth=None, response={201: shapes.TokenJson, **REFUSALS})
def create_player(request: HttpRequest, body: Body[shapes.NewPlayer | None] = None) -> HttpResponse:
    """Make a player. Keep the token: it is not shown again."""
    player, token = actions.create_player((body and body.name) or "")
    return JsonResponse({"id": player.id, "name": player.name, "token": token}, status=201)


@api.get("players/{player_id}", response={200: shapes.ProfileJson, **REFUSALS})
def get_player(request: Call, player_id: str) -> HttpResponse:
    player = Player.objects.filter(pk=player_id).first() if is_id(player_id) else None
    if player is None:
        raise not_found()
    return JsonResponse({"id": player.id, "name": player.name, "ratings": {}})


@api.get("kinds", auth=None, response={200: shapes.KindsJson, **REFUSALS})
def list_kinds(request: HttpRequest) -> HttpResponse:
    """The kinds of game here, with their options as JSON Schema and the computer's levels."""
    described = [
        {"kind": name, "options": kind.options.model_json_schema(), "levels": [it.name for it in kind.levels]}
        for name, kind in kinds.items()
    ]
    return JsonResponse({"kinds": described})


@api.get("games", auth=None, response={200: shapes.ListJson, **REFUSALS})
def list_games(
    request: HttpRequest,
    status: Literal["open", "active"] | None = None,
    kind: str | None = None,
    mine: bool = False,
    cursor: str | None = None,
) -> HttpResponse:
    """Listed games, newest first. With `mine`, which needs a token, the caller's own unfinished ones."""
    # A token is not needed for the public lists, but polling them with one counts as being present.
    player = (
        bearer(request) if mine or request.headers.get("Authorization", "")[:6].lower() == "bearer" else None
    )
    if player and mine:
        games = listings.unfinished_of([player.pk]).filter(**({"status": status} if status else {}))
    else:
        games = listings.listed(status or Status.OPEN)
    if kind:
        require_one_of("kind", kind, list(kinds))
        games = games.filter(kind=kind)
    page = listings.page(games, PAGE, cursor)
    following = None
    if page.cursor:
        query = request.GET.copy()
        query["cursor"] = page.cursor
        following = request.build_absolute_uri(f"?{query.urlencode()}")
    return JsonResponse({"games": [_listing(row) for row in page.listings], "next": following})


@api.post("games", response={201: State, **REFUSALS})
def create_game(
    request: Call, body: shapes.NewGame, key: Annotated[str, Header(alias="Idempotency-Key")] = ""
) -> HttpResponse:
    """Create a game. A repeat with the same `Idempotency-Key` gives the same one."""
    live = actions.create_game(request.auth, body.terms(), address=address_of(request), key=key)
    return _state(live, request.auth, status=201)


@api.get("games/{game_id}", response={200: State, **REFUSALS})
def get_game(request: Call, game_id: str) -> HttpResponse:
    return _state(snapshots.load(game_id), request.auth)


@api.post("games/{game_id}/join", response={200: State, **REFUSALS})
def join_game(request: Call, game_id: str) -> HttpResponse:
    return _state(actions.join(game_id, request.auth, address=address_of(request)), request.auth)


@api.post("games/{game_id}/actions", response={200: State, 204: None, **REFUSALS})
def act(request: Call, game_id: str, body: Body[Action]) -> HttpResponse:
    """Move, chat, offer, answer or end. `cancel` deletes an open game, and answers 204."""
    live = actions.perform(game_id, request.auth, body, address=address_of(request))
    return _state(live, request.auth) if live else HttpResponse(status=204)


def _state(live: Snapshot, player: Player, status: int = 200) -> HttpResponse:
    you = live.admit(player)
    retention.note_shown(live, you)
    return JsonResponse(state_of(live, you), status=status)


def _listing(row: listings.Listing) -> dict[str, Any]:
    return {
        "id": row.game.id,
        "kind": row.game.kind,
        "options": row.options.model_dump(),
        "terms": terms_of(row.game),
        "created": timestamp(row.game.created),
        "message": row.message,
        "players": players_of(row.seats, row.presence),
    }
