"""The tower model, which marks every storey of a tower, and its pile."""

from pathlib import Path

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Image
from models.synthetic import optics, paint
from models.synthetic.paint import Rng
from models.training import tower_data as maps
from models.training.passing_arms import Pair, filmed
from models.training.patches import stacked
from models.training.unet import UNet, light_of, lines_of

_WIDTH, _HEIGHT, _BATCH = 96, 128, 24


class TowerFinder(UNet):
    """Takes BGR 0-255. Its maps are walls, whether they have a ceiling, the pile, and a storey's size."""

    inputs = ("picture",)
    inherits = (0, 1, 0, 1)

    def __init__(self) -> None:
        super().__init__(channels=4, maps=4, wide_view=False)

    def forward(self, picture: Tensor) -> Tensor:
        light = light_of(picture)
        return self.maps(light, lines_of(light))


class TowerLessons:
    def __init__(self, folder: Path) -> None:
        self._pictures = np.load(folder / "towers.npy", mmap_mode="r")
        self._targets = np.load(folder / "tower-targets.npy", mmap_mode="r")

    def batch(self, rng: Rng, size: int = _BATCH) -> tuple[list[Tensor], Tensor]:
        pairs = [self._draw(rng) for _ in range(size)]
        return [stacked([p.picture for p in pairs])], stacked([p.targets for p in pairs]).contiguous()

    def losses(self, net: nn.Module, step: int) -> dict[str, Tensor]:
        inputs, targets = self.batch(np.random.default_rng(step))
        output, wanted = net(*inputs).contiguous(), targets / 255
        walls, roofed, pile = functional.binary_cross_entropy_with_logits(
            output[:, : maps.SIZE], wanted[:, : maps.SIZE], reduction="none"
        ).unbind(1)
        size = (output[:, maps.SIZE] - (targets[:, maps.SIZE] - maps.SIZE_ZERO) / maps.SIZE_UNIT).abs()
        judged = 1 - wanted[:, maps.VAGUE]
        on_walls, on_pile = (wanted[:, which] * judged for which in (maps.WALLS, maps.PILE))
        return {
            "walls": (walls * judged).mean() * 12,
            "roofed": (roofed * on_walls).mean() * 40,
            "pile": (pile * judged).mean() * 12,
            "size": (size * (on_walls + on_pile)).mean() * 8,
        }

    def _draw(self, rng: Rng) -> Pair:
        row, flip = int(rng.integers(len(self._pictures))), rng.choice([1, -1])
        x, y = rng.integers([(maps.PATCH - _WIDTH) // 2 + 1, (maps.PATCH - _HEIGHT) // 2 + 1])
        picture = np.array(self._pictures[row, 2 * y : 2 * y + _HEIGHT, 2 * x : 2 * x + _WIDTH][:, ::flip])
        targets = np.array(self._targets[row, y : y + _HEIGHT // 2, x : x + _WIDTH // 2][:, ::flip])
        picture = _in_a_bad_room(
            rng, cv2.transform(picture, np.eye(3)[rng.permutation(3)]) if rng.random() < 0.3 else picture
        )
        return filmed(rng, Pair(picture, picture, targets))


def _in_a_bad_room(rng: Rng, picture: Image) -> Image:
    """What the steadying step leaves of rolling bands and of a dim room's grain."""
    if rng.random() < 0.15:
        bands = 1 + rng.uniform(0, 0.2) * paint.clouds(rng, _HEIGHT, _WIDTH, int(rng.integers(2, 6)), 1)
        picture = paint.scale_by(picture, bands)
    if rng.random() < 0.1:
        picture = optics.add_noise(
            cv2.convertScaleAbs(picture, alpha=rng.uniform(0.4, 0.7)), rng, rng.uniform(2, 8)
        )
    return picture
