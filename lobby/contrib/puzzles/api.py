"""The API's calls for puzzles. docs/api.md lists them."""

from typing import Annotated, Any

from ninja import Router, Schema
from pydantic import ConfigDict, Field

from lobby import services
from lobby.api import REFUSALS, Call
from lobby.rules import LONGEST_MOVE

from . import attempts, catalogue, daily
from .judging import Result

router = Router()
MOST_MOVES = 100


class PuzzleJson(Schema):
    id: str
    kind: str
    options: dict[str, Any]
    moves: list[str]
    wins_in: int
    theme: str
    rating: int


class PuzzleAttempt(Schema):
    model_config = ConfigDict(extra="forbid")

    moves: list[Annotated[str, Field(max_length=LONGEST_MOVE)]] = Field(max_length=MOST_MOVES)


class PuzzleAttemptJson(Schema):
    result: Result
    reply: str | None


@router.get("puzzles/daily", response={200: PuzzleJson, **REFUSALS}, auth=None)
def daily_puzzle(request: Call, kind: str) -> dict[str, Any]:
    """Return today's puzzle, which is the same for everyone."""
    return _serialize(catalogue.for_day(kind, daily.local_time(request).date()))


@router.get("puzzles/next", response={200: PuzzleJson, **REFUSALS})
def next_puzzle(request: Call, kind: str, theme: str = "") -> dict[str, Any]:
    """Return a puzzle near the caller's puzzle rating that they have not tried."""
    return _serialize(catalogue.next_for(request.auth, kind, daily.local_time(request).date(), theme))


@router.post("puzzles/{puzzle_id}/attempts", response={200: PuzzleAttemptJson, **REFUSALS})
def attempt_puzzle(request: Call, puzzle_id: str, body: PuzzleAttempt) -> dict[str, Any]:
    """Judge an attempt at a puzzle. `moves` holds the solver's moves and the replies so far."""
    entry = catalogue.find(puzzle_id).with_day(request.auth, daily.local_time(request))
    progress = attempts.submit(entry, body.moves, request.auth, services.address_of(request))
    return {"result": progress.result, "reply": next(iter(progress.line), None)}


def _serialize(entry: catalogue.Entry) -> dict[str, Any]:
    puzzle = entry.puzzle
    return {
        "id": entry.id,
        "kind": entry.kind.name,
        "options": puzzle.options.model_dump(),
        "moves": puzzle.moves,
        "wins_in": puzzle.wins_in,
        "theme": puzzle.theme,
        "rating": puzzle.rating,
    }
