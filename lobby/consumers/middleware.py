"""Authenticates a WebSocket handshake, by a bearer token or by the session cookie and the origin."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

from channels.middleware import BaseMiddleware
from django.conf import settings
from django.http import HttpRequest
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils.translation import get_language_from_request

from lobby import conf
from lobby.core import refusals, threads
from lobby.core.headers import address_in, as_dict
from lobby.models import Player, Switches
from lobby.moderation.sanctions import Sanctions
from lobby.players import identity
from lobby.rules import Refusal, gettext_noop


@dataclass(frozen=True)
class Caller:
    #: The caller's player, or None for someone who has only browsed.
    player: Player | None
    address: str | None
    language: str
    #: The origin of one of the site's pages. None for a program with a token.
    origin: str | None
    sanctions: Sanctions
    switches: Switches
    #: Whether the page's sign-in was ended from elsewhere, as by a change of password.
    was_signed_out: bool = False


class CallerMiddleware(BaseMiddleware):
    """Adds the `caller` to the scope, or denies the handshake.

    It also adds `cleanup`, an `ExitStack` that is closed however the consumer ends. Channels does not call
    `disconnect` on a consumer that raises or is cancelled.
    """

    inner: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        try:
            with refusals.outages_as_refusals():
                caller = await threads.run(identify, scope)
        except Refusal:
            return await deny(receive, send)
        with ExitStack() as cleanup:
            scope = {**scope, "caller": caller, "cleanup": cleanup}
            return await self.inner(scope, receive, send)


async def deny(receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def identify(scope: Any) -> Caller:
    """Return who is making a handshake, or raise `unauthenticated`."""
    headers = as_dict(scope["headers"])
    address = address_in(scope, headers)
    language = _language(scope.get("query_string", b""), headers.get("accept-language", ""))
    player: Player | None
    was_signed_out = False

    # A site behind a password gets `Basic` from its own pages.
    if headers.get("authorization", "").lower().startswith("bearer"):
        player, origin = identity.player_for_token(headers["authorization"]), None
    else:
        origin = headers.get("origin", "")
        if not _is_own_origin(origin, headers.get("host", "")):
            raise Refusal(
                "unauthenticated", gettext_noop("A socket needs a token, or one of this site's pages.")
            )
        player, was_signed_out = identity.player_for_session(
            parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
        )
    # The switches are read first, so that their version cannot be newer than the sanctions.
    switches = Switches.read()
    return Caller(player, address, language, origin, Sanctions.of(player, address), switches, was_signed_out)


def _is_own_origin(origin: str, host: str) -> bool:
    """Return whether the origin is exactly this site's. Browsers send cookies from any site and port."""
    if public_url := conf.settings().PUBLIC_URL:
        public = urlsplit(public_url.lower())
        if origin == f"{public.scheme}://{public.netloc}":
            return True
    allowed = settings.ALLOWED_HOSTS or ([".localhost", "127.0.0.1", "[::1]"] if settings.DEBUG else [])
    domain, _port = split_domain_port(host)
    return origin in {f"http://{host}", f"https://{host}"} and bool(domain) and validate_host(domain, allowed)


def _language(query: bytes, accepted: str) -> str:
    """Return the language that a page names in its query, or that a program's header asks for."""
    request = HttpRequest()
    with suppress(LookupError, ValueError):
        accepted = parse_qs(query.decode("latin-1"))["lang"][0]
    request.META["HTTP_ACCEPT_LANGUAGE"] = accepted
    return get_language_from_request(request)
