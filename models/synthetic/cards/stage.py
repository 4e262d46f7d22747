"""A table seen through a camera, and cards laid on it. Table coordinates are in card sizes."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.synthetic import paint
from models.synthetic.cards.decks import Face
from models.synthetic.paint import Rng


@dataclass(frozen=True)
class View:
    """A camera that looks at the table's origin, where a card is `card_px` pixels across."""

    width: int
    height: int
    card_px: float
    slant: float = 0.0  # degrees from overhead
    roll: float = 0.0  # radians
    distance: float = 12.0
    shift: tuple[float, float] = (0.0, 0.0)  # pixels

    @cached_property
    def matrix(self) -> Floats:
        tilt = np.radians(self.slant)
        lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / self.distance, 1]])
        lens = np.array([[0, 0, self.width / 2], [0, 0, self.height / 2], [0, 0, 1.0]])
        lens[:2, 2] += self.shift
        lens[:2, :2] = paint.turn(self.roll) * self.card_px
        return np.asarray(lens @ lean)

    def to_pixels(self, points: Points) -> Points:
        return project(points, self.matrix)

    def to_table(self, pixels: Points) -> Points:
        return project(pixels, np.linalg.inv(self.matrix))

    def backdrop(self, top: Image, span: float, angle: float = 0.0) -> Image:
        """The picture of a table top that repeats, mirrored, every `span` cards."""
        lay = np.eye(3)
        lay[:2, :2] = paint.turn(angle) * span / len(top)
        return cv2.warpPerspective(
            top, self.matrix @ lay, (self.width, self.height), borderMode=cv2.BORDER_REFLECT
        )


def project(points: Points, matrix: Floats) -> Points:
    points = np.asarray(points, np.float64)
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2), matrix).reshape(points.shape)


@dataclass(frozen=True)
class Laid:
    """A card on the table."""

    face: Face
    centre: Points
    angle: float

    @property
    def matrix(self) -> Floats:
        """From the face's own -1 to 1 coordinates to the table's."""
        height, width = self.face.picture.shape[:2]
        root = np.sqrt(height / width)
        place = np.eye(3)
        place[:2, :2] = paint.turn(self.angle).T @ np.diag([0.5 / root, 0.5 * root])
        place[:2, 2] = self.centre
        return place

    def outline(self, view: View, scale: float = 1.0) -> Points:
        return project(self.face.edge * scale, view.matrix @ self.matrix)


def draw_card(image: Image, view: View, card: Laid, shadow: float = 0.3, lift: Points | None = None) -> None:
    """Draw in place. The card darkens the table by `shadow`, `lift` pixels to one side."""
    outline = card.outline(view)
    lift = np.array([0.012, 0.018]) * view.card_px if lift is None else lift
    area = paint.window(outline, np.abs(lift).max() + 4, image.shape)
    if area is None:
        return
    patch, picture = image[area], card.face.picture
    origin = np.array([area[1].start, area[0].start])
    shrink = 1.25 * np.sqrt(cv2.contourArea(outline.astype(np.float32)) / picture[..., 0].size)
    if shrink < 0.9:
        picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    height, width = picture.shape[:2]
    to_face = np.array([[2 / width, 0, 1 / width - 1], [0, 2 / height, 1 / height - 1], [0, 0, 1]])
    to_patch = (
        np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]]) @ view.matrix @ card.matrix @ to_face
    )
    top = cv2.warpPerspective(picture, to_patch, patch.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    cover, dark = np.zeros((2, *patch.shape[:2]), np.uint8)
    paint.fill(dark, outline - origin + lift, 255 * shadow)
    paint.blend(patch, (0.0, 0.0, 0.0), cv2.blur(dark, (3, 3)))
    # OpenCV's smooth fill is half a pixel too fat.
    inward = outline.mean(axis=0) - outline
    paint.fill(cover, outline - origin + inward * 0.5 / np.hypot(*inward.T)[:, None], 255)
    paint.blend(patch, top, cover)


def scatter(
    rng: Rng, view: View, number: int, gap: float, margin: float, taken: Points | None = None
) -> Points:
    """Up to `number` table positions, `gap` apart and `margin` cards inside the picture."""
    inset = np.minimum(margin * view.card_px, np.array([view.width, view.height]) * 0.45)
    tries = view.to_table(rng.uniform(inset, np.array([view.width, view.height]) - inset, (number * 25, 2)))
    spots = np.empty((0, 2)) if taken is None else taken
    start = len(spots)
    for spot in tries[np.abs(tries[:, 1]) < view.distance * 0.45]:
        if len(spots) - start == number:
            break
        if not len(spots) or np.hypot(*(spots - spot).T).min() >= gap:
            spots = np.vstack([spots, spot])
    return spots[start:]
