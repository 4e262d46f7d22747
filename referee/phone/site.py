"""What each address answers. Every path starts with the secret of the camera or of the scoreboard."""

import asyncio
import contextlib
import json
import math
import secrets
from collections.abc import Mapping
from pathlib import Path

from aiohttp import web

from referee.phone.camera import PhoneCamera
from referee.phone.limits import Limits, Rate
from referee.phone.refusal import refusal_page
from referee.phone.role import Role
from referee.phone.scoreboard import Press, Scoreboard
from referee.phone.texts import CROWDED, WRONG_CODE, page_texts
from referee.words.catalogue import say
from rules.errors import InputError
from rules.players import MAX_TOTAL

_PAGES = Path(__file__).with_name("pages")
_FONTS = Path(__file__).parents[1] / "window" / "toolkit" / "fonts"
_SHARED = {name: _PAGES / name for name in ("page.css", "page.js")}
_SHARED |= {name: _FONTS / name for name in ("Nunito-Bold.ttf", "Nunito-Black.ttf")}
_OWN = {
    Role.CAMERA: ("camera.css", "camera.js"),
    Role.SCOREBOARD: ("scoreboard.css", "scoreboard.js", "presses.js"),
}
# Not from `mimetypes`, which on Windows follows the registry and may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ttf": "font/ttf"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Server": "table-referee",
    "X-Content-Type-Options": "nosniff",
}
_LONGEST_POLL, _POLL_STEP = 1.5, 0.025  # seconds


class Site:
    def __init__(
        self, keys: Mapping[Role, str], camera: PhoneCamera, scoreboard: Scoreboard, limits: Limits
    ) -> None:
        """`keys` holds the secrets that have been given out, and may gain one later."""
        self._keys, self._camera, self._scoreboard, self._limits = keys, camera, scoreboard, limits
        self._requests, self._frames = Rate(limits.requests), Rate(limits.frames)
        self._presses = Rate(limits.presses)

    def role_of(self, request: web.BaseRequest) -> Role | None:
        """Whose secret it shows."""
        secret = request.path.removeprefix("/").partition("/")[0]
        given = secret.lower().encode(errors="replace")  # it may have been typed on a television
        keys = list(self._keys.items())
        return next((role for role, key in keys if secrets.compare_digest(given, key.encode())), None)

    async def answer(self, request: web.BaseRequest, admitted: bool) -> web.Response:
        """It is not `admitted` if its role has no room for another connection."""
        role = self.role_of(request)
        if role is None:
            response = refusal_page(web.HTTPNotFound.status_code, say(WRONG_CODE))
        elif not admitted:
            response = refusal_page(web.HTTPServiceUnavailable.status_code, say(CROWDED))
        else:
            try:
                response = await self._route(request, role)
            except web.HTTPError as refusal:
                response = web.Response(status=refusal.status, text=refusal.text)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    async def _route(self, request: web.BaseRequest, role: Role) -> web.Response:
        _, slash, name = request.path.removeprefix("/").partition("/")
        if not self._requests.allows((request.remote, role)):
            raise web.HTTPTooManyRequests(text=f"more than {self._limits.requests} requests a second")
        if not slash:
            return web.Response(status=307, headers={"Location": f"/{self._keys[role]}/"})
        match role, request.method, name:
            case Role.CAMERA, "POST", "frame":
                await self._take_frame(request)
                return web.json_response(self._camera.feedback())
            case Role.CAMERA, "GET", "feedback":
                return web.json_response(self._camera.feedback())
            case Role.SCOREBOARD, "POST", "press":
                return await self._take_press(request)
            case Role.SCOREBOARD, "GET", "state":
                return await self._next_state(request)
        return self._content(role, request.method, name)

    def _content(self, role: Role, method: str, name: str) -> web.Response:
        if method not in ("GET", "HEAD"):
            raise web.HTTPForbidden()
        if name == "texts":
            return web.json_response(page_texts(role))
        if role is Role.SCOREBOARD and (jpeg := self._scoreboard.picture(name)):
            return web.Response(body=jpeg, content_type="image/jpeg")
        own = {file: _PAGES / file for file in _OWN[role]} | {"": _PAGES / f"{role}.html"}
        if not (path := (_SHARED | own).get(name)):
            raise web.HTTPNotFound()
        return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix])

    async def _take_frame(self, request: web.BaseRequest) -> None:
        sender, insists = _page(request), "insist" in request.query
        if not (insists or self._camera.is_free_for(sender)):
            raise web.HTTPConflict(text="another phone is the camera")
        if not self._frames.allows():
            raise web.HTTPTooManyRequests(text=f"more than {self._limits.frames} frames a second")
        jpeg, number = await self._body(request, self._limits.frame_bytes), request.query.get("number", "")
        if insists or self._camera.is_free_for(sender):  # another may have come during the upload
            try:
                self._camera.receive(sender, int(number[:15]) if number.isdecimal() else math.inf, jpeg)
            except InputError as error:
                raise web.HTTPBadRequest(text=str(error)) from None

    async def _take_press(self, request: web.BaseRequest) -> web.Response:
        if not self._presses.allows():
            raise web.HTTPTooManyRequests(text=f"more than {self._limits.presses} presses a second")
        press = _press(await self._body(request, self._limits.press_bytes))
        self._scoreboard.press(press)
        try:
            taken = await asyncio.wait_for(asyncio.wrap_future(press.taken), self._limits.press_seconds)
        except TimeoutError:
            raise web.HTTPGatewayTimeout(text="the game is busy") from None
        except InputError as error:
            raise web.HTTPUnprocessableEntity(text=str(error)) from None
        if not taken:
            raise web.HTTPConflict(text="that button is no longer there")
        return web.Response(status=204)

    async def _next_state(self, request: web.BaseRequest) -> web.Response:
        """Waits a while for news. Safari refuses a WebSocket to a host with a self-signed certificate."""
        self._scoreboard.seen_by(_page(request))
        for _ in range(round(_LONGEST_POLL / _POLL_STEP)):
            if str(self._scoreboard.state["version"]) != request.query.get("after"):
                break
            await asyncio.sleep(_POLL_STEP)
        return web.json_response(self._scoreboard.state_of(_page(request)))

    async def _body(self, request: web.BaseRequest, limit: int) -> bytes:
        if (length := request.content_length) is None:
            raise web.HTTPLengthRequired()
        if length > limit:
            raise web.HTTPRequestEntityTooLarge(limit, length)
        try:
            async with asyncio.timeout(self._limits.upload_seconds):
                return await request.content.readexactly(length) if length else b""
        except TimeoutError:
            raise web.HTTPRequestTimeout(text=f"slower than {self._limits.upload_seconds:g} s") from None
        except (EOFError, OSError, web.RequestPayloadError):
            raise web.HTTPBadRequest(text="cut off") from None


def _press(body: bytes) -> Press:
    with contextlib.suppress(ValueError):
        match json.loads(body):
            case {"token": str(token), "number": int(number)} if 0 <= number <= MAX_TOTAL:
                return Press(token, int(number))
            case {"token": str(token), **rest} if not rest:
                return Press(token)
    raise web.HTTPBadRequest(text=f'a press is {{"token": ...}}, perhaps with a "number" up to {MAX_TOTAL}')


def _page(request: web.BaseRequest) -> str:
    """Each page makes up a name for itself, as its address may change."""
    return request.query.get("page", request.remote or "")[:40]
