"""Where on the local network phones can reach this laptop."""

import ipaddress
import re
import socket
from typing import NamedTuple

from referee.words.catalogue import say
from rules.errors import InputError

USUAL_PORT = 8443  # a phone remembers the certificate and the camera permission for one host and port
_EVERYWHERE = ("", "0.0.0.0", "::")
# Home routers use the first most, and virtual machines and company networks the later ones.
_LOCAL = [ipaddress.ip_network(n) for n in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10")]
_VIRTUAL = re.compile(
    r"(?i)^(br-|bridge|cni|docker|lx[cd]br|ppp|u?tun|tap|veth|virbr|vmnet|wg|zt)"
    r"|hyper-v|tailscale|tunnel|vbox|virtual|vmware|vpn|wireguard|zerotier"
)


class Listen(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_listen(text: str) -> Listen:
    parts = re.fullmatch(r"(?:\[([0-9A-Fa-f:.]+)\]|([A-Za-z0-9.-]{0,253})):([0-9]{1,5})", text.strip())
    if not parts or int(parts[3]) > 65535:
        raise InputError(f"{text!r:.80} is not HOST:PORT, as in 192.168.1.20:{USUAL_PORT}")
    return Listen(parts[1] or parts[2], int(parts[3]))


def local_addresses() -> list[str]:
    """This laptop's addresses on private networks, the likeliest first. Nothing is sent to find them."""
    import ifaddr  # it starts a program as it loads, which a game without phones can do without

    ranks = {
        ip.ip: (bool(_VIRTUAL.search(adapter.nice_name)), rank)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        for rank, network in enumerate(_LOCAL)
        if isinstance(ip.ip, str) and ipaddress.ip_address(ip.ip) in network
    }
    return sorted(ranks, key=ranks.__getitem__)


def local_address() -> str:
    """Raises InputError."""
    if addresses := local_addresses():
        return addresses[0]
    raise InputError(say("This laptop is on no home network. Join the Wi-Fi, or the phone's hotspot."))


def listen_at(wanted: Listen, or_any_port: bool = False) -> tuple[socket.socket, Listen]:
    """A listening socket, and the address to give to a phone. Raises InputError."""
    shown = local_address() if wanted.host in _EVERYWHERE else wanted.host
    family = socket.AF_INET6 if ":" in wanted.host else socket.AF_INET
    try:
        listener = socket.create_server(wanted, family=family, dualstack_ipv6=wanted.host == "::")
    except (OSError, ValueError) as error:
        if or_any_port:
            return listen_at(Listen(wanted.host, 0))
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(say("cannot listen on {address}: {cause}", address=wanted, cause=cause)) from None
    return listener, Listen(shown, listener.getsockname()[1])
