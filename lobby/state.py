"""A game as the API and its sockets describe it, always for one viewer."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal

from django.utils import timezone
from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from . import timing
from .models import Game, Seat
from .presence import Presence
from .snapshots import Snapshot


class TermsJson(TypedDict):
    opponent: str
    level: str | None
    time_control: dict[str, int] | None
    watchable: bool
    rated: bool


class PlayerJson(TypedDict):
    id: str
    name: str
    type: Literal["person", "computer", "bot"]
    present: bool


class ClockJson(TypedDict):
    remaining: list[float]
    running: list[int]


class OfferJson(TypedDict):
    id: int | None
    seat: int | None
    what: str


class OutcomeJson(TypedDict):
    winner: int | None
    reason: str


class MessageJson(TypedDict):
    id: int
    seat: int | None
    text: str
    at: str


class State(TypedDict):
    id: str
    kind: str
    options: dict[str, Any]
    status: str
    version: int
    you: int | None
    turn: int | None
    to_act: list[int]
    terms: TermsJson
    players: list[PlayerJson | None]
    view: dict[str, Any]
    clock: ClockJson | None
    offer: OfferJson | None
    rematch: str | None
    outcome: OutcomeJson | None
    chat: list[MessageJson]


def state_of(live: Snapshot, you: int | None) -> State:
    game = live.game
    view: Any = live.view(you)
    return {
        "id": game.id,
        "kind": game.kind,
        "options": live.options.model_dump(),
        "status": game.status,
        "version": game.version,
        "you": you,
        "turn": None if you is None else live.seats[you].turn,
        "to_act": game.to_act,
        "terms": terms_of(game),
        "players": players_of(live.seats, live.presence),
        "view": asdict(view),
        "clock": _clock(live),
        "offer": {"id": game.offer_id, "seat": game.offer_seat, "what": game.offer} if game.offer else None,
        "rematch": game.rematch or None,
        "outcome": {"winner": game.winner, "reason": game.reason} if live.is_over else None,
        "chat": [
            {"id": message.id, "seat": message.seat, "text": message.text, "at": timestamp(message.at)}
            for message in live.chat
            if you is not None
        ],
    }


def terms_of(game: Game) -> TermsJson:
    return {
        "opponent": game.opponent,
        "level": game.level or None,
        "time_control": game.time_control.as_json() if game.time_control else None,
        "watchable": game.watchable,
        "rated": False,
    }


def players_of(seats: dict[int, Seat], presence: dict[int, Presence]) -> list[PlayerJson | None]:
    def describe(seat: Seat) -> PlayerJson:
        if seat.player is None:
            return {"id": "computer", "name": _("Computer"), "type": "computer", "present": True}
        present = presence[seat.number].present
        return {"id": seat.player.id, "name": seat.player.name, "type": "person", "present": present}

    return [describe(seats[number]) if number in seats else None for number in (0, 1)]


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _clock(live: Snapshot) -> ClockJson | None:
    if not live.game.time_control:
        return None
    remaining = [round(seconds, 3) for seconds in timing.remaining(live, timezone.now())]
    return {"remaining": remaining, "running": timing.running(live)}
