"""Camera set-up: which camera, the play area, and live advice."""

import sys
import threading
from collections import deque
from functools import partial

from pygame import FRect as Rect

from calibration.advice import Advice, advise, glaring, in_area, off_edge
from calibration.teaching.stillness import Stillness
from models.networks import CROP, Features
from referee.play.keys import Key
from referee.sources.capture import list_cameras, open_capture
from referee.sources.names import Source, masked, parse_source, source_name
from referee.window.screens.stage import heading, message, outline, stage
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.picture import Viewport
from referee.window.toolkit.popups import Prompt
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say
from rules.errors import InputError
from vision.cards.reading import find_cards
from vision.flatten import Shape, flatten

_SMALLEST_AREA = 0.08  # of the picture's sides; anything less was a click
_ADVICE = {
    Advice.TOO_DARK: later("Too dark. Switch on a lamp."),
    Advice.NOTHING_FOUND: later(
        "Lay a few cards where you will play. If they are not found, try a plain, dark cloth."
    ),
    Advice.TOO_FAR: later("Too far. Bring the camera closer."),
    Advice.TOO_SLANTED: later(
        "Too slanted. Raise the camera, on a pile of books for instance, and tip it forward."
    ),
    Advice.GLARE: later("Glare on a card. Move the lamp or the camera to one side."),
    Advice.OFF_EDGE: later("A card is partly out of view. Aim the camera at the middle, or move it back."),
}
_CHECKS = {
    Advice.TOO_DARK: later("Light"),
    Advice.TOO_FAR: later("Distance"),
    Advice.TOO_SLANTED: later("Angle"),
    Advice.GLARE: later("No glare"),
    Advice.OFF_EDGE: later("All in view"),
}


class SetupScreen(Screen):
    """Each choice goes into `app.settings` (`source`, `area`) as it is made."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._viewport, self._stillness = Viewport(), Stillness()
        self._cards: list[tuple[Shape, Features]] = []
        self._spoilt: list[Shape] = []
        self._recent: deque[list[Advice]] = deque(maxlen=3)
        self._corners: tuple[Point, Point] | None = None  # while dragging
        self._sources: list[Source] = [app.camera.source]
        self._own_camera = app.camera.live is None
        app.camera.start()
        if sys.platform == "darwin":  # macOS opens cameras from the main thread only
            self._find_cameras()
        else:
            threading.Thread(target=self._find_cameras, name="find cameras", daemon=True).start()

    def _find_cameras(self) -> None:
        # Opening the one in use a second time can disturb it.
        found = list_cameras(lambda n: None if n == self.app.camera.source else open_capture(n))
        self._offer(*found)

    def _offer(self, *sources: Source) -> None:
        self._sources = sorted({*self._sources, *sources}, key=str)

    @property
    def _advice(self) -> list[Advice]:
        """What most of the last looks agree on, so that a passing hand does not make it flicker."""
        return [a for a in Advice if 2 * sum(a in look for look in self._recent) > len(self._recent)]

    def update(self) -> None:
        frame = self.app.camera.fresh
        if frame and self._stillness.see(frame.t, frame.image):
            self._cards = in_area(frame.image, find_cards(frame.image), self.app.settings.area)
            shapes = [shape for shape, _ in self._cards]
            glare = glaring([flatten(frame.image, s, CROP) for s in shapes], [f for _, f in self._cards])
            self._spoilt = [
                s for s, lit in zip(shapes, glare, strict=True) if lit or off_edge(frame.image, s)
            ]
            self._recent.append(advise(frame.image, self._cards))
        elif not self.app.camera.status.usable:
            self._cards = []
            self._recent.clear()

    def bindings(self) -> Bindings:
        return {
            Key(("return", "escape"), "Enter", brief=later("done")): self.app.pop,
            Key(("c",), "C", brief=later("next camera")): self._next_camera,
            Key(("backspace",), "Backspace", brief=later("whole picture")): self._clear_area,
        }

    def _next_camera(self) -> None:
        sources, now = self._sources, self.app.camera.source
        self._use(sources[(sources.index(now) + 1) % len(sources)])

    def _clear_area(self) -> None:
        self.app.remember(area=None)

    def click(self, at: Point) -> None:
        if self.app.camera.frame and self._viewport.rect.inflate(24, 24).collidepoint(at):
            self._corners = (self._viewport.to_fractions(at),) * 2

    def drag(self, at: Point) -> None:
        if self._corners:
            self._corners = (self._corners[0], self._viewport.to_fractions(at))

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
            self._offer(source)
            self.app.camera.use(source)
            self._cards = []
            self._recent.clear()
        self.app.remember(source=str(source))

    def _ask_address(self) -> None:
        question = say("The address that your phone's webcam app shows:")
        self.app.popup = Prompt(self.app, question, self._use_address, limit=300, shown=masked)

    def _use_address(self, text: str) -> None:
        source = parse_source(text)
        if not isinstance(source, str):
            raise InputError(say("Start with http:// or rtsp://"))
        self._use(source)

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Set up the camera"))
        strip, panel = stage(canvas, self._viewport, self.app.camera)
        if self.app.camera.status.usable:
            self._draw_area(canvas)
        for shape, _ in self._cards:
            spoilt = shape in self._spoilt
            outline(canvas, self._viewport, shape, *((theme.UNSURE, "!") if spoilt else (theme.GOOD, "")))
        if advice := self._advice:
            message(canvas, strip, say(_ADVICE[advice[0]]), "!", theme.UNSURE)
        elif self._recent:
            message(canvas, strip, say("This view is good."), "tick", theme.GOOD)
        else:
            message(canvas, strip, say("Waiting for a picture."), "?", theme.SKY)
        self._draw_panel(canvas, panel)
        self.draw_help_line(canvas)

    def _draw_area(self, canvas: Canvas) -> None:
        if area := self._dragged() or self.app.settings.area:
            left, top, right, bottom = area
            for outside in (
                (0, 0, 1, top),
                (0, bottom, 1, 1),
                (0, top, left, bottom),
                (right, top, 1, bottom),
            ):
                rect = self._viewport.from_fractions(outside)
                corners = [rect.topleft, rect.topright, rect.bottomright, rect.bottomleft]
                canvas.polygon(corners, theme.faded(theme.NIGHT, 150))
            rect = self._viewport.from_fractions(area)
            canvas.line([rect.topleft, rect.topright, rect.bottomright, rect.bottomleft], theme.GOLD, 3, True)

    def _draw_panel(self, canvas: Canvas, panel: Rect) -> None:
        x, y, sources = panel.x, panel.y, self._sources
        canvas.text(say("Camera"), (x, y + 12), 24, heavy=True)
        for source, rect in zip(sources, columns(Rect(x, y + 36, panel.w, 48), len(sources), 8), strict=True):
            colour = theme.SKY if source == self.app.camera.source else theme.RAISED
            button(canvas, rect, _label(source, len(sources) > 2), partial(self._use, source), colour, 20)
        phone = say("Use a phone…")
        button(canvas, Rect(x, y + 92, panel.w, 44), phone, self._ask_address, size=20)

        canvas.text(say("Play area"), (x, y + 176), 24, heavy=True)
        text = say("Drag a box around the middle of the table. Piles outside it do not count.")
        canvas.paragraph(text, Rect(x, y + 196, panel.w, 78), 20, theme.MUTED)
        clear = self._clear_area if self.app.settings.area else None
        whole = say("Use the whole picture")
        button(canvas, Rect(x, y + 280, panel.w, 44), whole, clear, size=20)

        for row, (advice, name) in enumerate(_CHECKS.items()):
            known = (theme.GOOD, "tick") if self._cards else (theme.RAISED, "?")
            colour, sign = (theme.UNSURE, "!") if advice in self._advice else known
            badge(canvas, sign, (x + 14, y + 368 + row * 38), 14, colour)
            canvas.text(say(name), (x + 40, y + 368 + row * 38), 22)
        button(canvas, Rect(x, panel.bottom - 56, panel.w, 56), say("Done"), self.app.pop, theme.GOLD)


def _label(source: Source, short: bool) -> str:
    if isinstance(source, int):
        return str(source) if short else source_name(source).capitalize()
    return say("Phone") if isinstance(source, str) else say("Video")
