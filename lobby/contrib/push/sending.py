"""The job that sends queued pushes. It never waits for a push service, so a slow one holds up nothing."""

import logging
import re
import threading
from datetime import timedelta
from queue import SimpleQueue
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from lobby import services

from . import keys, origins, payloads, subscriptions
from .deliveries import Delivery, Result
from .models import Push, Subscription

logger = logging.getLogger(__name__)

BATCH = 50
#: The seconds allowed for a whole request to a push service.
TIMEOUT = 10.0
#: A push that was claimed and never settled, as after a crash, is sent again after this long.
LEASE = timedelta(seconds=60)
#: How long a push waits for every process to say who is looking at its game.
ANSWER_WITHIN = timedelta(seconds=0.9)
#: Seconds before each retry, unless `Retry-After` asks for more.
BACKOFF = [2, 10, 30, 120, 600, 1800, 3600, 7200]
THREAD_NAME = "parlour-push"

_results: SimpleQueue[Result] = SimpleQueue()


def run() -> bool:
    """Record the results that have come, and start the pushes that are due.

    Return whether more may be due.
    """
    while not _results.empty():
        _settle(_results.get())
    now = timezone.now()
    pushes = Push.objects.filter(due__lte=now)
    if not pushes.exists():
        return False
    pushes = pushes.exclude(subscription__paused_until__gt=now).select_related("subscription__player__user")
    due = list(pushes.order_by("due", "pk")[:BATCH])
    connected = services.connected_players({push.subscription.player_id for push in due})
    to_ask = [push for push in due if not push.has_asked and push.subscription.player_id in connected]
    if to_ask:
        rows = Push.objects.filter(pk__in=[push.pk for push in to_ask], has_asked=False)
        rows.update(has_asked=True, due=timezone.now() + ANSWER_WITHIN)
        # `receivers.drop_seen` gets the answers, and deletes the pushes of those who are looking.
        services.ask_who_is_viewing({push.game_id for push in to_ask})
    claimed = [push for push in due if push not in to_ask and _claim(push)]
    if deliveries := [delivery for push in claimed if (delivery := _prepare(push))]:
        # The thread is a daemon, so that stopping the site does not wait for it. Its leases then run out.
        threading.Thread(target=_post, args=[deliveries], name=THREAD_NAME, daemon=True).start()
    return len(due) == BATCH


def _claim(push: Push) -> bool:
    unclaimed = Push.objects.filter(pk=push.pk, due=push.due)
    return bool(unclaimed.update(due=timezone.now() + LEASE, attempts=push.attempts + 1, has_asked=False))


def _prepare(push: Push) -> Delivery | None:
    """Return the delivery of a push. If the push must not be sent, delete it and return None."""
    subscription = push.subscription
    # The origin is checked again, since PARLOUR_PUSH_ORIGINS may have changed.
    origin = origins.allowed_origin_of(subscription.endpoint)
    if not subscriptions.is_signed_in(subscription):
        subscription.delete()
    elif origin and push.attempts <= len(BACKOFF) and (payload := payloads.compose(push)):
        return Delivery(push, payload, origin, keys.private_key(), _contact(subscription))
    else:
        push.delete()
    return None


def _contact(subscription: Subscription) -> str:
    """Return a URL at which the operator can be reached. Apple's service refuses a push without one."""
    if email := re.search(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", getattr(settings, "PARLOUR_CONTACT", ""), re.ASCII):
        return f"mailto:{email[0]}"
    site = getattr(settings, "PARLOUR_PUBLIC_URL", "") or f"//{subscription.site_host}"
    return f"https://{urlsplit(site).netloc}"


def _post(deliveries: list[Delivery]) -> None:
    from . import transport

    transport.post_all(deliveries, TIMEOUT, _results.put)


def _settle(result: Result) -> None:
    push, now = result.delivery.push, timezone.now()
    row, subscription = Push.objects.filter(pk=push.pk), Subscription.objects.filter(pk=push.subscription_id)
    if result.is_gone:
        subscription.delete()
        return
    if not result.is_accepted:
        logger.warning("A push to %s failed: %s", result.delivery.origin, result.status or result.error)
    if result.is_temporary and (paused_until := result.paused_until(now)):
        subscription.update(paused_until=paused_until)
    if result.is_temporary and push.attempts < len(BACKOFF):
        row.update(due=now + timedelta(seconds=BACKOFF[push.attempts]))
    else:
        row.delete()
