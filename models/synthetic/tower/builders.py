"""The arms that build a tower: photographed if there are photographs, and drawn otherwise."""

import numpy as np

from models.arrays import Image
from models.synthetic import arms, paint, real_arms
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng
from models.synthetic.tower.room import SideCamera

_POSES = ("pinch", "flat", "point")


class Builder:
    def __init__(self, rng: Rng, photographs: Photographs) -> None:
        self._style, self._shoulder_y = arms.random_arm(rng), rng.uniform(15, 45)
        self._hand = rng.uniform(13, 19)  # cm
        self.pictures: list[real_arms.ArmPicture] = []
        if photographs.hands and rng.random() < 0.8:
            person = real_arms.random_person(rng, photographs)
            cutouts = [paint.pick(rng, photographs.posed(pose)) for pose in _POSES]
            self.pictures = [real_arms.whole_arm(rng, person, cutout) for cutout in cutouts]

    def draw(
        self, image: Image, camera: SideCamera, side: int, tip: tuple[float, float, float], pose: int
    ) -> None:
        """The arm comes from the left (-1) or the right (1). Any number chooses a `pose`."""
        shoulder, fingertip = camera.project(
            [(side * (camera.half_view() + 30), self._shoulder_y, tip[2]), tip]
        )
        hand_px = self._hand * camera.scale()
        if not self.pictures:
            arms.draw_arm(image, self._style, shoulder, fingertip, hand_px, "flat")
        elif area := paint.window(np.array([shoulder, fingertip]), hand_px, image.shape):
            part, back = image[area], (shoulder - fingertip) / np.hypot(*(shoulder - fingertip))
            at, picture = fingertip - (area[1].start, area[0].start), self.pictures[pose % len(self.pictures)]
            real_arms.lay_over(part, real_arms.placed(picture, at, back, hand_px, part.shape[1::-1]))
