"""Reading the URLs of the database, Redis and the mail server. No error shows a URL or its password."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

import django
import environ
from django.core.exceptions import ImproperlyConfigured

SUBMISSION_PORT, SSL_PORT = 587, 465
_MAILER_OPTIONS = {
    "EMAIL_HOST": "host",
    "EMAIL_PORT": "port",
    "EMAIL_HOST_USER": "username",
    "EMAIL_HOST_PASSWORD": "password",
    "EMAIL_USE_TLS": "use_tls",
    "EMAIL_USE_SSL": "use_ssl",
    "EMAIL_FILE_PATH": "file_path",
}
#: What may follow the user and password: hosts with commas between them, each with an optional port.
_HOSTS = re.compile(r"(?:(?:\[[^\]]*\]|[^:,]*+)(?::[0-9]{0,5})?(?:,|$))++")


def read(name: str) -> str:
    """Return the URL in the environment variable `name`, or "". Refuse a URL that would be misread."""
    url = os.environ.get(name, "")
    if not (url.startswith("sqlite:") or _is_unambiguous(url)):
        raise ImproperlyConfigured(
            f"{name} cannot be read. It should look like scheme://user:password@host:port. In the user and "
            "the password, percent-encode / as %2F, ? as %3F, # as %23, @ as %40, [ as %5B and ] as %5D."
        )
    return url


def email_settings(url: str) -> dict[str, Any]:
    """Return the settings for the mail server at `url`: `MAILERS` from Django 6.1 on, `EMAIL_…` before."""
    given = _read_email_url(url)
    if django.VERSION < (6, 1):
        return given
    options = {option: given[name] for name, option in _MAILER_OPTIONS.items() if name in given}
    return {"MAILERS": {"default": {"BACKEND": given["EMAIL_BACKEND"], "OPTIONS": options}}}


def _read_email_url(url: str) -> dict[str, Any]:
    """Return the URL's parts as `EMAIL_…` settings, with the port that is usual for its encryption."""
    try:
        given = {name: value for name, value in environ.Env.email_url_config(url).items() if value}
    except ValueError:
        raise ImproperlyConfigured(
            "EMAIL_URL cannot be read. Its port should be a number to 65535."
        ) from None
    if given.get("EMAIL_USE_SSL"):
        return {"EMAIL_PORT": SSL_PORT, **given}
    return {"EMAIL_PORT": SUBMISSION_PORT, **given} if given.get("EMAIL_USE_TLS") else given


def _is_unambiguous(url: str) -> bool:
    """Return whether the URL's host and port can be told from its password.

    An unencoded /, ? or # in a password ends the host early, and leaves the real host's @ after it.
    """
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    rest = (parts.path or parts.query) + parts.fragment
    return not (parts.netloc and "@" in rest) and bool(_HOSTS.fullmatch(parts.netloc.rpartition("@")[2]))
