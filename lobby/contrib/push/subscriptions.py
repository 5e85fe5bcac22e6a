"""Storing and removing subscriptions, for the pages and the API alike."""

from typing import Annotated

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone, translation
from ninja import Schema
from pydantic import Field

from lobby import services
from lobby.models import Player
from lobby.rules import Refusal, gettext_noop

from . import keys, origins
from .models import Subscription

#: The session holds its browser's endpoint under this key, so that signing out finds the subscription.
SESSION_KEY = "parlour_push"
MAX_PER_PLAYER = 10
SUBSCRIPTIONS = services.RateLimit("push.subscriptions", "30/10 minutes", "600/10 minutes")


class SubscriptionKeys(Schema):
    p256dh: Annotated[str, Field(max_length=88)]
    auth: Annotated[str, Field(max_length=24)]


class SubscriptionJson(Schema):
    """A subscription as a browser's `PushSubscription.toJSON` gives it."""

    endpoint: str
    keys: SubscriptionKeys


def validate(given: SubscriptionJson) -> None:
    if not origins.allowed_origin_of(given.endpoint):
        raise Refusal("bad_option", gettext_noop("This site does not send to that push service."))
    if not keys.are_valid(given.keys.p256dh, given.keys.auth):
        raise Refusal("bad_option", gettext_noop("Those are not the keys of a push subscription."))


def save(request: HttpRequest, player: Player, given: SubscriptionJson) -> None:
    """Store a subscription for a player. If another player had its endpoint, they lose it."""
    validate(given)
    SUBSCRIPTIONS.hit(player.pk, services.address_of(request))
    fields = {
        "player": player,
        "p256dh": given.keys.p256dh,
        "auth": given.keys.auth,
        "language": translation.get_language(),
        "site_host": request.get_host(),
        "session_auth_hash": session_auth_hash(player),
        "saved": timezone.now(),
    }
    with transaction.atomic():
        Subscription.objects.update_or_create(endpoint=given.endpoint, defaults=fields)
        newest_first = Subscription.objects.filter(player=player).order_by("-saved", "-pk")
        Subscription.objects.filter(
            pk__in=list(newest_first.values_list("pk", flat=True)[MAX_PER_PLAYER:])
        ).delete()


def session_auth_hash(player: Player) -> str:
    return player.user.get_session_auth_hash() if player.user else ""


def is_signed_in(subscription: Subscription) -> bool:
    """Return whether a subscription's browser is still signed in.

    A change of password signs it out, and so does deactivating the account.
    """
    player = subscription.player
    is_active = player.user is None or player.user.is_active
    return is_active and subscription.session_auth_hash == session_auth_hash(player)


def of_session(request: HttpRequest) -> QuerySet[Subscription]:
    endpoint = request.session.get(SESSION_KEY)
    return Subscription.objects.filter(endpoint=endpoint) if endpoint else Subscription.objects.none()
