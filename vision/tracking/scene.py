"""What the picture shows besides cards: what is new, where arms are, and how the bare table looks."""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np

from models.arrays import Floats, Mask, Points
from vision.flatten import Shape
from vision.footprint import Footprint
from vision.hands.arms import Arms
from vision.hands.reaches import Reaches
from vision.look import grown
from vision.steady.picture import Steadied
from vision.steady.reference import Reference
from vision.tracking.attention import Attention

ON_IT, SURROUNDINGS = 0.9, 1.6  # places, in sizes of the card
TOUCHED, _STIRRED = 0.03, 0.04  # shares of a card under an arm, and in motion
_A_PIECE = 0.12  # of a card's area
_WITH_ITS_SHADOW = 1.3  # card sizes


class Scene:
    """All masks have the size of the small picture."""

    def __init__(self, picture: Steadied, card_size: float) -> None:
        self.picture, self.card_size = picture, card_size  # in frame pixels
        self.arms, self.attention, self.reaches = Arms(picture), Attention(picture), Reaches()
        self.bare = Reference(picture)  # the table with no card and no arm on it

    @property
    def changed(self) -> Mask:
        """What is unlike the backdrop, even an arm that the model missed. Many looks can do without it."""
        if self.arms.compared_at != self.picture.t:
            self.compare()
        return self.arms.changed

    @property
    def card_area(self) -> float:
        return (self.card_size * self.picture.scale) ** 2

    def compare(self) -> None:
        self.arms.compare(self.picture, self.attention.unseen)
        self.reaches.note(self.picture, self.arms.changed | self.picture.moving, self.card_size)

    def shift(self, change: Floats) -> None:
        self.arms.shift(change, self.picture)
        self.bare.shift(change, self.picture)
        self.reaches.forget()
        self.compare()

    def place(self, shape: Shape, size: float = ON_IT) -> Footprint:
        return _place(shape, size, self.picture.scale, self.picture.moving.shape)

    def cover(self, shapes: Iterable[Shape], size: float = ON_IT, margin: int = 0) -> Mask:
        """Where these lie, with a `margin` of pixels for their edges and shadows. It must not be changed."""
        return _cover(tuple(shapes), size, margin, self.picture.scale, self.picture.moving.shape)

    def blobs(self, mask: Mask, least: float = _A_PIECE) -> list[Points]:
        """The corners, in frame pixels, of each marked part that has at least this share of a card's area."""
        if not cv2.countNonZero(mask):
            return []
        found = cv2.findContours(grown(mask, 1), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [cv2.boundingRect(blob) for blob in found if cv2.contourArea(blob) > least * self.card_area]
        return [np.array([[x, y], [x + w, y + h]]) / self.picture.scale for x, y, w, h in boxes]

    def clear_at(self, shape: Shape) -> bool:
        """An arm comes from outside the card, and it moves or is new. A plank can look like one too."""
        place, around, moving = self.place(shape), self.place(shape, SURROUNDINGS), self.picture.moving
        if place.share(moving) >= _STIRRED or place.share(self.arms.mask) <= TOUCHED:
            return place.share(moving) < _STIRRED
        arms = self.arms.mask if around.count(moving) else self.changed & self.arms.mask
        return around.count(arms) - self.place(shape, _WITH_ITS_SHADOW).count(arms) < TOUCHED * place.area

    def learn(self, without_arms: Mask, bare: Mask) -> None:
        self.bare.learn(self.picture, bare, self.arms.gains)
        self.arms.learn(self.picture, without_arms)


def disc(at: Points, radius: float) -> Shape:
    return Shape(np.array([[radius, 0, at[0]], [0, radius, at[1]], [0, 0, 1]]), square=False)


@lru_cache(maxsize=512)
def _place(shape: Shape, size: float, scale: float, small: tuple[int, ...]) -> Footprint:
    return Footprint((shape.outline(size) + 0.5) * scale - 0.5, small)


@lru_cache(maxsize=16)
def _cover(shapes: tuple[Shape, ...], size: float, margin: int, scale: float, small: tuple[int, ...]) -> Mask:
    mask = np.zeros(small, np.uint8)
    for shape in shapes:
        _place(shape, size, scale, small).fill(mask, 1)
    return grown(mask, margin)
