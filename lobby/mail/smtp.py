"""Django's SMTP backend, which here greets the server with the site's public name and not the machine's."""

import ipaddress
from functools import partial
from typing import Any

from django.core.mail.backends import smtp
from django.utils.encoding import punycode

DJANGOS_BACKEND = f"{smtp.__name__}.EmailBackend"


class EmailBackend(smtp.EmailBackend):
    def __init__(self, *, public_name: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.public_name = public_name

    @property
    def connection_class(self) -> Any:
        connect = partial(super().connection_class, local_hostname=self.public_name)
        return lambda *args, local_hostname, **kwargs: connect(*args, **kwargs)


def mail_domain(host: str) -> str:
    """Return a host as RFC 5321 writes it: a name in ASCII, or an address in brackets."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return punycode(host)
    return f"[IPv6:{address}]" if address.version == 6 else f"[{address}]"
