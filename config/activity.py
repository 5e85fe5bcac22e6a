"""The log lines that PARLOUR_LOG_LEVEL=info adds: one for each request, game and failed sign-in."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.signals import user_login_failed
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

from lobby import signals
from lobby.core.addresses import address_of
from lobby.models import Game, Player
from lobby.rules import Outcome

request_log = logging.getLogger("parlour.requests")
game_log = logging.getLogger("parlour.games")
sign_in_log = logging.getLogger("parlour.sign_ins")


def connect_receivers() -> None:
    signals.game_started.connect(log_start)
    signals.game_finished.connect(log_result)
    user_login_failed.connect(log_failed_sign_in)


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Return middleware that logs each request's method, path, status and duration.

    The query string, the headers and the body may hold secrets, so they are left out.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        path, milliseconds = escape_uri_path(request.path), (time.monotonic() - started) * 1000
        request_log.info("%s %s %d %.0f ms", request.method, path, response.status_code, milliseconds)
        return response

    return middleware


def log_start(game: Game, players: Sequence[Player | None], **kwargs: Any) -> None:
    seats = " against ".join(player.pk if player else "the computer" for player in players)
    transaction.on_commit(partial(game_log.info, "%s %s started: %s", game.kind, game.pk, seats))


def log_result(game: Game, outcome: Outcome, **kwargs: Any) -> None:
    result = f"{'nobody' if outcome.winner is None else f'seat {outcome.winner}'} won ({outcome.reason})"
    transaction.on_commit(partial(game_log.info, "%s %s finished: %s", game.kind, game.pk, result))


def log_failed_sign_in(
    credentials: dict[str, Any], request: HttpRequest | None = None, **kwargs: Any
) -> None:
    """Log a failed sign-in, with the username only if an account has it.

    People sometimes type their password into the username field by mistake.
    """
    user = get_user_model()._default_manager.filter(username__iexact=credentials.get("username", "")).first()
    account = repr(user.get_username()) if user else "an unknown account"
    sign_in_log.info("Failed sign-in from %s as %s", request and address_of(request), account)
