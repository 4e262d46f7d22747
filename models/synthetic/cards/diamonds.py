"""What a family might grab for: nobody has seen the real diamond, and it gets lost."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint, tables
from models.synthetic.paint import Rng

KINDS = ("pale", "coloured", "clear", "block")


@dataclass(frozen=True)
class DiamondLook:
    seed: int
    kind: str = "pale"
    radius: float = 0.33  # in card sizes

    @staticmethod
    def random(rng: Rng) -> "DiamondLook":
        return DiamondLook(int(rng.integers(1 << 30)), paint.pick(rng, KINDS), rng.uniform(0.24, 0.42))

    def draw(self, image: Image, centre: Points, card_px: float, angle: float) -> None:
        rng, radius = np.random.default_rng(self.seed), self.radius * card_px
        if self.kind == "pale":
            tables.draw_gem(image, rng, centre, radius)
            return
        corners = paint.ring(4 if self.kind == "block" else 8, angle) * radius
        hue = rng.uniform(0, 360)
        if area := paint.window(corners + centre, 4, image.shape):
            part, middle = image[area], centre - [area[1].start, area[0].start]
            table = part.copy()
            for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True):
                saturation = 0.05 if self.kind == "clear" else rng.uniform(0.6, 0.9)
                facet = paint.hsv(hue + rng.normal(0, 6), saturation, rng.uniform(0.5, 1))
                paint.fill(part, np.array([a, b, [0, 0]]) + middle, facet)
            if self.kind == "clear":  # the table shows through it, and its edges catch the lamp
                part[:] = cv2.addWeighted(part, 0.45, table, 0.55, 0)
                for corner in corners[::2]:
                    paint.stroke(
                        part, np.array([corner, corner * 0.3]) + middle, (250, 250, 250), radius / 12
                    )
