"""The listening socket, and the addresses by which others can reach it."""

import errno
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from weakref import WeakSet

import ifaddr
from django.core.management import CommandError

EVERYWHERE = ("0.0.0.0", "::")
# The selector loop on Windows can watch 512 sockets, and stops for good at one more.
MOST_SOCKETS_ON_WINDOWS = 500
WANTED_FILES = 10_240

logger = logging.getLogger(__name__)


class _CappedListener(socket.socket):
    """Hangs up on a connection that would be one too many."""

    def __init__(self, listener: socket.socket, most: int) -> None:
        super().__init__(fileno=listener.detach())
        self.most, self.accepted = most, WeakSet[socket.socket]()

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        if sum(one.fileno() >= 0 for one in self.accepted) >= self.most:
            connection.close()
            logger.warning("Refused a connection: %s are open, the limit on Windows.", self.most)
            raise ConnectionAbortedError
        self.accepted.add(connection)
        return connection, address


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except (OSError, OverflowError) as error:
        reasons = {errno.EADDRINUSE: "Address already in use", errno.EACCES: "Permission denied"}
        why = reasons.get(getattr(error, "errno", 0), "no such host or port")
        raise CommandError(
            f"Cannot listen on {host} port {port}: {why}. Choose another with --port, or PORT=."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "win32":
        return _CappedListener(listener, MOST_SOCKETS_ON_WINDOWS)
    return listener


def allow_many_files() -> None:
    """Each open page holds a socket, and macOS starts a process with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_FILES)
        if 0 <= soft < most:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def default_address() -> str:
    """This machine's address on its default route, or nothing if it has none."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a UDP socket only picks a route. This address is kept for examples.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return ""


def reachable_hosts(host: str) -> list[str]:
    """As they are written in a URL, the one on the default route first."""
    if host not in EVERYWHERE:
        return [f"[{host}]" if ":" in host else host]
    others = [address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips]
    found = [ip_address(ip) for ip in [default_address(), *others] if ip and isinstance(ip, str)]
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return list(dict.fromkeys(usable)) or ["127.0.0.1"]


def with_plain_ipv4(application: Any) -> Any:
    """On "::", an IPv4 client arrives as ::ffff:1.2.3.4, which no limit or setting would know."""

    async def unmapping(scope: dict, receive: Callable, send: Callable) -> None:
        if client := scope.get("client"):
            scope["client"] = (client[0].removeprefix("::ffff:"), client[1])
        await application(scope, receive, send)

    return unmapping
