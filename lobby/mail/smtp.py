"""The site's mail backend, with a time limit and a greeting that strict SMTP servers accept."""

import ipaddress
from functools import partial
from typing import Any

from django.core import mail
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend
from django.utils.encoding import punycode

#: Seconds for each step of the conversation with the server.
TIMEOUT = 10
_OPTIONS = ("host", "port", "username", "password", "use_tls", "use_ssl", "ssl_keyfile", "ssl_certfile")


class EmailBackend(smtp.EmailBackend):
    """Django's SMTP backend, but it greets the server with the site's public name and not the machine's."""

    def __init__(self, *, public_name: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.public_name = public_name

    @property
    def connection_class(self) -> Any:
        connect = partial(super().connection_class, local_hostname=self.public_name)
        return lambda *args, local_hostname, **kwargs: connect(*args, **kwargs)


def default_backend(public_name: str) -> BaseEmailBackend:
    """Return the backend that the settings name. Django's own SMTP backend is replaced by `EmailBackend`."""
    # Django 6.1 has `mailers`, and deprecates `get_connection`.
    backend: BaseEmailBackend = mail.mailers.default if hasattr(mail, "mailers") else mail.get_connection()
    if type(backend) is smtp.EmailBackend:
        options = {name: getattr(backend, name) for name in _OPTIONS}
        backend = EmailBackend(alias="default", public_name=public_name, **options)
    if isinstance(backend, smtp.EmailBackend):
        backend.timeout = TIMEOUT
    return backend


def mail_domain(host: str) -> str:
    """Return a host as RFC 5321 writes it: a name in ASCII, or an address in brackets."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return punycode(host)
    return f"[IPv6:{address}]" if address.version == 6 else f"[{address}]"
