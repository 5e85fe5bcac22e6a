"""Posts pushes to push services (RFC 8030), without using the database.

Import this module only when there is a push to send, since pywebpush and aiohttp add to start-up time and
memory. pywebpush encrypts and signs, but the request is made here, because pywebpush's own request follows
redirects and reads a response of any size.
"""

import asyncio
import time
from collections.abc import Callable
from functools import lru_cache

import aiohttp
from cryptography.hazmat.primitives.asymmetric import ec
from py_vapid import Vapid
from pywebpush import WebPusher
from yarl import URL

from .deliveries import Delivery, Result

HOUR = 3600


def post_all(deliveries: list[Delivery], timeout: float, report: Callable[[Result], object]) -> None:
    """Post the deliveries concurrently, and call `report` with each result as it comes."""

    async def post_each() -> None:
        async with aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=timeout), cookie_jar=aiohttp.DummyCookieJar()
        ) as session:
            for result in asyncio.as_completed([_post(session, it) for it in deliveries]):
                report(await result)

    asyncio.run(post_each())


async def _post(session: aiohttp.ClientSession, delivery: Delivery) -> Result:
    subscription, payload = delivery.push.subscription, delivery.payload
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    body = WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(payload.body)["body"]
    # No Topic header is sent: Apple's service refuses some valid ones, and a notification's tag does its
    # work.
    headers = {
        "Authorization": _authorization(
            delivery.key, delivery.origin, delivery.contact, int(time.time() // HOUR)
        ),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(payload.ttl),
        "Urgency": "high" if payload.is_urgent else "normal",
    }
    try:
        # Without `encoded`, yarl would rewrite the escapes in the endpoint's token.
        url = URL(subscription.endpoint, encoded=True)
        async with session.post(url, data=body, headers=headers, allow_redirects=False) as response:
            return Result(delivery, response.status, response.headers.get("Retry-After", ""))
    except (aiohttp.ClientError, OSError, ValueError) as error:
        # Only the error's name is reported, since its text may hold the endpoint.
        return Result(delivery, None, error=type(error).__name__)


@lru_cache(maxsize=64)
def _authorization(key: ec.EllipticCurvePrivateKey, origin: str, contact: str, hour: int) -> str:
    """Return the Authorization header, which is cached for each service and `hour`.

    RFC 8292 lets a token last a day at most.
    """
    # The library's check of `sub` refuses a host name without a dot, which the RFC allows.
    vapid = Vapid(key, conf={"no-strict": True})
    return str(vapid.sign({"aud": origin, "sub": contact, "exp": (hour + 12) * HOUR})["Authorization"])
