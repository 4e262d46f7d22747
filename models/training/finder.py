"""The finder: a small U-Net that marks card cores, arms and pointing fingertips."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.synthetic.paint import Rng
from models.training.data import SCENE

_PATCH, _BATCH = 160, 12
_NOISY_STEPS = 4500  # after these, three scenes in four are reduced ones


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """Takes BGR 0-255 with sides that are multiples of 32; gives four maps of logits at half size."""

    example_shape = (1, 3, 288, 512)
    free_axes = (2, 3)
    outputs = ("maps",)

    def __init__(self) -> None:
        super().__init__()
        self.stem = _conv(4, 16, 2, 4)
        widths = (16, 24, 48, 64, 96)
        self.down = nn.ModuleList(_conv(a, b, 2) for a, b in pairwise(widths))
        self.deepen = nn.ModuleList([nn.Identity(), *(_conv(w, w) for w in widths[2:])])
        self.narrow = nn.ModuleList(_conv(b, a, size=1) for a, b in pairwise(widths[1:]))
        self.up = nn.ModuleList(_conv(w, w) for w in widths[1:-1])
        self.head = nn.Conv2d(24, 20, 1)
        nn.init.constant_(self.head.bias[8:], -3.0)

    def forward(self, picture: Tensor) -> Tensor:
        # In logarithms an edge is as strong in shadow as in light.
        light = torch.log(picture + 12) - 4.6
        # A white card on a white table shows only as a faint line: give those lines a channel.
        green = light[:, 1:2]
        step = functional.pad(green, (1, 1, 1, 1), mode="replicate")
        around = step[..., 2:, 1:-1] + step[..., :-2, 1:-1] + step[..., 1:-1, 2:] + step[..., 1:-1, :-2]
        lines = torch.tanh(green * 32 - around * 8)
        x = self.stem(torch.cat([light, lines * 0.5], 1).contiguous(memory_format=torch.channels_last))
        skips = []
        for down, deepen in zip(self.down, self.deepen, strict=True):
            x = down(x)
            x = x if isinstance(deepen, nn.Identity) else x + deepen(x)
            skips.append(x)
        for level in (2, 1, 0):
            x = self.up[level](functional.interpolate(self.narrow[level](x), scale_factor=2) + skips[level])
        # The fifth map, of card edges, is only there to speed up learning.
        maps = self.head(x)
        return functional.pixel_shuffle(maps if self.training else maps[:, :16], 2)


class FinderLessons:
    def __init__(self, folder: Path) -> None:
        self._noisy, self._reduced = (
            [np.load(folder / f"{name}-{part}.npy", mmap_mode="r") for part in ("scenes", "targets")]
            for name in ("noisy", "reduced")
        )

    def _batch(self, rng: Rng, step: int) -> tuple[Tensor, Tensor]:
        pictures, targets = [], []
        for number, row in enumerate(rng.integers(len(self._noisy[0]), size=_BATCH)):
            scenes, maps = self._reduced if step > _NOISY_STEPS and number % 4 else self._noisy
            row %= len(scenes)
            y, x = rng.integers((SCENE - _PATCH) // 2 + 1, size=2)
            pair = [
                scenes[row, 2 * y : 2 * y + _PATCH, 2 * x : 2 * x + _PATCH],
                maps[row, y : y + _PATCH // 2, x : x + _PATCH // 2],
            ]
            turns, flip = int(rng.integers(4)), rng.choice([1, -1])
            picture, target = (np.rot90(part[::flip], turns) for part in pair)
            pictures.append(picture[..., rng.permutation(3)] if rng.random() < 0.2 else picture)
            targets.append(target)
        gains = np.exp(rng.normal(0, 0.07, (_BATCH, 3, 1, 1)) + rng.normal(0, 0.15, (_BATCH, 1, 1, 1)))
        stacked = torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) * torch.from_numpy(gains).float()
        return stacked.clamp(0, 255), torch.from_numpy(np.stack(targets)).permute(0, 3, 1, 2) / 255

    def losses(self, net: nn.Module, step: int) -> dict[str, Tensor]:
        pictures, targets = self._batch(np.random.default_rng(step), step)
        logits = net(pictures)
        wrong = functional.binary_cross_entropy_with_logits(logits, targets[:, :5], reduction="none")
        core, tips, judged = targets[:, 0], targets[:, 3], 1 - targets[:, 5]
        return {
            "core": (wrong[:, 0] * judged).mean() * 4,
            "square": (wrong[:, 1] * core * judged).mean(),
            "arm": wrong[:, 2].mean(),
            "edge": wrong[:, 4].mean() * 2,
            "tip": (wrong[:, 3] * (1 + 4 * tips)).mean() * 4,
        }
