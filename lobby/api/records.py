"""The calls for a game that is over."""

from django.http import HttpResponse, JsonResponse
from ninja import Router

from .. import actions, downloads, snapshots
from ..actions import records, reviews
from ..addresses import address_of
from ..state import State
from . import shapes
from .answers import REFUSALS, Call, state
from .guard import UPLOAD

router = Router()


@router.get("games/{game_id}/review", response={200: shapes.ReviewJson, 202: shapes.ProgressJson, **REFUSALS})
def get_review(request: Call, game_id: str) -> HttpResponse:
    """The first call begins it. Ask again while the answer is 202."""
    live = snapshots.load(game_id)
    progress = reviews.ask_for_review(live, request.auth, address=address_of(request))
    if not progress.is_complete:
        return JsonResponse({"done": len(progress.judgements), "total": progress.total}, status=202)
    moves = [
        {"seat": seat, "move": move, "verdict": it.verdict, "best": it.best, "standing": it.standing}
        for (seat, move), it in zip(live.moves, progress.judgements, strict=True)
    ]
    return JsonResponse({"moves": moves})


@router.post("games/{game_id}/retry", response={201: State, **REFUSALS})
def try_again(request: Call, game_id: str, body: shapes.Retry) -> HttpResponse:
    """A game against the computer, from a position of a finished game without secrets."""
    live = actions.try_again(game_id, request.auth, body.moves, level=body.level, address=address_of(request))
    return state(live, request.auth, status=201)


@router.get(
    "games/{game_id}/record",
    response={200: None, **REFUSALS},
    openapi_extra={"responses": {200: {"content": {"application/json": {}, "*/*": {}}}}},
)
def get_record(request: Call, game_id: str, format: str = "json") -> HttpResponse:
    """A finished game as a file."""
    live = snapshots.load(game_id)
    live.admit(request.auth)
    return downloads.record(live, format)


@router.post(
    "records",
    url_name=UPLOAD,
    response={201: State, **REFUSALS},
    openapi_extra={
        "requestBody": {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}
    },
)
def import_record(request: Call) -> HttpResponse:
    """The body is the file's bytes, of any content type. Only the caller can open the game."""
    records.allow_import(request.auth, address_of(request))
    live = records.import_record(request.auth, records.read_record(request.body))
    return state(live, request.auth, status=201)
