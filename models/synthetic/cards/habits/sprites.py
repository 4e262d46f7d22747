"""Arms and heads that are painted once, and then only moved about."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.synthetic import paint
from models.synthetic.arms import Pose
from models.synthetic.cards.habits.motion import across, unit
from models.synthetic.cards.sitters import Sitter
from models.synthetic.paint import Rng


@dataclass(frozen=True)
class Sprite:
    """It points to the left, and goes on for ever to the right."""

    picture: Image  # its colours on black, and as a fourth channel how much of the table shows through
    tip: Points

    @staticmethod
    def of(draw: Callable[[Image, Points], None], length: float, half_width: float) -> "Sprite":
        """Drawing it on black and on white tells what it hides, its shadow included."""
        tip = np.array([half_width / 2, half_width])
        black, white = (paint.flat(round(2 * half_width), round(length), (v, v, v)) for v in (0, 255))
        draw(black, tip)
        draw(white, tip)
        picture = np.dstack([black, cv2.subtract(white, black)[..., 1]])
        picture[[0, -1]] = picture[:, 0] = (0, 0, 0, 255)
        return Sprite(picture, tip)

    @property
    def colour(self) -> Floats:
        return np.asarray(self.picture[self.picture[..., 3] < 128, :3].mean(axis=0))

    def draw(self, image: Image, tip: Points, towards: Points, mirrored: bool, smear: Points) -> None:
        """In place, and in pixels. It moves by `smear` during the exposure."""
        back, half_width = unit(towards - tip), self.tip[1]
        front, far = tip - back * self.tip[0], tip + back * 2 * image.shape[1]
        margin = round(half_width)
        around = (-margin, -margin, image.shape[1] + 2 * margin, image.shape[0] + 2 * margin)
        inside, *ends = cv2.clipLine(around, front.astype(int).tolist(), far.astype(int).tolist())
        side = across(back) * (-1 if mirrored else 1)
        corners = np.array([np.add(end, side * way * half_width) for end in ends for way in (1, -1)])
        if not inside or not (area := paint.window(corners, 2, image.shape)):
            return
        part, axes = image[area], np.stack([back, side], axis=1)
        move = np.column_stack([axes, tip - [area[1].start, area[0].start] - axes @ self.tip])
        layer = cv2.warpAffine(self.picture, move, part.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        if (blur := np.abs(smear).astype(int) // 2 * 2 + 1).max() > 1:
            layer = cv2.blur(layer, blur.tolist())
        clear = cv2.cvtColor(cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2BGR)
        cv2.add(cv2.multiply(part, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), dst=part)


def arm(look: Sitter, hand_px: float, pose: Pose) -> Sprite:
    def draw(image: Image, tip: Points) -> None:
        look.draw_arm(image, tip + np.array([7 * hand_px, 0]), tip, hand_px, pose)

    return Sprite.of(draw, 6.5 * hand_px, 0.7 * hand_px)


def head(rng: Rng, look: Sitter, size_px: float) -> Sprite:
    """The crown, with the shoulders behind it."""
    hair = paint.hsv(rng.uniform(15, 45), rng.uniform(0.1, 0.7), paint.log_uniform(rng, 0.1, 0.75))
    strands = [(paint.ring(1, rng.uniform(0, 7))[0], rng.uniform(0.6, 1.4)) for _ in range(150)]

    def draw(image: Image, tip: Points) -> None:
        middle, radii = tip + np.array([0.58 * size_px, 0]), np.array([0.58, 0.5]) * size_px
        trunk = (paint.rounded_box(2, 0.95, 0.5) + np.array([2.3, 0])) * size_px + middle
        paint.fill(image, trunk, look.drawn.sleeve)
        paint.fill(image, paint.ring(40) * radii + middle, hair)
        for way, light in strands:
            strand = np.array([radii * [0.3, 0], radii * way * 0.98]) + middle
            paint.stroke(image, strand, paint.shade(hair, light), size_px / 70)

    return Sprite.of(draw, 3 * size_px, 1.05 * size_px)
