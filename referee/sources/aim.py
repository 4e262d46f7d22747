"""How well a camera is aimed at the cards, for the set-up screen and for the phone that is the camera."""

from collections import deque

from calibration.advice import Advice, advise, agreed, glaring, in_area, off_edge
from models.arrays import Box, Image
from models.networks import CROP
from vision.cards.reading import find_cards
from vision.flatten import Shape, flatten


class Aim:
    def __init__(self) -> None:
        self.cards: list[tuple[Shape, bool]] = []  # in the play area, and whether glare or the edge spoils it
        self._recent: deque[list[Advice]] = deque(maxlen=3)

    @property
    def advice(self) -> list[Advice] | None:
        """None before the first look."""
        return agreed(self._recent, Advice) if self._recent else None

    def look(self, image: Image, area: Box | None) -> None:
        cards = in_area(image, find_cards(image), area)
        shapes = [shape for shape, _ in cards]
        glare = glaring([flatten(image, shape, CROP) for shape in shapes], [seen for _, seen in cards])
        self.cards = [
            (shape, lit or off_edge(image, shape)) for shape, lit in zip(shapes, glare, strict=True)
        ]
        self._recent.append(advise(image, cards))
