"""The layout that the teaching and set-up screens share: a picture on the left, a panel on the right."""

import numpy as np
from pygame import FRect as Rect

from referee.sources.camera import Camera
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import HELP_HEIGHT
from vision.flatten import Shape

_PANEL, _GAP, _HEADING, _STRIP = 372, 16, 68, 92


def heading(canvas: Canvas, text: str) -> None:
    canvas.text(text, (_GAP + 4, _HEADING / 2 + 2), 34, heavy=True, width=canvas.rect.w - _PANEL - 3 * _GAP)


def stage(canvas: Canvas, view: Viewport, camera: Camera) -> tuple[Rect, Rect]:
    """Draws the camera's picture and the panel. Gives the strip under the picture, and the panel's inside."""
    whole = canvas.rect
    panel = Rect(whole.right - _PANEL - _GAP, _GAP, _PANEL, whole.h - _GAP - HELP_HEIGHT)
    strip = Rect(_GAP, panel.bottom - _STRIP, panel.x - 2 * _GAP, _STRIP)
    canvas.panel(panel)
    room = Rect(_GAP, _HEADING, strip.w, strip.y - _HEADING - 12)
    view.draw(canvas, camera.frame.image if camera.frame else None, room)
    status_banner(canvas, camera, view.rect)
    return strip, panel.inflate(-40, -36)


def message(canvas: Canvas, strip: Rect, text: str, sign: str, colour: Colour) -> None:
    canvas.panel(strip)
    badge(canvas, sign, (strip.x + 46, strip.centery), 27, colour)
    room = Rect(strip.x + 96, strip.y + 13, strip.w - 112, strip.h - 24)
    if canvas.text_width(text, 26) < room.w:
        canvas.text(text, room.midleft, 26)
    else:
        canvas.paragraph(text, room, 26)


def outline(canvas: Canvas, view: Viewport, shape: Shape, colour: Colour, sign: str = "") -> None:
    points = view.from_pixels(shape.outline())
    canvas.clip(view.rect)
    canvas.line(points, theme.NIGHT, 6, closed=True)
    canvas.line(points, colour, 3, closed=True)
    if sign:
        x, y = points[np.argmin(points.sum(axis=1))]
        badge(canvas, sign, (x + 3, y + 3), 15, colour)
    canvas.clip(None)
