"""Who is calling: a guest by their session, or a program by its token."""

from datetime import timedelta
from importlib import import_module

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from . import presence
from .actions.players import blank_player, hash_of
from .models import ID_ALPHABET, ID_LENGTH, Player, new_id
from .rules import Refusal, gettext_noop

PLAYER_KEY = "parlour_player"
VISIT_KEY = "parlour_visit"
DOUBLE_CLICK = timedelta(seconds=10)


def visitor(request: HttpRequest) -> Player | None:
    """The guest behind a request, if they have ever written anything."""
    player = _of_session(request.session)
    if player and presence.note_request(player, reading=request.method in {"GET", "HEAD"}):
        # Saving a session renews it, so this makes it last from the last visit.
        today = timezone.now().date().isoformat()
        if request.session.get(VISIT_KEY) != today:
            request.session[VISIT_KEY] = today
    return player


def new_guest(request: HttpRequest) -> Player:
    """Make a guest for a form post that came without one.

    Both posts of a double click arrive before either has set a cookie. They carry the same CSRF token,
    which is drawn afresh for each page, so an id made from it gives both the same guest.
    """
    token = request.POST.get("csrfmiddlewaretoken")
    digest = salted_hmac("lobby.guests", token or new_id(), algorithm="sha256").digest()
    blank = blank_player("".join(ID_ALPHABET[byte % len(ID_ALPHABET)] for byte in digest[:ID_LENGTH]))
    Player.objects.bulk_create([blank], ignore_conflicts=True)
    player = Player.objects.get(pk=blank.pk)
    if blank.created - player.created > DOUBLE_CLICK:
        player = blank_player(new_id())
        player.save(force_insert=True)
    request.session[PLAYER_KEY] = player.pk
    request.session[VISIT_KEY] = player.created.date().isoformat()
    return player


def of_session_key(key: str | None) -> Player | None:
    return _of_session(import_module(settings.SESSION_ENGINE).SessionStore(key))


def of_bearer(authorization: str) -> Player:
    """The owner of the token in an Authorization header, or `unauthenticated`."""
    scheme, _space, token = authorization.partition(" ")
    player = Player.objects.filter(token_hash=hash_of(token.strip())).first()
    if player is None or scheme.lower() != "bearer":
        message = gettext_noop("Send a player's token, as “Authorization: Bearer <token>”.")
        raise Refusal("unauthenticated", message)
    return player


def _of_session(session: SessionBase) -> Player | None:
    player_id = session.get(PLAYER_KEY)
    return Player.objects.filter(pk=player_id).first() if player_id else None
