"""What the set-up screens of all games share: which camera, its picture, and where to put it."""

import math
import threading
import time
from collections.abc import Mapping
from functools import partial

from pygame import FRect as Rect

from calibration.teaching.stillness import Stillness
from models.arrays import Image
from referee.play.keys import Key
from referee.sources.addresses import harmless, masked, without_login
from referee.sources.devices import list_cameras
from referee.sources.names import PHONE, Source, parse_source, source_name
from referee.window.screens.stage import heading
from referee.window.screens.stands import draw_stands
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.popups import Menu, Prompt
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import HELP_HEIGHT, button
from referee.words.catalogue import later, say
from rules.errors import InputError

_LIST_EVERY = 3.0  # seconds; a camera may be plugged in meanwhile
_PANEL, _CHECKS_WIDTH, _GAP = 372, 210, 16


class CameraSetup(Screen):
    """The camera goes into `app.settings`: an address only once it gives a picture."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.viewport, self._stillness = Viewport(), Stillness()
        self._own_camera = app.camera.live is None
        app.camera.start()
        self._used: list[Source] = [app.camera.source]
        self._on_trial: Source | None = None
        self._cameras: dict[int, str] = {}
        self._listed_at = -math.inf

    def look(self, image: Image) -> None:
        """Judge the view. It is called every second, and more often while the camera moves."""
        raise NotImplementedError

    def forget_view(self) -> None:
        raise NotImplementedError

    def draw_advice(self, canvas: Canvas, strip: Rect, checks: Rect, note: Rect) -> None:
        """Under the picture, beside it, and in the panel."""
        raise NotImplementedError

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
            self.forget_view()
        elif frame := camera.fresh:
            if self._on_trial == camera.source:
                self._on_trial = None
                self._remember_address(str(camera.source))
            if self._stillness.see(frame.t, frame.image):
                self.look(frame.image)

    def _remember_address(self, address: str) -> None:
        app, safe, whole = self.app, harmless(address), without_login(address)
        if whole and whole == app.settings.source:
            return
        app.remember(source=safe)

        def question() -> Menu:
            keep_whole = partial(app.remember, source=whole, whole_address=True)
            items: list[tuple[str, Action | None]] = [
                (say("Does the rest of this address hold a password or a key?"), None),
                (say("Yes, or unsure: remember only {address}", address=safe), lambda: None),
                (say("No: remember all of it"), keep_whole),
            ]
            return Menu(app, items, chosen=1)

        if whole != safe:
            app.show(question)

    def _list_cameras(self) -> None:
        self._cameras, self._listed_at = list_cameras(), time.monotonic()

    def bindings(self) -> Bindings:
        return {
            Key(("return", "escape"), "Enter", brief=later("done")): self.app.pop,
            Key(("c",), "C", brief=later("next camera")): self._next_camera,
            Key(("p",), "P"): self.app.phones.use_phone,
        }

    def _next_camera(self) -> None:
        sources, now = list(self._sources), self.app.camera.source
        if sources:
            self._use(sources[(sources.index(now) + 1) % len(sources) if now in sources else 0])

    def close(self) -> None:
        if self._own_camera:
            self.app.camera.stop()

    def _use(self, source: Source) -> None:
        if source != self.app.camera.source:
            self.app.camera.use(source)
            self.forget_view()
        if isinstance(source, str):
            # One address at a time: an earlier one was most likely mistyped.
            self._used = [*(used for used in self._used if not isinstance(used, str)), source]
            self._on_trial = source
        else:
            self.app.remember(source=str(source if isinstance(source, int) else source.absolute()))

    def _ask_address(self) -> None:
        question = later("The address that the camera's app shows:")
        self.app.show(lambda: Prompt(self.app, say(question), self._use_address, limit=300, shown=masked))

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
        picture = Rect(_GAP, 64, strip.w - _CHECKS_WIDTH, strip.y - 74)
        heading(canvas, say("Set up the camera"))
        self.viewport.draw(canvas, camera.frame.image if camera.frame else None, picture)
        status_banner(canvas, camera, self.viewport.rect if camera.status.usable else picture)
        canvas.panel(panel)
        inside = panel.inflate(-40, -36)
        self._draw_sources(canvas, Rect(inside.topleft, (inside.w, inside.h - 250)))
        checks = Rect(picture.topright, (_CHECKS_WIDTH, picture.h))
        self.draw_advice(canvas, strip, checks, Rect(inside.x, inside.bottom - 232, inside.w, 156))
        draw_stands(canvas, stands, self.side_view)
        button(
            canvas, Rect(inside.x, inside.bottom - 56, inside.w, 56), say("Done"), self.app.pop, theme.GOLD
        )
        self.draw_help_line(canvas)

    def draw_checks(self, canvas: Canvas, rect: Rect, passed: Mapping[str, bool | None]) -> None:
        """By their English names. None stands for one that cannot be judged yet."""
        looks = {True: (theme.GOOD, "tick"), False: (theme.UNSURE, "!"), None: (theme.RAISED, "?")}
        for row, (name, result) in enumerate(passed.items()):
            (colour, sign), y = looks[result], rect.centery + 50 * (row - (len(passed) - 1) / 2)
            badge(canvas, sign, (rect.x + 34, y), 15, colour)
            canvas.text(say(name), (rect.x + 60, y), 22, width=rect.w - 60)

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


def _label(source: Source, cameras: dict[int, str]) -> str:
    if not isinstance(source, int):
        return source_name(source) if isinstance(source, str) else source.name
    if not (name := cameras.get(source)):
        return say("Camera {number}", number=source)
    return f"{name} ({source})" if list(cameras.values()).count(name) > 1 else name
