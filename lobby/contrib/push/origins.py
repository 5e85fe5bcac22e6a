"""Decides which push endpoints may be contacted. An endpoint comes from a browser, so it is untrusted."""

import re
from fnmatch import fnmatchcase

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

#: The push services of Chrome, other Chromium builds, Firefox, Safari and Edge.
BROWSERS = [
    "https://fcm.googleapis.com",
    "https://jmt17.google.com",
    "https://updates.push.services.mozilla.com",
    "https://*.push.apple.com",
    "https://*.notify.windows.com",
]
LONGEST_ENDPOINT = 2000

# These patterns are far narrower than URL syntax, so that no parser finds another host in what they accept.
_HOST_AND_PORT = r"(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(?::[1-9][0-9]{0,4})?"
_ORIGIN = re.compile(rf"https?://(?:\*\.)?{_HOST_AND_PORT}")
_ENDPOINT = re.compile(rf"(https?://{_HOST_AND_PORT})(?:[/?][\w.~!$&'()*+,;=:@%/?-]*)?", re.ASCII | re.I)


def allowed() -> list[str]:
    given = getattr(settings, "PARLOUR_PUSH_ORIGINS", BROWSERS)
    listed = given.split(",") if isinstance(given, str) else given
    origins = [_normalize(origin.strip().removesuffix("/")) for origin in listed if origin.strip()]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise ImproperlyConfigured(
                f"PARLOUR_PUSH_ORIGINS cannot hold {origin!r}. An origin looks like https://push.example.org."
            )
    return origins


def allowed_origin_of(endpoint: str) -> str | None:
    """Return the endpoint's origin, or None if it must not be contacted."""
    match = len(endpoint) <= LONGEST_ENDPOINT and _ENDPOINT.fullmatch(endpoint)
    if not match:
        return None
    origin = _normalize(match[1])
    is_allowed = any(origin == it or ("*" in it and fnmatchcase(origin, it)) for it in allowed())
    return origin if is_allowed else None


def _normalize(origin: str) -> str:
    origin = origin.lower()
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
