"""The secrets and the server of one run. Nothing listens until a code is asked for."""

import math
import secrets
from typing import TYPE_CHECKING

from referee.phone.camera import PhoneCamera
from referee.phone.limits import Limits
from referee.phone.network import USUAL_PORT, Listen, listen_at, local_address, local_addresses
from referee.phone.role import Role
from referee.phone.scoreboard import Scoreboard
from referee.words.complaints import complain

if TYPE_CHECKING:
    from referee.phone.server import Server

_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"  # five bits each, and none that looks like another
_LENGTHS = {Role.CAMERA: 26, Role.SCOREBOARD: 16}  # the second may have to be typed on a television
_LIMITS = Limits()


class Phones:
    def __init__(self, listen: Listen | None = None, limits: Limits = _LIMITS) -> None:
        """With no `listen`, it takes this laptop's address on the local network."""
        self.camera, self.scoreboard = PhoneCamera(limits), Scoreboard()
        self._listen, self._limits = listen, limits
        self._keys: dict[Role, str] = {}
        self._server: Server | None = None
        self._at = Listen("", 0)

    def knocked_at(self, role: Role) -> float:
        """When a device that may want this role last got through the network, on the monotonic clock."""
        return self._server.knocked_at(role) if self._server else -math.inf

    @property
    def other_hosts(self) -> list[str]:
        """Where else it could listen, in the order in which to try."""
        hosts = [] if self._listen else local_addresses()
        after = hosts.index(self._at.host) + 1 if self._at.host in hosts else 0
        return [host for host in hosts[after:] + hosts[:after] if host != self._at.host]

    def serves(self, role: Role) -> bool:
        return role in self._keys

    def address(self, role: Role) -> str:
        return f"https://{self._at}/{self._keys[role]}/"

    def open(self, role: Role) -> str:
        """The address for a phone. Raises InputError."""
        if self._server is None or (not self._listen and self._at.host not in local_addresses()):
            self.move_to(self._listen.host if self._listen else local_address())
        if role not in self._keys:
            self._keys[role] = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTHS[role]))
            self._announce(role)
        return self.address(role)

    def open_camera(self, started: float) -> PhoneCamera:
        """Raises InputError."""
        self.open(Role.CAMERA)
        return self.camera.open(started)

    def move_to(self, host: str) -> None:
        """Listen there instead, with the same secrets. Raises InputError."""
        # Imported here: most games have no phone, and these libraries take a while to load.
        from referee.phone.certificate import tls_context
        from referee.phone.server import Server
        from referee.phone.site import Site

        listener, at = listen_at(self._listen or Listen(host, USUAL_PORT), or_any_port=not self._listen)
        site = Site(self._keys, self.camera, self.scoreboard, self._limits)
        server = Server(listener, tls_context(at.host), site, self._limits)
        self.close()
        self._server, self._at = server, at
        for role in self._keys:
            self._announce(role)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _announce(self, role: Role) -> None:
        complain(f"for a phone as the {role}, open {self.address(role)}")
