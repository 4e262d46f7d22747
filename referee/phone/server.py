"""HTTPS in a thread of its own, with a limit on connections. The game never waits for it."""

import asyncio
import contextlib
import logging
import math
import socket
import ssl
import threading
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from aiohttp import web

from referee.phone.limits import Limits, Rate

Peer: TypeAlias = tuple[Any, ...]  # the host and port of a connection's other end

# Phones hang up at every warning and lock, which is no news for the terminal.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())
_GLANCE = 0.25  # seconds between checks of a connection


class Server:
    """A connection stays open only while `answer` accepts its requests."""

    def __init__(
        self,
        listener: socket.socket,
        tls: ssl.SSLContext,
        answer: Callable[[web.BaseRequest], Awaitable[web.Response]],
        limits: Limits,
    ) -> None:
        self.knocked_at = -math.inf  # when a device last connected, even if it stopped at the warning
        self._listener, self._tls, self._answer, self._limits = listener, tls, answer, limits
        self._devices: dict[socket.socket, str] = {}  # by connection
        self._newcomers = Rate(limits.new_connections)
        self._deadlines: dict[Peer, float] = {}
        self._loop = asyncio.SelectorEventLoop()  # the same on every system
        self._loop.set_exception_handler(lambda _, context: _LOG.error("%s", context))
        self._accepting = self._loop.create_task(self._accept())
        self._thread = threading.Thread(target=self._run, name="serve phones", daemon=True)
        self._thread.start()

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
            self.knocked_at = time.monotonic()
            if self._admits(connection, peer[0]):
                tasks.add(task := asyncio.create_task(self._attend(http, connection, peer)))
                task.add_done_callback(tasks.discard)
            else:
                connection.close()

    def _admits(self, connection: socket.socket, device: str) -> bool:
        self._devices = {other: its for other, its in self._devices.items() if other.fileno() >= 0}
        devices, limits = list(self._devices.values()), self._limits
        if len(devices) >= limits.connections or devices.count(device) >= limits.connections_a_device:
            return False
        self._devices[connection] = device
        return self._newcomers.allows(device)

    async def _attend(self, http: web.Server, connection: socket.socket, peer: Peer) -> None:
        patience, transport = self._limits.stranger_seconds, None
        self._deadlines[peer] = self._loop.time() + patience
        try:
            with contextlib.suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
                transport, _ = await self._loop.connect_accepted_socket(
                    http, connection, ssl=self._tls, ssl_handshake_timeout=patience
                )
                while connection.fileno() >= 0 and self._loop.time() < self._deadlines.get(peer, 0):
                    await asyncio.sleep(_GLANCE)
        finally:
            self._deadlines.pop(peer, None)
            if transport:
                transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        response = await self._answer(request)
        if response.status >= web.HTTPBadRequest.status_code:
            response.force_close()
        elif (peer := request.get_extra_info("peername")) in self._deadlines:
            self._deadlines[peer] = self._loop.time() + self._limits.idle_seconds
        return response
