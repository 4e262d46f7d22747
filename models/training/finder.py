"""The finder: a small U-Net that marks card cores, arms and pointing fingertips."""

from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Image
from models.synthetic import optics, paint
from models.synthetic.paint import Rng
from models.training import finder_data as maps

_PATCH, _BATCH = 192, 8


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _residual(width: int) -> nn.Module:
    """Adds nothing at first, so that it does not disturb weights that were trained without it."""
    last = nn.BatchNorm2d(width)
    nn.init.zeros_(last.weight)
    return nn.Sequential(_conv(width, width), nn.Conv2d(width, width, 1, bias=False), last)


class Finder(nn.Module):
    """Takes BGR 0-255 with sides that are multiples of 32; gives five maps of logits at half size."""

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
        # A sleeve is known by the hand at its end, and a finger by the arm: these widen the view.
        self.context = nn.ModuleList(_residual(w) for w in widths[3:])
        self.head = nn.Conv2d(24, 24, 1)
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
        x = self.down[0](x)
        skips = [x]
        for level in (1, 2, 3):
            x = self.down[level](x)
            x = x + self.deepen[level](x)
            x = x + self.context[level - 2](x) if level > 1 else x
            skips.append(x)
        for level in (2, 1, 0):
            x = self.up[level](functional.interpolate(self.narrow[level](x), scale_factor=2) + skips[level])
        logits = functional.pixel_shuffle(self.head(x), 2)
        # The map of card edges is only there to speed up learning.
        return logits if self.training else torch.cat([logits[:, : maps.EDGE], logits[:, maps.FOREMOST :]], 1)


class FinderLessons:
    def __init__(self, folder: Path) -> None:
        self._scenes, self._targets = (
            np.load(folder / f"{n}.npy", mmap_mode="r") for n in ("scenes", "targets")
        )

    def batch(self, rng: Rng, size: int = _BATCH) -> tuple[Tensor, Tensor]:
        pictures, targets = [], []
        for row in rng.integers(len(self._scenes), size=size):
            y, x = rng.integers((maps.SCENE - _PATCH) // 2 + 1, size=2)
            pair = [
                self._scenes[row, 2 * y : 2 * y + _PATCH, 2 * x : 2 * x + _PATCH],
                self._targets[row, y : y + _PATCH // 2, x : x + _PATCH // 2],
            ]
            turns, flip = int(rng.integers(4)), rng.choice([1, -1])
            picture, target = (np.ascontiguousarray(np.rot90(part[::flip], turns)) for part in pair)
            pictures.append(_spoilt(rng, _recoloured(rng, picture)))
            targets.append(target)
        stacked = torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2).float()
        return stacked, torch.from_numpy(np.stack(targets)).permute(0, 3, 1, 2).contiguous() / 255

    def losses(self, net: nn.Module, step: int) -> dict[str, Tensor]:
        pictures, targets = self.batch(np.random.default_rng(step))
        logits = net(pictures)
        wrong = functional.binary_cross_entropy_with_logits(
            logits.contiguous(), targets[:, : maps.VAGUE_CARD], reduction="none"
        )
        card, finger = 1 - targets[:, maps.VAGUE_CARD], 1 - targets[:, maps.VAGUE_FINGER]
        return {
            "core": (wrong[:, maps.CARD] * card).mean() * 4,
            "square": (wrong[:, maps.SQUARE] * targets[:, maps.CARD] * card).mean(),
            "arm": wrong[:, maps.ARM].mean() * 2.5,
            "edge": wrong[:, maps.EDGE].mean() * 1.5,
            "pointing": (wrong[:, maps.POINTING] * finger * (1 + 3 * targets[:, maps.POINTING])).mean() * 6,
            "foremost": (wrong[:, maps.FOREMOST] * (1 + 3 * targets[:, maps.FOREMOST])).mean() * 3,
        }


def _recoloured(rng: Rng, picture: Image) -> Image:
    """Other exposure and white balance; now and then swapped colours, or none as in night mode."""
    gains = np.exp(rng.normal(0, 0.07, 3) + rng.normal(0, 0.15))
    if rng.random() < 0.5:  # most cameras brighten a dim room
        gains *= np.clip(215 / (np.percentile(picture[::8, ::8], 98) + 1), 1, 2.5)
    mix = paint.pick(rng, [np.eye(3), np.eye(3)[rng.permutation(3)], np.full((3, 3), 1 / 3)], [88, 8, 4])
    return cv2.transform(picture, gains[:, None] * mix)


def _spoilt(rng: Rng, picture: Image) -> Image:
    """Now and then as a lens that hunts for focus sees it, or a small sensor in a dim room."""
    if rng.random() < 0.05:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2.2))
    if rng.random() < 0.08:
        dimmed = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.45, 1))
        grey = optics.add_noise(np.full(picture.shape[:2], 128, np.uint8), rng, rng.uniform(3, 9))
        picture = cv2.addWeighted(optics.add_noise(dimmed, rng, 5), 1, cv2.merge([grey] * 3), 1, -128)
    return picture
