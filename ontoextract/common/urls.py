"""Web addresses in one spelling, and which of them a link or a redirect may lead to."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit, urlunsplit

from w3lib.url import safe_url_string

LONGEST_ADDRESS = 2000
PRIVATE = "a private address, on a host that was not given"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING = ("utm_", "fbclid=", "gclid=")
_NAT64 = ip_network("64:ff9b::/96")


def normal_address(url: str) -> str | None:
    """Without fragment, password and tracking. None for what is no `http(s)` address."""
    try:
        parts = urlsplit(safe_url_string(url.strip()))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or len(url) > LONGEST_ADDRESS:
        return None
    authority = (f"[{host}]" if ":" in host else host) + (
        f":{port}" if port not in (None, _DEFAULT_PORTS[parts.scheme]) else ""
    )
    query = "&".join(field for field in parts.query.split("&") if not field.startswith(_TRACKING))
    return urlunsplit((parts.scheme, authority, parts.path or "/", query, ""))


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_public(number: str) -> bool:
    """An IPv4 address counts as itself even where it is wrapped in an IPv6 one."""
    address = ip_address(number)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


def may_visit(host: str, numbers: Collection[str], given_hosts: Collection[str]) -> bool:
    return host in given_hosts or all(map(is_public, numbers))


def look_up(host: str) -> list[str]:
    """Its IP addresses. With none, only a proxy can reach it."""
    try:
        return list(
            dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        )
    except (OSError, UnicodeError):
        return []
