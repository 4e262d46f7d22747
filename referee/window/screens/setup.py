"""Camera set-up for cards on a table: the play area, and live advice."""

from pygame import FRect as Rect

from calibration.advice import Advice
from models.arrays import Image
from referee.play.keys import Key
from referee.sources.aim import Aim
from referee.window.screens.camera_setup import CameraSetup
from referee.window.screens.stage import message, outline
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.screen import Bindings
from referee.window.toolkit.widgets import button
from referee.words.advice import view_text
from referee.words.catalogue import later, say

_SMALLEST_AREA = 0.08  # of the picture's sides; anything less was a click
_CHECKS = {
    Advice.TOO_DARK: later("Light"),
    Advice.TOO_FAR: later("Distance"),
    Advice.TOO_SLANTED: later("Angle"),
    Advice.GLARE: later("No glare"),
    Advice.OFF_EDGE: later("All in view"),
}


class SetupScreen(CameraSetup):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._aim = Aim()
        self._corners: tuple[Point, Point] | None = None  # while dragging

    def look(self, image: Image) -> None:
        self._aim.look(image, self.app.settings.area)

    def forget_view(self) -> None:
        self._aim = Aim()

    def bindings(self) -> Bindings:
        return {
            **super().bindings(),
            Key(("backspace",), "Backspace", brief=later("whole picture")): self._clear_area,
        }

    def _clear_area(self) -> None:
        self.app.remember(area=None)

    def click(self, at: Point) -> None:
        if self.app.camera.frame and self.viewport.rect.inflate(24, 24).collidepoint(at):
            self._corners = (self.viewport.to_fractions(at),) * 2

    def drag(self, at: Point) -> None:
        if self._corners:
            self._corners = (self._corners[0], self.viewport.to_fractions(at))

    def release(self, at: Point) -> None:
        self.drag(at)
        area, self._corners = self._dragged(), None
        if area and min(area[2] - area[0], area[3] - area[1]) >= _SMALLEST_AREA:
            self.app.remember(area=area)

    def _dragged(self) -> tuple[float, float, float, float] | None:
        if not self._corners:
            return None
        (left, right), (top, bottom) = (sorted(values) for values in zip(*self._corners, strict=True))
        return left, top, right, bottom

    def draw_advice(self, canvas: Canvas, strip: Rect, checks: Rect, note: Rect) -> None:
        advice, cards = self._aim.advice, self._aim.cards
        if self.app.camera.status.usable:
            self._draw_area(canvas)
        for shape, spoilt in cards:
            outline(canvas, self.viewport, shape, *((theme.UNSURE, "!") if spoilt else (theme.GOOD, "")))
        look = ("?", theme.SKY) if advice is None else ("!", theme.UNSURE) if advice else ("tick", theme.GOOD)
        message(canvas, strip, view_text(advice), *look)
        fine = True if cards else None
        self.draw_checks(
            canvas,
            checks,
            {name: False if check in (advice or ()) else fine for check, name in _CHECKS.items()},
        )
        self._draw_area_choice(canvas, note)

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

    def _draw_area_choice(self, canvas: Canvas, rect: Rect) -> None:
        canvas.text(say("Play area"), (rect.x, rect.y + 12), 24, heavy=True)
        text = say("Drag a box around the middle of the table. Piles outside it do not count.")
        canvas.paragraph(text, Rect(rect.x, rect.y + 30, rect.w, 78), 20, theme.MUTED)
        clear = self._clear_area if self.app.settings.area else None
        place = Rect(rect.x, rect.bottom - 44, rect.w, 44)
        button(canvas, place, say("Use the whole picture"), clear, size=20)
