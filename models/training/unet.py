"""The small U-Net that both the card finder and the hand finder are made of."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

_WIDTHS = (16, 24, 48, 64, 96)


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _residual(width: int) -> nn.Module:
    """Adds nothing at first, so that it does not disturb weights that were trained without it."""
    last = nn.BatchNorm2d(width)
    nn.init.zeros_(last.weight)
    return nn.Sequential(_conv(width, width), nn.Conv2d(width, width, 1, bias=False), last)


def light_of(picture: Tensor) -> Tensor:
    """In logarithms an edge is as strong in shadow as in light."""
    return torch.log(picture + 12) - 4.6


def lines_of(light: Tensor) -> Tensor:
    """A white card on a white table shows only as a faint line, so lines get a channel."""
    green = light[:, 1:2]
    step = functional.pad(green, (1, 1, 1, 1), mode="replicate")
    around = step[..., 2:, 1:-1] + step[..., :-2, 1:-1] + step[..., 1:-1, 2:] + step[..., 1:-1, :-2]
    return torch.tanh(green * 32 - around * 8) * 0.5


class UNet(nn.Module):
    """Takes pictures whose sides are multiples of 32, and gives maps of logits at half size."""

    example_shape = (1, 3, 288, 512)
    free_axes = (2, 3)
    outputs = ("maps",)
    inherits: tuple[int, ...]  # for each map, the one of the first finder that it starts from

    def __init__(self, channels: int, maps: int, wide_view: bool) -> None:
        super().__init__()
        self.stem = _conv(channels, _WIDTHS[0], 2, 4)
        self.down = nn.ModuleList(_conv(a, b, 2) for a, b in pairwise(_WIDTHS))
        self.deepen = nn.ModuleList([nn.Identity(), *(_conv(w, w) for w in _WIDTHS[2:])])
        self.narrow = nn.ModuleList(_conv(b, a, size=1) for a, b in pairwise(_WIDTHS[1:]))
        self.up = nn.ModuleList(_conv(w, w) for w in _WIDTHS[1:-1])
        self.context = nn.ModuleList(_residual(w) for w in _WIDTHS[3:] if wide_view)
        self.head = nn.Conv2d(_WIDTHS[1], 4 * maps, 1)

    def maps(self, *channels: Tensor) -> Tensor:
        x = self.down[0](self.stem(torch.cat(channels, 1).contiguous(memory_format=torch.channels_last)))
        skips = [x]
        for level in (1, 2, 3):
            x = self.down[level](x)
            x = x + self.deepen[level](x)
            if self.context and level > 1:
                x = x + self.context[level - 2](x)
            skips.append(x)
        for level in (2, 1, 0):
            x = self.up[level](functional.interpolate(self.narrow[level](x), scale_factor=2) + skips[level])
        return functional.pixel_shuffle(self.head(x), 2)
