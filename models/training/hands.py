"""The hand finder, which marks arms and fingertips by comparing a place with how it looked before."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.synthetic import paint
from models.synthetic.paint import Rng
from models.training import finder_data as maps
from models.training.passing_arms import Pair, cast_shadow, filmed, remembered, with_arms
from models.training.patches import Patches, stacked
from models.training.unet import UNet, light_of, lines_of

_PATCH, _BATCH = 160, 10
_WITHOUT_MEMORY = 0.1  # the share of patches in which there is no earlier picture
_RESTING = 0.25  # the share in which an arm may have been there all along


class HandFinder(UNet):
    """Takes two pictures as BGR 0-255. Its maps are arms, pointing fingertips, and any hand's tip."""

    inputs = ("picture", "before")
    inherits = (2, 3, 3)

    def __init__(self) -> None:
        # A sleeve is known by the hand at its end, and a finger by its arm: both take a wide view.
        super().__init__(channels=8, maps=3, wide_view=True)

    def forward(self, picture: Tensor, before: Tensor) -> Tensor:
        now, then = light_of(picture), light_of(before)
        return self.maps(now, lines_of(now), torch.tanh((now - then) * 3), lines_of(then))


class HandLessons:
    def __init__(self, folder: Path) -> None:
        self._scenes = Patches(folder / "scenes.npy", folder / "targets.npy", _PATCH)
        self._arms = Patches(folder / "arm-layers.npy", folder / "arm-targets.npy", _PATCH)
        self._without_arms = np.flatnonzero(~self._scenes.targets[:, ::4, ::4, maps.ARM].any(axis=(1, 2)))

    def pair(self, rng: Rng) -> Pair:
        row = None if rng.random() < _RESTING else int(rng.choice(self._without_arms))
        scene, own = self._scenes.draw(rng, row)
        arms = [self._arms.draw(rng) for _ in range(paint.pick(rng, [0, 1, 2], [2, 6, 2]))]
        lit = scene.copy()
        if rng.random() < 0.25:  # of someone outside the picture
            cast_shadow(lit, rng, self._arms.draw(rng)[0])
        picture, targets = with_arms(rng, lit, own, arms)
        if rng.random() < _WITHOUT_MEMORY:
            return filmed(rng, Pair(picture, picture, targets))
        before = remembered(rng, scene, own, self._scenes.draw(rng)[0], self._arms.draw(rng)[0])
        return filmed(rng, Pair(picture, before, targets))

    def batch(self, rng: Rng, size: int = _BATCH) -> tuple[list[Tensor], Tensor]:
        pairs = [self.pair(rng) for _ in range(size)]
        inputs = [stacked([p.picture for p in pairs]), stacked([p.before for p in pairs])]
        return inputs, stacked([p.targets for p in pairs]).contiguous() / 255

    def losses(self, net: nn.Module, step: int) -> dict[str, Tensor]:
        inputs, targets = self.batch(np.random.default_rng(step))
        wanted = targets[:, [maps.ARM, maps.POINTING, maps.FOREMOST]]
        arm, pointing, foremost = functional.binary_cross_entropy_with_logits(
            net(*inputs).contiguous(), wanted, reduction="none"
        ).unbind(1)
        # A tip is a few pixels, which would otherwise weigh next to nothing.
        _, on_pointing, on_foremost = (1 + 3 * wanted).unbind(1)
        return {
            "arm": arm.mean() * 2.5,
            "pointing": (pointing * on_pointing * (1 - targets[:, maps.VAGUE_FINGER])).mean() * 8,
            "foremost": (foremost * on_foremost).mean() * 4,
        }
