"""Camera set-up for the view from the side."""

from collections import Counter, deque

from pygame import FRect as Rect

from calibration.side_advice import SideAdvice, advise_from_the_side, whole_tower
from models.arrays import Image
from referee.window.screens.camera_setup import CameraSetup
from referee.window.screens.stage import message
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.words.advice import side_view_text
from referee.words.catalogue import later, say
from rules.tower.game import TOP_STOREY
from vision.tower.storeys import Tower, search

_TEXTS = {
    SideAdvice.TOO_DARK: later("Too dark. Switch on a lamp."),
    SideAdvice.NO_PILE: later("Put the pile of ceilings in view, and stand two walls on it."),
    SideAdvice.NO_ROOM: later("Only {room} of {top_storey} storeys fit in the picture: move the camera back"),
    SideAdvice.TOO_FAR: later("Too far. Bring the camera closer."),
    SideAdvice.SAME_COLOUR: later("The cards have the colour of what is behind them. Turn to another wall."),
    SideAdvice.BUSY: later("There is a busy pattern behind the tower. A plain wall or cloth is safer."),
}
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
        self._recent: deque[list[SideAdvice]] = deque(maxlen=3)  # so that a passing hand makes no flicker

    def look(self, image: Image) -> None:
        self._tower = search(image)
        self._recent.append(advise_from_the_side(image, self._tower))

    def forget_view(self) -> None:
        self._tower = None
        self._recent.clear()

    def draw_advice(self, canvas: Canvas, strip: Rect, checks: Rect, note: Rect) -> None:
        votes, tower = Counter(advice for look in self._recent for advice in look), self._tower
        advice = [each for each in SideAdvice if 2 * votes[each] > len(self._recent)]
        if tower:
            self._draw_column(canvas, tower, SideAdvice.NO_ROOM not in advice)
        if advice:
            text = say(_TEXTS[advice[0]], room=tower.room_for if tower else 0, top_storey=TOP_STOREY)
            message(canvas, strip, text, "!", theme.UNSURE)
        elif tower is None:
            message(canvas, strip, say("Waiting for a picture."), "?", theme.SKY)
        elif tower.levels:
            message(canvas, strip, say("This view is good."), "tick", theme.GOOD)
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
