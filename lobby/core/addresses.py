"""Finding the network address from which a request comes."""

import ipaddress

from django.http import HttpRequest

from lobby import conf


def client_address(peer: str | None, forwarded_for: str) -> str | None:
    """Return the caller's address. Each trusted proxy appends one, and any before those could be forged."""
    hops = [hop.strip() for hop in forwarded_for.split(",") if hop.strip()] + [peer or ""]
    claimed = hops[max(0, len(hops) - 1 - conf.settings().TRUSTED_PROXIES)]
    try:
        address = ipaddress.ip_address(claimed.partition("%")[0])
    except ValueError:
        return None
    return str(getattr(address, "ipv4_mapped", None) or address)


def address_of(request: HttpRequest) -> str | None:
    return client_address(request.META.get("REMOTE_ADDR"), request.headers.get("X-Forwarded-For", ""))


def has_untrusted_proxy(request: HttpRequest) -> bool:
    """Return whether the request's headers tell of more proxies than `TRUSTED_PROXIES` counts."""
    hops = [hop for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop.strip()]
    has_other_header = "Forwarded" in request.headers or "X-Real-IP" in request.headers
    return max(len(hops), has_other_header) > conf.settings().TRUSTED_PROXIES


def network_of(address: str | None) -> str:
    """Return an address's network: an IPv4 address itself, or the /64 that an IPv6 household is given."""
    if address and ":" in address:
        return str(ipaddress.ip_network(f"{address}/64", strict=False))
    return address or ""
