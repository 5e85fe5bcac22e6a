"""The addresses at which a server that listens on some host can be reached."""

import ipaddress

import ifaddr

ALL_INTERFACES = {"0.0.0.0", "::"}
# Adapters of containers and virtual machines: a phone cannot reach them, so they come last.
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "utun")


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def network_hosts(host: str) -> list[str]:
    """Return the addresses at which other devices can reach a server on `host`, likeliest first."""
    if host not in ALL_INTERFACES:
        return [host] if _is_on_network(host) else []
    found = [
        (adapter.name.startswith(VIRTUAL_ADAPTERS), ip.is_IPv6, ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4 or host == "::"
    ]
    return [address for *_, address in sorted(found) if _is_on_network(address)]


def _is_on_network(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host != "localhost"
    return not (address.is_loopback or address.is_link_local)
