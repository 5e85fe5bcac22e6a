"""A game's page, as one viewer sees it."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from .. import conf, timing
from ..actions.offers import check_offer
from ..games import Board, kinds
from ..models import Offer, Status
from ..refusals import words_of
from ..rules import Refusal
from ..snapshots import Snapshot
from . import links, words

PARTS = ("status", "players", "controls", "chat")


@dataclass(frozen=True)
class Page:
    title: str
    #: HTML by the id of the element that holds it.
    parts: dict[str, str]


def board_of(live: Snapshot, you: int | None) -> Board:
    names = words.names_of(live.seats)
    return Board(live.options, live.view(you), you, names, live.game.to_act, live.is_over)


def render_board(live: Snapshot, board: Board) -> str:
    context = {"board": board, "game_url": live.game.get_absolute_url(), **live.kind.board_context(board)}
    return render_to_string(f"{live.kind.name}/board.html", context)


def render(live: Snapshot, you: int | None, origin: str) -> Page:
    game, now, board = live.game, timezone.now(), board_of(live, you)
    headline = words.headline(live, board)
    context = {
        "game": game,
        "kind": live.kind,
        "you": you,
        "headline": headline,
        "seats": [_seat(live, number, board, now) for number in ((1, 0) if you == 1 else (0, 1))],
    }
    if you is not None:
        context |= _for_player(live, you, board, origin, now)
    parts = {name: render_to_string(f"lobby/parts/{name}.html", context) for name in PARTS}
    mark = "● " if headline.mood == "yours" else ""
    return Page(f"{mark}{headline.text} · {live.kind.title}", {**parts, "board": render_board(live, board)})


def render_closed(kind_name: str, refusal: Refusal) -> Page:
    """What stands in for a game that is gone, or that the viewer may not enter."""
    context = {"kind": kinds[kind_name], "code": refusal.code, "message": words_of(refusal)}
    return Page(words_of(refusal), {"main": render_to_string("lobby/parts/closed.html", context)})


def clock_face(seconds: float) -> str:
    """For a page without JavaScript. `clocks.js` takes over where there is some."""
    hours, rest = divmod(math.ceil(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def _seat(live: Snapshot, number: int, board: Board, now: datetime) -> dict[str, Any]:
    level = live.kind.level(live.game.level) if number == live.computer_seat else None
    seat = {
        "number": number,
        "name": board.names[number],
        "is_empty": number not in live.seats,
        "is_you": number == board.you,
        "to_act": live.game.status == Status.ACTIVE and number in board.to_act,
        "level": level and level.title,
        "connected": number in live.presence and live.presence[number].connected,
    }
    if control := live.game.time_control:
        seconds = timing.remaining(live, now)[number]
        seat["clock"] = {
            "seconds": f"{seconds:.2f}",
            "face": clock_face(seconds),
            "running": number in timing.running(live),
            "low": str(min(max(control.seconds // 5, 5), 3600 if control.is_leisurely else 30)),
        }
    return seat


def _for_player(live: Snapshot, you: int, board: Board, origin: str, now: datetime) -> dict[str, Any]:
    game = live.game
    active = game.status == Status.ACTIVE
    context: dict[str, Any] = {
        "turn": str(live.seats[you].turn),
        "opponent": board.names[1 - you],
        "against_computer": live.computer_seat is not None,
        "can_abort": active and not live.both_have_moved,
        "can_resign": active and live.both_have_moved and not live.position.is_safe(you),
        "can_offer": {what.value: _can_offer(live, you, what) for what in Offer},
        "rematch_declined": live.is_over and live.seats[you].offers_refused and not game.offer,
        "chat": [(message, board.names[message.seat or 0]) for message in live.chat],
        "chat_length": conf.settings().CHAT_LENGTH,
        "chat_closes": _countdown(timing.chat_closes_in(game, now)),
        "claim": _countdown(timing.claim_in(live, you, now)),
    }
    if active and game.time_control and game.deadline and live.position.in_setup():
        context["setup"] = _countdown(max(0, (game.deadline - now).total_seconds()))
    if game.status == Status.OPEN:
        link = links.invitation(game, origin)
        context |= {"link": link, "link_is_local": links.is_local(link), "qr_code": links.qr_code(link)}
    return context


def _countdown(seconds: float | None) -> dict[str, Any] | None:
    if seconds is None:
        return None
    return {"seconds": f"{seconds:.2f}", "face": clock_face(seconds), "over": not seconds}


def _can_offer(live: Snapshot, seat: int, what: Offer) -> bool:
    try:
        check_offer(live, seat, what)
    except Refusal:
        return False
    return True
