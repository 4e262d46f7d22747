"""HTTPS in a thread of its own, with a limit on connections. The game never waits for it."""

import asyncio
import contextlib
import logging
import math
import socket
import ssl
import threading
import time
from dataclasses import dataclass
from typing import Any, TypeAlias

from aiohttp import web

from referee.phone.limits import Limits, Rate
from referee.phone.role import Role
from referee.phone.site import Site

Peer: TypeAlias = tuple[Any, ...]  # the host and port of a connection's other end

# Phones hang up at every warning and lock, which is no news for the terminal.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())
_GLANCE = 0.25  # seconds between checks of a connection
_KNOCKS_KEPT = 64  # devices


@dataclass
class _Guest:
    """One connection."""

    connection: socket.socket
    device: str
    deadline: float
    role: Role | None = None  # once it has shown a secret


class Server:
    """A connection stays open only while the site accepts its requests."""

    def __init__(self, listener: socket.socket, tls: ssl.SSLContext, site: Site, limits: Limits) -> None:
        self._listener, self._tls, self._site, self._limits = listener, tls, site, limits
        self._guests: dict[Peer, _Guest] = {}
        self._newcomers = Rate(limits.new_connections)
        self._knocks: dict[str, float] = {}  # when each device last connected; replaced whole
        self._roles: dict[str, Role] = {}  # whose secret each device showed last
        self._loop = asyncio.SelectorEventLoop()  # the same on every system
        self._loop.set_exception_handler(lambda _, context: _LOG.error("%s", context))
        self._accepting = self._loop.create_task(self._accept())
        self._thread = threading.Thread(target=self._run, name="serve phones", daemon=True)
        self._thread.start()

    def knocked_at(self, role: Role) -> float:
        """When a device last connected, even if it stopped at the warning, unless it has another role."""
        times = (at for device, at in self._knocks.items() if self._roles.get(device, role) is role)
        return max(times, default=-math.inf)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._accepting.cancel)
        self._thread.join(timeout=2)

    def _run(self) -> None:
        # The runner cancels all connections when it ends.
        runner = asyncio.Runner(loop_factory=lambda: self._loop)
        with self._listener, runner:
            runner.run(asyncio.wait([self._accepting]))

    async def _accept(self) -> None:
        # Not left to aiohttp, which sees a connection only after its handshake, and has no limit on them.
        http = web.Server(self._handle, logger=_LOG, access_log=None, auto_decompress=False, lingering_time=1)
        tasks = set()
        self._listener.setblocking(False)
        while True:
            await asyncio.sleep(0)  # a crowd at the door must not hold up those inside
            try:
                connection, peer = await self._loop.sock_accept(self._listener)
            except OSError:
                await asyncio.sleep(_GLANCE)
                continue
            guest = _Guest(connection, peer[0], self._loop.time() + self._limits.stranger_seconds)
            self._note_knock(guest.device)
            if self._has_room(guest.device, None) and self._newcomers.allows(guest.device):
                self._guests[peer] = guest
                tasks.add(task := asyncio.create_task(self._attend(http, guest, peer)))
                task.add_done_callback(tasks.discard)
            else:
                connection.close()

    def _note_knock(self, device: str) -> None:
        others = [knock for knock in self._knocks.items() if knock[0] != device]
        self._knocks = dict([*others[-_KNOCKS_KEPT:], (device, time.monotonic())])

    def _has_room(self, device: str, role: Role | None) -> bool:
        """Each role has room of its own, so that no number of scoreboards keeps the camera out."""
        inside = [g.device for g in self._guests.values() if g.role is role and g.connection.fileno() >= 0]
        return (
            len(inside) < self._limits.connections
            and inside.count(device) < self._limits.connections_a_device
        )

    async def _attend(self, http: web.Server, guest: _Guest, peer: Peer) -> None:
        connection, transport = guest.connection, None
        try:
            with contextlib.suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
                transport, _ = await self._loop.connect_accepted_socket(
                    http, connection, ssl=self._tls, ssl_handshake_timeout=self._limits.stranger_seconds
                )
                while connection.fileno() >= 0 and self._loop.time() < guest.deadline:
                    await asyncio.sleep(_GLANCE)
        finally:
            if self._guests.get(peer) is guest:
                del self._guests[peer]
            if transport:
                transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        guest, role = self._guests.get(request.get_extra_info("peername")), self._site.role_of(request)
        admitted = guest is not None and (guest.role is role or self._has_room(guest.device, role))
        if guest and role and admitted:
            guest.role = self._roles[guest.device] = role
            guest.deadline = self._loop.time() + self._limits.idle_seconds
        response = await self._site.answer(request, admitted)
        if response.status >= web.HTTPBadRequest.status_code:
            response.force_close()
        return response
