"""Camera set-up for the view from the side."""

from collections import deque

from pygame import FRect as Rect

from calibration.advice import agreed
from calibration.side_advice import SideAdvice, advise_from_the_side, whole_tower
from models.arrays import Image
from referee.window.screens.camera_setup import CameraSetup
from referee.window.screens.stage import message
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.words.advice import side_advice_text, side_view_text, view_text
from referee.words.catalogue import later, say
from vision.tower.storeys import Tower, search

_CHECKS = {
    later("Light"): {SideAdvice.TOO_DARK},
    later("The pile"): {SideAdvice.NO_PILE},
    later("Room for 13"): {SideAdvice.NO_ROOM},
    later("Distance"): {SideAdvice.TOO_FAR},
    later("Background"): {SideAdvice.SAME_COLOUR, SideAdvice.BUSY},
}


class SideSetupScreen(CameraSetup):
    side_view = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._tower: Tower | None = None
        self._recent: deque[list[SideAdvice]] = deque(maxlen=3)

    def look(self, image: Image) -> None:
        self._tower = search(image)
        self._recent.append(advise_from_the_side(image, self._tower))

    def forget_view(self) -> None:
        self._tower = None
        self._recent.clear()

    def draw_advice(self, canvas: Canvas, strip: Rect, checks: Rect, note: Rect) -> None:
        advice, tower = agreed(self._recent, SideAdvice), self._tower
        if tower:
            self._draw_column(canvas, tower, SideAdvice.NO_ROOM not in advice)
        if advice:
            text = side_advice_text(advice[0], tower.room_for if tower else 0)
            message(canvas, strip, text, "!", theme.UNSURE)
        elif tower is None:
            message(canvas, strip, view_text(None), "?", theme.SKY)
        elif tower.levels:
            message(canvas, strip, view_text([]), "tick", theme.GOOD)
        else:
            message(
                canvas,
                strip,
                say("Stand two walls on the pile, to try them against the background."),
                "?",
                theme.SKY,
            )
        fine = True if tower else None
        passed = {name: False if faults & set(advice) else fine for name, faults in _CHECKS.items()}
        self.draw_checks(canvas, checks, passed)
        canvas.paragraph(side_view_text(), note, 20, theme.MUTED)

    def _draw_column(self, canvas: Canvas, tower: Tower, fits: bool) -> None:
        (left, top), (right, bottom) = self.viewport.from_pixels(whole_tower(tower))
        canvas.clip(self.viewport.rect)
        canvas.panel(
            Rect(left, top, right - left, bottom - top), theme.GOOD if fits else theme.UNSURE, 4, border=3
        )
        canvas.clip(None)
