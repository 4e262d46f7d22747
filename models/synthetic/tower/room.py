"""A room seen from the side of a table. Lengths are in cm: x right, y up from the table, z away."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.synthetic import paint, tables
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Colour, Rng

TABLE_BACK = 32.0


@dataclass(frozen=True)
class SideCamera:
    size: tuple[int, int]
    height: float
    distance: float
    pitch: float  # radians, upwards
    roll: float
    focal: float  # pixels

    @staticmethod
    def random(rng: Rng, size: tuple[int, int], tower_height: float) -> "SideCamera":
        """Somewhere from which a whole tower just fits, or fits with much to spare."""
        height, distance = (
            rng.uniform(0.15, 0.8) * tower_height,
            paint.log_uniform(rng, 1.3, 5) * tower_height,
        )
        low, high = np.arctan2([-height, tower_height - height], distance)
        filled = rng.uniform(0.62, 0.82)
        focal = filled * size[1] / (2 * np.tan((high - low) / 2))
        pitch = (low + high) / 2 + (high - low) * rng.uniform(-0.04, 0.02)
        return SideCamera(size, height, distance, float(pitch), rng.normal(0, 0.012), float(focal))

    def project(self, points: Points | list[tuple[float, float, float]]) -> Points:
        x, y, z = (np.asarray(points, float) - (0, self.height, -self.distance)).T
        cos, sin = np.cos(self.pitch), np.sin(self.pitch)
        flat = np.stack([x, z * sin - y * cos], axis=1) * (self.focal / (z * cos + y * sin))[:, None]
        pixels: Points = flat @ paint.turn(self.roll) + np.array(self.size) / 2
        return pixels

    def scale(self, z: float = 0.0) -> float:
        """Pixels to a cm."""
        return self.focal / (self.distance + z)

    def half_view(self, z: float = 0.0) -> float:
        return self.size[0] / 2 / self.scale(z)

    def panel(self, left: float, bottom: float, width: float, height: float, z: float) -> Points:
        right, top = left + width, bottom + height
        return self.project([(left, bottom, z), (right, bottom, z), (right, top, z), (left, top, z)])


@dataclass(frozen=True)
class Person:
    shirt: Colour
    stripes: Colour | None
    skin: Colour
    hair: Colour
    shoulders: float  # above the table

    @staticmethod
    def random(rng: Rng, shoulders: float) -> "Person":
        skin = paint.hsv(rng.uniform(12, 30), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))
        stripes = paint.any_colour(rng) if rng.random() < 0.3 else None
        hair = paint.hsv(30, rng.uniform(0.1, 0.7), rng.uniform(0.08, 0.7))
        return Person(paint.any_colour(rng), stripes, skin, hair, shoulders)

    def draw(self, image: Image, camera: SideCamera, x: float, z: float) -> None:
        def shape(outline: Points, y: float, colour: Colour) -> None:
            points = np.column_stack([outline + np.array([x, y]), np.full(len(outline), z)])
            paint.fill(image, camera.project(points), colour)

        top = self.shoulders
        shape(paint.rounded_box(20, 70, 9), top - 70, paint.shade(self.shirt, 0.82))
        shape(paint.rounded_box(14, 70, 5), top - 70, self.shirt)
        for y in np.arange(top - 9, -20, -8) if self.stripes else ():
            paint.fill(image, camera.panel(x - 19, y, 38, 2.5, z), self.stripes or self.shirt)
        shape(paint.ring(16) * (8.5, 10.5), top + 14, self.hair)
        shape(paint.ring(16) * (7.2, 10), top + 10, self.skin)
        for left, y, width in ((-4.2, 13, 2.2), (2, 13, 2.2), (-2.2, 5.5, 4.4)):
            paint.fill(image, camera.panel(x + left, top + y, width, 0.8, z), paint.shade(self.skin, 0.45))


class Room:
    def __init__(self, rng: Rng, camera: SideCamera, photographs: Photographs) -> None:
        width, height = camera.size
        wall = paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.35), rng.uniform(0.45, 0.92))
        self.picture = paint.flat(height, width, wall)
        if rng.random() < 0.3:
            self.picture = _papered(rng, camera.size, photographs, rng.uniform(0.4, 1.5, 2))
        depth = rng.uniform(130, 260)
        for _ in range(rng.integers(2, 8)):
            _furnish(self.picture, rng, camera, depth, photographs)
        wood = paint.hsv(rng.uniform(18, 40), rng.uniform(0.3, 0.65), rng.uniform(0.3, 0.85))
        cloth = paint.flat(height, width, wood if rng.random() < 0.6 else paint.any_colour(rng))
        if rng.random() < 0.5:
            cloth = _papered(rng, camera.size, photographs, rng.uniform((0.6, 0.08), (2, 0.4)))
        grain = 1 + rng.uniform(0.01, 0.06) * paint.clouds(rng, height, width, 140, 12)
        near = -0.45 * camera.distance
        corners = [
            (-400.0, 0.0, TABLE_BACK),
            (400.0, 0.0, TABLE_BACK),
            (400.0, 0.0, near),
            (-400.0, 0.0, near),
        ]
        self._table = np.zeros((height, width), np.uint8)
        paint.fill(self._table, camera.project(corners), 255)
        self._table[int(camera.project([(0.0, 0.0, -10.0)])[0, 1]) :] = 255
        paint.blend(self.picture, paint.scale_by(cloth, grain), self._table)
        for _ in range(rng.integers(0, 5)):
            _put_down(self.picture, self._table, rng, camera)
        shading: Floats = 1 + 0.05 * paint.clouds(rng, height, width, 3, 4)
        self.picture = cv2.GaussianBlur(paint.scale_by(self.picture, shading), (0, 0), 0.8 * height / 360)

    def restore_table(self, image: Image) -> None:
        """Hide the legs of those who were drawn behind it."""
        cv2.copyTo(self.picture, self._table, image)


def _papered(rng: Rng, size: tuple[int, int], photographs: Photographs, repeat: Points) -> Image:
    """`repeat` is the pattern's width and height, in heights of the picture."""
    pattern = tables.random_table(rng, None, photographs)
    tile = cv2.resize(pattern, (repeat * size[1] + 1).astype(int).tolist(), interpolation=cv2.INTER_AREA)
    more = np.maximum(np.array(size) - tile.shape[1::-1], 0).tolist()
    return cv2.copyMakeBorder(tile, 0, more[1], 0, more[0], cv2.BORDER_REFLECT)[: size[1], : size[0]].copy()


def _put_down(image: Image, table: Image, rng: Rng, camera: SideCamera) -> None:
    """A mug, a box or a few books, at the back of the table."""
    x, y, z = rng.uniform(-1, 1) * camera.half_view(), 0.0, rng.uniform(16, TABLE_BACK)
    width, height, layers = paint.pick(rng, [(8, 10, 1), (7, 22, 1), (20, 6, 1), (16, 2.5, 4)])
    for _ in range(rng.integers(1, layers + 1)):
        wide, high = rng.uniform(0.7, 1.3, 2) * (width, height)
        outline = camera.panel(x - wide / 2, y, wide, high, z)
        paint.fill(image, outline, paint.any_colour(rng))
        paint.fill(table, outline, 255)
        if rng.random() < 0.5:
            paint.fill(
                image,
                camera.panel(x - wide / 3, y + high / 3, wide / 1.5, high / 3, z),
                paint.any_colour(rng),
            )
        y += high


def _furnish(image: Image, rng: Rng, camera: SideCamera, z: float, photographs: Photographs) -> None:
    x, y = rng.uniform(-1.1, 0.9) * camera.half_view(z), rng.uniform(-40, 90)
    width, height = rng.uniform(25, 90, 2).tolist()
    colour = paint.any_colour(rng)
    kind = paint.pick(rng, ["picture", "shelves", "curtain", "door", "blinds"], [3, 2, 1, 1, 1])
    if kind in ("curtain", "door"):
        y, height = -120, rng.uniform(230, 330)
    paint.fill(image, camera.panel(x, y, width, height, z), colour)
    if kind in ("picture", "curtain") and rng.random() < 0.5:
        cover = np.zeros(image.shape[:2], np.uint8)
        paint.fill(cover, camera.panel(x + 3, y + 3, width - 6, height - 6, z), 255)
        cv2.copyTo(_papered(rng, camera.size, photographs, rng.uniform(0.2, 0.8, 2)), cover, image)
        return
    for (left, bottom, wide, high), ink in _details(rng, kind, width, height, colour):
        paint.fill(image, camera.panel(x + left, y + bottom, wide, high, z), ink)


def _details(
    rng: Rng, kind: str, width: float, height: float, colour: Colour
) -> list[tuple[tuple[float, float, float, float], Colour]]:
    if kind == "picture":
        return [((3, 3, width - 6, height - 6), paint.any_colour(rng))]
    if kind == "curtain":
        return [((fold, 0, 4, height), paint.shade(colour, 0.8)) for fold in range(0, int(width) - 4, 9)]
    if kind == "blinds":
        step, ink = int(rng.integers(4, 16)), paint.any_colour(rng)
        return [((0, slat, width, step / 4), ink) for slat in range(0, int(height), step)]
    shelves, books = range(2, int(height) - 22, 27) if kind == "shelves" else (), range(2, int(width) - 5, 5)
    return [((x, y, 4.4, rng.uniform(14, 23)), paint.any_colour(rng)) for y in shelves for x in books]
