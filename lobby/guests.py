"""Who is calling: a guest by their session, an account by its user, or a program by its token."""

from datetime import timedelta
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from . import notices, presence
from .actions import accounts
from .actions.players import admit_newcomer, blank_player, hash_of
from .addresses import address_of
from .models import ID_ALPHABET, ID_LENGTH, Player, new_id
from .notices import Notice
from .rules import Refusal, gettext_noop

PLAYER_KEY = "parlour_player"
VISIT_KEY = "parlour_visit"
DOUBLE_CLICK = timedelta(seconds=10)


def visitor(request: HttpRequest) -> Player | None:
    """The player behind a request, if they have ever written anything."""
    player = _of(_user_of(request), request.session)
    if player and presence.note_request(player, reading=request.method in {"GET", "HEAD"}):
        # Saving a session renews it, so this makes it last from the last visit.
        today = timezone.now().date().isoformat()
        if request.session.get(VISIT_KEY) != today:
            request.session[VISIT_KEY] = today
    return player


def new_guest(request: HttpRequest) -> Player:
    """Make a player for a form post that came without one.

    Both posts of a double click arrive before either has set a cookie. They carry the same CSRF token,
    which is drawn afresh for each page, so an id made from it gives both the same guest.
    """
    admit_newcomer(address_of(request))
    if user := _user_of(request):
        blank = blank_player(new_id())
        blank.user = user
        Player.objects.bulk_create([blank], ignore_conflicts=True)
        return Player.objects.get(user=user)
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
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return _of(_signed_in(auth.get_user(request)), request.session)


def of_bearer(authorization: str) -> Player:
    """The owner of the token in an Authorization header, or `unauthenticated`."""
    scheme, _space, token = authorization.partition(" ")
    player = Player.objects.filter(token_hash=hash_of(token.strip())).first()
    if player is None or scheme.lower() != "bearer":
        message = gettext_noop("Send a player's token, as “Authorization: Bearer <token>”.")
        raise Refusal("unauthenticated", message)
    return player


def on_sign_in(request: HttpRequest, user: Any, **signal: Any) -> None:
    """Receives `user_logged_in`, from any sign-in page. The session's guest becomes the user's player."""
    guest = _guest_in(request.session)
    if guest is None:
        return
    with transaction.atomic():
        account = Player.objects.filter(user=user).first()
        if account:
            accounts.merge(guest, account)
        else:
            Player.objects.filter(pk=guest.pk).update(user=user)
    del request.session[PLAYER_KEY]


def on_sign_out(user: Any, **signal: Any) -> None:
    """Receives `user_logged_out`. A tab that is still open must not go on playing as them."""
    if user and (player := Player.objects.filter(user=user).first()):
        notices.announce(Notice(leavers=[player.pk]))


def _of(user: Any, session: SessionBase) -> Player | None:
    return Player.objects.filter(user=user).first() if user else _guest_in(session)


def _guest_in(session: SessionBase) -> Player | None:
    player_id = session.get(PLAYER_KEY)
    return Player.objects.filter(pk=player_id, user=None).first() if player_id else None


def _user_of(request: HttpRequest) -> Any:
    return _signed_in(request.user if hasattr(request, "user") else auth.get_user(request))


def _signed_in(user: Any) -> Any:
    return user if user.is_authenticated else None
