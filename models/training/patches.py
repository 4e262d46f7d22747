"""Cuts training patches out of rendered scenes, and stacks them for torch."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.arrays import Image
from models.synthetic.paint import Rng
from models.training.finder_data import SCENE


class Patches:
    def __init__(self, pictures: Path, targets: Path, side: int) -> None:
        self._pictures, self.targets = np.load(pictures, mmap_mode="r"), np.load(targets, mmap_mode="r")
        self._side = side

    def draw(self, rng: Rng, row: int | None = None) -> tuple[Image, Image]:
        """A patch and its half-size targets, turned and mirrored at random."""
        row = int(rng.integers(len(self._pictures))) if row is None else row
        y, x = rng.integers((SCENE - self._side) // 2 + 1, size=2)
        parts = (
            self._pictures[row, 2 * y : 2 * y + self._side, 2 * x : 2 * x + self._side],
            self.targets[row, y : y + self._side // 2, x : x + self._side // 2],
        )
        turns, flip = int(rng.integers(4)), rng.choice([1, -1])
        picture, targets = (np.array(np.rot90(part[::flip], turns), order="C") for part in parts)
        return picture, targets


def stacked(images: list[Image]) -> Tensor:
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).float()
