"""The finder, which marks the cores of cards."""

from pathlib import Path

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from models.synthetic.paint import Rng
from models.training import finder_data as maps
from models.training.passing_arms import Pair, filmed
from models.training.patches import Patches, stacked
from models.training.unet import UNet, light_of, lines_of

_PATCH, _BATCH = 160, 12
_SETS = ("", "busy-", "close-")
_MIX = (0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2)  # the set that each patch of a batch is from
_SEAM_WEIGHT = 2.0  # added between close cards, where a few wrong pixels make one card of two


class Finder(UNet):
    """Takes BGR 0-255. Its maps are the card's core, and whether the card has four corners."""

    inputs = ("picture",)
    inherits = (0, 1, 4)

    def __init__(self) -> None:
        super().__init__(channels=4, maps=3, wide_view=True)

    def forward(self, picture: Tensor) -> Tensor:
        light = light_of(picture)
        logits = self.maps(light, lines_of(light))
        # The third map, of card edges, is only there to speed up learning.
        return logits if self.training else logits[:, :2]


class FinderLessons:
    def __init__(self, folder: Path) -> None:
        self._sets = [
            Patches(folder / f"{prefix}scenes.npy", folder / f"{prefix}targets.npy", _PATCH)
            for prefix in _SETS
        ]

    def batch(self, rng: Rng, size: int = _BATCH) -> tuple[list[Tensor], Tensor]:
        scenes = [self._sets[_MIX[row % _BATCH]].draw(rng) for row in range(size)]
        pairs = [filmed(rng, Pair(picture, picture, targets)) for picture, targets in scenes]
        return [stacked([p.picture for p in pairs])], stacked([p.targets for p in pairs]).contiguous() / 255

    def losses(self, net: nn.Module, step: int) -> dict[str, Tensor]:
        inputs, targets = self.batch(np.random.default_rng(step))
        core, square, edge = functional.binary_cross_entropy_with_logits(
            net(*inputs).contiguous(), targets[:, [maps.CARD, maps.SQUARE, maps.EDGE]], reduction="none"
        ).unbind(1)
        judged = 1 - targets[:, maps.VAGUE_CARD]
        weight = 1 + _SEAM_WEIGHT * targets[:, maps.SEAM] * (1 - targets[:, maps.CARD])
        return {
            "core": (core * judged * weight).mean() * 4,
            "square": (square * targets[:, maps.CARD] * judged).mean(),
            "edge": edge.mean() * 1.5,
        }
