"""Invitation links, and their QR codes."""

import ipaddress
from functools import lru_cache
from urllib.parse import urlsplit

import segno
from django.utils.safestring import SafeString, mark_safe

from lobby import conf


def public_url(path: str, origin: str) -> str:
    """Return an absolute URL for a path, preferring an address that other devices can reach to `origin`."""
    settings = conf.settings()
    base = settings.PUBLIC_URL or (settings.NETWORK_URL if is_local(origin) else "") or origin
    return base + path


def is_local(url: str) -> bool:
    """Return whether a URL works on this computer only."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


@lru_cache(maxsize=256)
def qr_code(url: str) -> SafeString:
    # Every mask gives a valid code, and trying all eight takes most of the time.
    code = segno.make_qr(url, error="m", mask=2)
    return mark_safe(code.svg_inline(omitsize=True, border=3, dark="#14231d", light="#fff", lineclass=None))
