"""Camera set-up: which camera, where to put it, the play area, and live advice."""

import math
import threading
import time
from functools import partial

from pygame import FRect as Rect

from calibration.advice import Advice
from calibration.teaching.stillness import Stillness
from referee.play.keys import Key
from referee.sources.aim import Aim
from referee.sources.devices import list_cameras
from referee.sources.names import PHONE, Source, masked, parse_source, source_name
from referee.window.screens.stage import heading, message, outline
from referee.window.screens.stands import draw_stands
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.popups import Prompt
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import HELP_HEIGHT, button
from referee.words.advice import side_view_text, view_text
from referee.words.catalogue import later, say
from rules.errors import InputError

_SMALLEST_AREA = 0.08  # of the picture's sides; anything less was a click
_LIST_EVERY = 3.0  # seconds; a camera may be plugged in meanwhile
_PANEL, _CHECKS_WIDTH, _GAP = 372, 210, 16
_CHECKS = {
    Advice.TOO_DARK: later("Light"),
    Advice.TOO_FAR: later("Distance"),
    Advice.TOO_SLANTED: later("Angle"),
    Advice.GLARE: later("No glare"),
    Advice.OFF_EDGE: later("All in view"),
}


class SetupScreen(Screen):
    """Each choice goes into `app.settings` (`source`, `area`): an address only once it gives a picture."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.side_view = any(screen.side_view for screen in app.screens)
        self.viewport, self._stillness, self._aim = Viewport(), Stillness(), Aim()
        self._corners: tuple[Point, Point] | None = None  # while dragging
        self._own_camera = app.camera.live is None
        app.camera.start()
        self._used: list[Source] = [app.camera.source]
        self._on_trial: Source | None = None
        self._cameras: dict[int, str] = {}
        self._listed_at = -math.inf

    @property
    def _sources(self) -> dict[Source, str]:
        """With their labels."""
        cameras = self._cameras
        sources = dict.fromkeys([*cameras, *(source for source in self._used if source != PHONE)])
        return {source: _label(source, cameras) for source in sources}

    def update(self) -> None:
        camera = self.app.camera
        if time.monotonic() - self._listed_at > _LIST_EVERY:
            self._listed_at = math.inf
            threading.Thread(target=self._list_cameras, name="list cameras", daemon=True).start()
        if not camera.status.usable:
            self._aim = Aim()
        elif frame := camera.fresh:
            if self._on_trial == camera.source:
                self._on_trial = None
                self.app.remember(source=str(camera.source))
            if not self.side_view and self._stillness.see(frame.t, frame.image):
                self._aim.look(frame.image, self.app.settings.area)

    def _list_cameras(self) -> None:
        self._cameras, self._listed_at = list_cameras(), time.monotonic()

    def bindings(self) -> Bindings:
        area = {Key(("backspace",), "Backspace", brief=later("whole picture")): self._clear_area}
        return {
            Key(("return", "escape"), "Enter", brief=later("done")): self.app.pop,
            Key(("c",), "C", brief=later("next camera")): self._next_camera,
            Key(("p",), "P"): self.app.phones.use_phone,
            **({} if self.side_view else area),
        }

    def _next_camera(self) -> None:
        sources, now = list(self._sources), self.app.camera.source
        if sources:
            self._use(sources[(sources.index(now) + 1) % len(sources) if now in sources else 0])

    def _clear_area(self) -> None:
        self.app.remember(area=None)

    def click(self, at: Point) -> None:
        if (
            self.app.camera.frame
            and not self.side_view
            and self.viewport.rect.inflate(24, 24).collidepoint(at)
        ):
            self._corners = (self.viewport.to_fractions(at),) * 2

    def drag(self, at: Point) -> None:
        if self._corners:
            self._corners = (self._corners[0], self.viewport.to_fractions(at))

    def release(self, at: Point) -> None:
        self.drag(at)
        area, self._corners = self._dragged(), None
        if area and min(area[2] - area[0], area[3] - area[1]) >= _SMALLEST_AREA:
            self.app.remember(area=area)

    def close(self) -> None:
        if self._own_camera:
            self.app.camera.stop()

    def _dragged(self) -> tuple[float, float, float, float] | None:
        if not self._corners:
            return None
        (left, right), (top, bottom) = (sorted(values) for values in zip(*self._corners, strict=True))
        return left, top, right, bottom

    def _use(self, source: Source) -> None:
        if source != self.app.camera.source:
            self.app.camera.use(source)
            self._aim = Aim()
        if isinstance(source, str):
            # One address at a time: an earlier one was most likely mistyped.
            self._used = [*(used for used in self._used if not isinstance(used, str)), source]
            self._on_trial = source
        else:
            self.app.remember(source=str(source if isinstance(source, int) else source.absolute()))

    def _ask_address(self) -> None:
        question = say("The address that the camera's app shows:")
        self.app.popup = Prompt(self.app, question, self._use_address, limit=300, shown=masked)

    def _use_address(self, text: str) -> None:
        source = parse_source(text)
        if not isinstance(source, str) or source == PHONE:
            raise InputError(say("Such as 192.168.1.20:8080, or rtsp://…"))
        self._use(source)

    def draw(self, canvas: Canvas) -> None:
        camera, whole = self.app.camera, canvas.rect
        panel = Rect(whole.right - _PANEL - _GAP, _GAP, _PANEL, whole.h - _GAP - HELP_HEIGHT)
        stands = Rect(_GAP, panel.bottom - 140, panel.x - 2 * _GAP, 140)
        strip = Rect(_GAP, stands.y - 100, stands.w, 90)
        picture = Rect(_GAP, 64, strip.w - (0 if self.side_view else _CHECKS_WIDTH), strip.y - 74)
        heading(canvas, say("Set up the camera"))
        self.viewport.draw(canvas, camera.frame.image if camera.frame else None, picture)
        status_banner(canvas, camera, self.viewport.rect if camera.status.usable else picture)
        canvas.panel(panel)
        inside = panel.inflate(-40, -36)
        self._draw_sources(canvas, Rect(inside.topleft, (inside.w, inside.h - 250)))
        if self.side_view:
            message(canvas, strip, side_view_text(), "tower", theme.SKY)
        else:
            self._draw_aim(canvas, strip, Rect(picture.topright, (_CHECKS_WIDTH, picture.h)))
            self._draw_area_choice(canvas, Rect(inside.x, inside.bottom - 232, inside.w, 156))
        draw_stands(canvas, stands, self.side_view)
        button(
            canvas, Rect(inside.x, inside.bottom - 56, inside.w, 56), say("Done"), self.app.pop, theme.GOLD
        )
        self.draw_help_line(canvas)

    def _draw_aim(self, canvas: Canvas, strip: Rect, checks: Rect) -> None:
        advice, cards = self._aim.advice, self._aim.cards
        if self.app.camera.status.usable:
            self._draw_area(canvas)
        for shape, spoilt in cards:
            outline(canvas, self.viewport, shape, *((theme.UNSURE, "!") if spoilt else (theme.GOOD, "")))
        look = ("?", theme.SKY) if advice is None else ("!", theme.UNSURE) if advice else ("tick", theme.GOOD)
        message(canvas, strip, view_text(advice), *look)
        for row, (check, name) in enumerate(_CHECKS.items()):
            known = (theme.GOOD, "tick") if cards else (theme.RAISED, "?")
            colour, sign = (theme.UNSURE, "!") if check in (advice or ()) else known
            y = checks.centery + 50 * (row - (len(_CHECKS) - 1) / 2)
            badge(canvas, sign, (checks.x + 34, y), 15, colour)
            canvas.text(say(name), (checks.x + 60, y), 22, width=checks.w - 60)

    def _draw_area(self, canvas: Canvas) -> None:
        if area := self._dragged() or self.app.settings.area:
            left, top, right, bottom = area
            for outside in (
                (0, 0, 1, top),
                (0, bottom, 1, 1),
                (0, top, left, bottom),
                (right, top, 1, bottom),
            ):
                rect = self.viewport.from_fractions(outside)
                corners = [rect.topleft, rect.topright, rect.bottomright, rect.bottomleft]
                canvas.polygon(corners, theme.faded(theme.NIGHT, 150))
            rect = self.viewport.from_fractions(area)
            canvas.line([rect.topleft, rect.topright, rect.bottomright, rect.bottomleft], theme.GOLD, 3, True)

    def _draw_sources(self, canvas: Canvas, rect: Rect) -> None:
        canvas.text(say("Camera"), (rect.x, rect.y + 12), 24, heavy=True)
        now = self.app.camera.source
        rows: list[tuple[str, bool, Action]] = [
            (label, source == now, partial(self._use, source)) for source, label in self._sources.items()
        ]
        rows.append((say("Phone: scan a code"), now == PHONE, self.app.phones.use_phone))
        rows.append((say("Network camera…"), False, self._ask_address))
        step = min(54, (rect.h - 36) / len(rows))
        for row, (label, chosen, action) in enumerate(rows):
            place = Rect(rect.x, rect.y + 36 + row * step, rect.w, step - 6)
            button(canvas, place, label, action, theme.SKY if chosen else theme.RAISED, min(20, step / 2))

    def _draw_area_choice(self, canvas: Canvas, rect: Rect) -> None:
        canvas.text(say("Play area"), (rect.x, rect.y + 12), 24, heavy=True)
        text = say("Drag a box around the middle of the table. Piles outside it do not count.")
        canvas.paragraph(text, Rect(rect.x, rect.y + 30, rect.w, 78), 20, theme.MUTED)
        clear = self._clear_area if self.app.settings.area else None
        place = Rect(rect.x, rect.bottom - 44, rect.w, 44)
        button(canvas, place, say("Use the whole picture"), clear, size=20)


def _label(source: Source, cameras: dict[int, str]) -> str:
    if not isinstance(source, int):
        return source_name(source) if isinstance(source, str) else source.name
    if not (name := cameras.get(source)):
        return say("Camera {number}", number=source)
    return f"{name} ({source})" if list(cameras.values()).count(name) > 1 else name
