"""A picture on the canvas, with the mapping between the two, and the camera's state over it."""

import numpy as np
from pygame import FRect as Rect

from models.arrays import Image, Points
from referee.sources.camera import Camera
from referee.sources.status import Status
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.symbols import badge
from referee.words.catalogue import say

STRIP = 40  # the height of a warning


class Viewport:
    """Keep one for a screen: a click is mapped by where the picture was last drawn."""

    def __init__(self) -> None:
        self.rect = Rect(0, 0, 1, 1)  # of the picture, on the canvas
        self._size = np.ones(2)

    def draw(self, canvas: Canvas, image: Image | None, rect: Rect) -> None:
        if image is None:
            self.rect = Rect(0, 0, 16, 9).fit(rect)
            canvas.panel(self.rect, theme.PANEL, 0)
        else:
            self.rect, self._size = canvas.picture(image, rect), np.array(image.shape[1::-1], float)

    @property
    def zoom(self) -> float:
        """Canvas units for each pixel of the picture."""
        return float(self.rect.w / self._size[0])

    def from_pixels(self, pixels: Points) -> Points:
        return np.asarray((pixels + 0.5) * self.zoom + self.rect.topleft)

    def point(self, pixel: Points) -> Point:
        x, y = self.from_pixels(pixel)
        return float(x), float(y)

    def from_fractions(self, sides: tuple[float, float, float, float]) -> Rect:
        """Left, top, right and bottom, such as the play area."""
        (left, top, right, bottom), (x, y, w, h) = sides, self.rect
        return Rect(x + left * w, y + top * h, (right - left) * w, (bottom - top) * h)

    def to_fractions(self, at: Point) -> Point:
        """A point outside `rect` gives the nearest one inside."""
        x, y = np.round((np.array(at) - self.rect.topleft) / self.rect.size, 4).clip(0, 1)
        return float(x), float(y)


def warning_strip(canvas: Canvas, picture: Rect, text: str) -> None:
    strip = Rect(picture.x, picture.bottom - STRIP, picture.w, STRIP)
    canvas.panel(strip, theme.UNSURE, 0)
    canvas.text(text, strip.center, 22, theme.NIGHT, "center", width=strip.w - 20)


def status_banner(canvas: Canvas, camera: Camera, picture: Rect) -> None:
    """Says what is wrong with the camera, if anything is. A stale picture is dimmed."""
    status = camera.status
    if status is Status.LIVE:
        return
    text = say(status.value)
    text = text[0].upper() + text[1:]
    if status.usable:
        strip = Rect(picture.x, picture.bottom - 30, canvas.text_width(text, 18) + 24, 30)
        canvas.panel(strip, theme.faded(theme.NIGHT, 200), 0)
        canvas.text(text, strip.center, 18, theme.MUTED, "center")
        return
    canvas.panel(picture, theme.faded(theme.NIGHT, 190), 0)
    (x, y), width = picture.center, picture.w - 80
    if status is Status.OPENING:
        canvas.ring((x, y - 70), 34, theme.SKY, 7, camera.now() % 1)
    else:
        badge(canvas, "!", (x, y - 70), 40, theme.UNSURE)
    canvas.text(camera.name, (x, y + 4), 36, theme.TEXT, "center", heavy=True, width=width)
    canvas.paragraph(text, Rect(x - width / 2, y + 34, width, 80), 28, centred=True)
