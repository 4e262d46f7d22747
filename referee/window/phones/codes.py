"""The code to scan, with the steps that follow and what to try if no phone arrives."""

import time
from collections.abc import Mapping
from functools import lru_cache, partial
from urllib.parse import urlsplit

import cv2
import numpy as np
from pygame import FRect as Rect

from models.arrays import Image
from referee.phone.phones import Phones
from referee.phone.role import Role
from referee.window.phones.warning import draw_warnings
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layer import Layer
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button
from referee.words.catalogue import later, say, say_counted

PATIENCE = 20.0  # seconds before the likely causes are named
_TITLES = {Role.CAMERA: later("A phone as the camera"), Role.SCOREBOARD: later("A phone as a scoreboard")}
_TABS = {Role.CAMERA: later("Camera"), Role.SCOREBOARD: later("Scoreboard")}
_LAST_STEPS = {
    Role.CAMERA: later("Allow the camera, and stand the phone high above the table."),
    Role.SCOREBOARD: later("Stand it where the far side can see it. A tablet or television works too."),
}
_BESIDE = later("Allow the camera, and stand the phone at the side of the table.")
_PAGE, _CODE = (1232, 672), 420


class CodePopup(Layer):
    """Covers the screen, which keeps running."""

    def __init__(
        self, phones: Phones, role: Role, tabs: Mapping[Role, Action], dismiss: Action, side_view: bool
    ) -> None:
        super().__init__()
        self.role = role
        self._last_step = _BESIDE if side_view and role is Role.CAMERA else _LAST_STEPS[role]
        self._phones, self._tabs, self._dismiss = phones, tabs, dismiss
        self._opened = time.monotonic()
        self._other_hosts = phones.other_hosts

    def key(self, name: str) -> None:
        if name in ("escape", "return"):
            self._dismiss()

    def draw(self, canvas: Canvas) -> None:
        canvas.panel(canvas.rect, theme.NIGHT, 0)
        page, address = Rect((0, 0), _PAGE), self._phones.address(self.role)
        page.center = canvas.rect.center
        canvas.text(say(_TITLES[self.role]), (page.x, page.y + 24), 38, heavy=True, width=620)
        for place, (role, action) in enumerate(reversed(list(self._tabs.items())), 1):
            tab = Rect(page.right - 190 - 200 * place, page.y, 190, 48)
            button(
                canvas, tab, say(_TABS[role]), action, theme.SKY if role is self.role else theme.RAISED, 22
            )
        button(canvas, Rect(page.right - 170, page.y, 170, 48), say("Close (Esc)"), self._dismiss, size=22)

        code = canvas.picture(qr_picture(address), Rect(page.x, page.y + 66, _CODE, _CODE), 12)
        site, slash, secret = address.rstrip("/").rpartition("/")
        for row, part in enumerate((site + slash, secret)):
            canvas.text(
                part, (code.centerx, code.bottom + 20 + 26 * row), 22, theme.MUTED, "center", width=_CODE
            )

        steps = Rect(code.right + 32, code.y, page.right - code.right - 32, code.h + 56)
        _step(canvas, steps, 0, "1", say("Join the same Wi-Fi as this laptop, and scan the code."))
        _step(canvas, steps, 50, "2", say("The browser warns once, as it does not know this laptop. Go on:"))
        draw_warnings(
            canvas, Rect(steps.x + 48, steps.y + 100, steps.w - 48, 318), urlsplit(address).hostname or ""
        )
        _step(canvas, steps, 434, "3", say(self._last_step))
        self._draw_progress(canvas, Rect(page.x, page.bottom - 116, page.w, 116))

    def _draw_progress(self, canvas: Canvas, strip: Rect) -> None:
        text, sign, colour = self._progress()
        canvas.panel(strip)
        badge(canvas, sign, (strip.x + 52, strip.centery), 28, colour)
        room = Rect(strip.x + 100, strip.y + 12, strip.w - 120, strip.h - 20)
        if colour == theme.UNSURE and self._other_hosts:
            room.w -= 240
            place, host = Rect(strip.right - 240, strip.centery - 28, 224, 56), self._other_hosts[0]
            button(canvas, place, say("Try {address}", address=host), partial(self._move, host), size=20)
        if "\n" in text:
            canvas.paragraph(text, room, 24)
        else:
            canvas.text(text, room.midleft, 26, width=room.w)

    def _progress(self) -> tuple[str, str, Colour]:
        phones = self._phones
        if self.role is Role.CAMERA and phones.camera.status.usable:
            return say("A phone is sending its picture."), "tick", theme.GOOD
        if self.role is Role.CAMERA and phones.camera.page_is_open:
            return say("The phone is here. Allow its camera."), "3", theme.SKY
        if self.role is Role.SCOREBOARD and (pages := phones.scoreboard.pages):
            return (
                say_counted("{number} scoreboard is on.", "{number} scoreboards are on.", pages),
                "tick",
                theme.GOOD,
            )
        if phones.knocked_at(self.role) > self._opened:
            return say("A phone has found this laptop. Go past the warning."), "2", theme.SKY
        if time.monotonic() - self._opened < PATIENCE:
            return say("Waiting for a phone…"), "1", theme.SKY
        causes = [
            say("No phone has arrived. The likely causes:"),
            say("Another network: the phone is on mobile data or a guest Wi-Fi, or a VPN is on."),
            say("A firewall on this laptop: allow Python, and make this a private network."),
        ]
        return "\n".join(causes), "!", theme.UNSURE

    def _move(self, host: str) -> None:
        self._phones.move_to(host)
        self._opened, self._other_hosts = time.monotonic(), self._phones.other_hosts


@lru_cache(maxsize=2)
def qr_picture(address: str) -> Image:
    import segno  # most games have no phone, and it takes a while to load

    dark = np.array(list(segno.make_qr(address, error="m").matrix_iter(scale=16)), bool)
    return cv2.cvtColor(np.where(dark, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def _step(canvas: Canvas, steps: Rect, down: float, number: str, text: str) -> None:
    badge(canvas, number, (steps.x + 18, steps.y + down + 20), 18, theme.SKY)
    canvas.text(text, (steps.x + 48, steps.y + down + 20), 25, width=steps.w - 48)
