"""The web server: where it listens, and whose word it takes for a visitor's address."""

import errno
import socket
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from waitress import create_server

from kpa_server.intake.channel import Channel
from kpa_server.wsgi import application
from mining.errors import InputError
from mining.formats import limits

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    if port not in range(2**16):
        raise InputError("The port must be between 0 and 65535.")
    try:
        address = ip_address(LOOPBACK if host == "localhost" else host)
    except ValueError:
        raise InputError(f"--host takes an IP address, such as 0.0.0.0, not “{host}”.") from None
    if settings.KPA_URL and not settings.KPA_PROXY and not address.is_loopback:
        raise InputError(
            f"To listen on {host}, set KPA_PROXY to the IP address of your TLS proxy, "
            "or to * if nothing else can reach this port."
        )
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        return socket.create_server((str(address), port), family=family)
    except OSError as error:
        if error.errno in {errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT}:
            raise InputError(f"{host} is not an address of this machine. Check --host.") from error
        reason = str(error.strerror).partition(" (")[0].lower()
        raise InputError(
            f"Cannot use port {port}: {reason}. Choose another with --port."
        ) from error


def server(listener: socket.socket) -> Any:
    made = create_server(
        application,
        sockets=[listener],
        threads=8,
        max_request_body_size=limits.UPLOAD_BYTES + 1,
        **_proxy(listener),
    )
    made.channel_class = Channel
    return made


def address(listener: socket.socket) -> str:
    """Where people find it, with no slash at the end."""
    return settings.KPA_URL or f"http://{_loopback(listener, '[::1]')}:{listener.getsockname()[1]}"


def notes(listener: socket.socket) -> list[str]:
    """What else whoever started it should know of where it listens."""
    host, port = listener.getsockname()[:2]
    if settings.KPA_URL:
        return [f"Point the TLS proxy at port {port} of {host}."]
    if not ip_address(host).is_loopback:
        return [f"It listens on {host}, but answers only as localhost until KPA_URL is set."]
    return []


def _proxy(listener: socket.socket) -> dict[str, Any]:
    """Waitress strips forwarded headers from everyone else, and from everyone by default."""
    if not settings.KPA_URL:
        return {}
    return {
        "trusted_proxy": settings.KPA_PROXY or _loopback(listener, "::1"),
        # Only the last entry is the proxy's own: a visitor can write the earlier ones.
        "trusted_proxy_count": 1,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }


def _loopback(listener: socket.socket, in_ipv6: str) -> str:
    return in_ipv6 if listener.family == socket.AF_INET6 else LOOPBACK
