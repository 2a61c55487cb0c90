"""The listening socket, and the addresses by which others can reach it."""

import os
import socket
from ipaddress import ip_address

import ifaddr
from django.core.management import CommandError

EVERYWHERE = ("0.0.0.0", "::")
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "virtualbox")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else "no such host or port"
        raise CommandError(
            f"Cannot listen on {host} port {port}: {why}. Choose another with --port, or PORT=."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def reachable_hosts(host: str) -> list[str]:
    """As they are written in a URL, the likeliest Wi-Fi address first."""
    if host not in EVERYWHERE:
        return [f"[{host}]" if ":" in host else host]
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS), not ip.startswith("192.168."), ip)
        for adapter in ifaddr.get_adapters()
        for ip in (address.ip for address in adapter.ips)
        if isinstance(ip, str) and not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)
    ]
    return [ip for *_, ip in sorted(found)] or ["127.0.0.1"]
