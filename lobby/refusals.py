"""Refusals on their way out: their HTTP status, and their words in the reader's language."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext

from .rules import Refusal, gettext_noop

logger = logging.getLogger(__name__)

#: A database that is locked, full or out of reach.
OUTAGES = (OperationalError, InterfaceError)
RETRY_AFTER = 2

_CODES = {
    400: "bad_request",
    401: "unauthenticated",
    403: "not_a_player",
    404: "game_gone not_found",
    405: "bad_method",
    409: "too_many_games game_full own_game not_started not_your_turn stale_turn stale_offer game_over "
    "chat_closed not_allowed",
    413: "too_large",
    503: "unavailable",
}
_STATUS = {code: status for status, codes in _CODES.items() for code in codes.split()}


def status_of(refusal: Refusal) -> int:
    """Any code that the lobby does not know is a kind's own, and means that the move was not legal."""
    return _STATUS.get(refusal.code, 422)


def headers_of(refusal: Refusal) -> dict[str, str]:
    if refusal.code == "unauthenticated":
        return {"WWW-Authenticate": "Bearer"}
    return {"Retry-After": str(RETRY_AFTER)} if refusal.code == "unavailable" else {}


def words_of(refusal: Refusal) -> str:
    return gettext(refusal.message) % refusal.params


def as_json(refusal: Refusal) -> dict[str, str]:
    return {"code": refusal.code, "message": words_of(refusal)}


def game_gone() -> Refusal:
    return Refusal("game_gone", gettext_noop("This game no longer exists."))


def not_a_player() -> Refusal:
    return Refusal("not_a_player", gettext_noop("This game is for its two players only."))


def game_full() -> Refusal:
    return Refusal("game_full", gettext_noop("Someone was faster, and this game is full."))


def game_over() -> Refusal:
    return Refusal("game_over", gettext_noop("This game is over."))


def not_started() -> Refusal:
    return Refusal("not_started", gettext_noop("The game starts when an opponent joins."))


def unavailable(outage: Exception) -> Refusal:
    logger.warning("The database is unavailable: %s", outage)
    return Refusal(
        "unavailable", gettext_noop("The site cannot reach its games just now. Try again in a moment.")
    )


@contextmanager
def refusing_outages() -> Iterator[None]:
    try:
        yield
    except OUTAGES as outage:
        raise unavailable(outage) from outage
