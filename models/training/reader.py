"""The reader: features of a flattened card that tell the faces of any one deck apart."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.networks import CROP
from models.synthetic.paint import Rng
from models.training.reader_data import COLOUR, COUNT, COVERED, GLARE, GLYPH, TONE

_DECKS, _CARDS = 5, 14  # in a batch
_EASY_STEPS = 6000  # after these, crops are also framed loosely and recoloured


class TurningConv(nn.Module):
    """Each filter is applied in four quarter turns, so what is learnt upright holds sideways too."""

    def __init__(self, inputs: int, filters: int, size: int, stride: int = 1, first: bool = False) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(filters, inputs, 1 if first else 4, size, size))
        self.weight.data *= self.weight[0].numel() ** -0.5
        self.gain, self.bias = nn.Parameter(torch.ones(filters)), nn.Parameter(torch.zeros(filters))
        self.norm = nn.BatchNorm2d(filters * 4, affine=False)
        self.stride, self.padding = stride, (size - 1) // 2

    def _filters(self) -> Tensor:
        turned = [torch.rot90(self.weight.roll(turn, 2), turn, (3, 4)) for turn in range(4)]
        return torch.stack(turned, 1).flatten(0, 1).flatten(1, 2)

    def forward(self, x: Tensor) -> Tensor:
        x = functional.conv2d(x, self._filters(), None, self.stride, self.padding)
        gain, bias = self.gain.repeat_interleave(4), self.bias.repeat_interleave(4)
        x = functional.batch_norm(
            x, self.norm.running_mean, self.norm.running_var, gain, bias, self.training, 0.03
        )
        return functional.relu(x, inplace=True)

    def plain(self) -> nn.Module:
        """The same layer as one ordinary convolution, for export."""
        mean, variance = (s.view(-1, 4).mean(1) for s in (self.norm.running_mean, self.norm.running_var))
        scale = self.gain / (variance + self.norm.eps).sqrt()
        filters = self._filters() * scale.repeat_interleave(4).view(-1, 1, 1, 1)
        conv = nn.Conv2d(filters.shape[1], len(filters), filters.shape[2], self.stride, self.padding)
        conv.weight.data, conv.bias.data = (
            filters.detach(),
            (self.bias - mean * scale).repeat_interleave(4).detach(),
        )
        return nn.Sequential(conv, nn.ReLU())


def _conv(inputs: int, outputs: int, size: int, stride: int) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU(inplace=True))


def _dense(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs, momentum=0.02), nn.ReLU()
    )


class Reader(nn.Module):
    """Takes crops as BGR 0-255. One branch sees drawing without hue; the other sees colour."""

    example_shape = (2, 3, CROP, CROP)
    free_axes = (0,)
    inputs = ("picture",)
    outputs = ("kind", "face", "count", "colour", "tone", "faults")

    def __init__(self) -> None:
        super().__init__()
        self.stem = TurningConv(3, 8, 4, 2, first=True)
        self.down1, self.deep1 = TurningConv(8, 12, 4, 2), TurningConv(12, 12, 3)
        self.down2, self.deep2 = TurningConv(12, 24, 4, 2), TurningConv(24, 24, 3)
        self.down3, self.deep3 = TurningConv(24, 36, 4, 2), TurningConv(36, 36, 3)
        self.parts, self.whole = TurningConv(24, 48, 1), TurningConv(36, 96, 1)
        self.drawing = _dense(2 * (48 + 96), 256)
        self.kind, self.face, self.count = nn.Linear(256, 48), nn.Linear(256, 48), nn.Linear(256, 5)

        self.pixels = nn.Sequential(_conv(8, 16, 2, 2), _conv(16, 24, 3, 2), _conv(24, 48, 2, 2))
        self.patches = _conv(48 + 24, 64, 1, 1)
        self.hues = _dense(128, 96)
        self.colour, self.tone = nn.Linear(96, 16), nn.Linear(96, 3)
        self.faults = nn.Sequential(_dense(256 + 96, 48), nn.Linear(48, 3))

        across = torch.linspace(-1, 1, CROP).abs()
        distances = [torch.hypot(across[:, None], across), torch.maximum(across[:, None], across)]
        self.register_buffer("outward", torch.stack(distances)[None] - 0.7, persistent=False)

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        inner = slice(CROP // 8, -CROP // 8)
        # The brightest patch of the card itself stands in for the lamp that lights it.
        white = functional.avg_pool2d(crops[..., inner, inner], 4).amax((2, 3), keepdim=True) + 6
        brightest = white.amax(1, keepdim=True)
        balanced = (crops / white).clamp(max=1.5)
        tempered = crops / (white + brightest)
        greys = torch.cat([f(tempered, 1, True) for f in (torch.amin, torch.mean, torch.amax)], 1)
        greys = greys - greys[..., inner, inner].mean((2, 3), keepdim=True)
        greys = greys / (greys[..., inner, inner].abs().mean((1, 2, 3), keepdim=True) + 0.008)

        x = self.down1(self.stem(greys.clamp(-6, 6).contiguous(memory_format=torch.channels_last)))
        x = self.down2(x + self.deep1(x))
        middle = x + self.deep2(x)
        x = self.down3(middle)
        pooled = [*_pool(self.parts(middle), 4), *_pool(self.whole(x + self.deep3(x)), 4)]
        drawing = self.drawing(torch.cat(pooled, 1))

        grey = balanced.mean(1, keepdim=True)
        lit = [(balanced - grey) * 4 + grey - 0.7, (crops / brightest).clamp(max=1.5) - 0.7]
        colours = torch.cat([*lit, self.outward.expand(crops.shape[0], -1, -1, -1)], 1)
        colours = self.pixels(colours.contiguous(memory_format=torch.channels_last))
        layout = middle.unflatten(1, (-1, 4)).mean(2)
        hues = self.hues(torch.cat(_pool(self.patches(torch.cat([colours, layout], 1)), 1), 1))
        return (
            functional.normalize(self.kind(drawing)),
            functional.normalize(self.face(drawing)),
            self.count(drawing),
            functional.normalize(self.colour(hues)),
            self.tone(hues),
            self.faults(torch.cat([drawing, hues], 1)),
        )


def _pool(x: Tensor, turns: int) -> list[Tensor]:
    """Mean and peak of each filter over all places and turns."""
    mean, peak = x.mean((2, 3)), functional.max_pool2d(x, int(x.shape[2])).flatten(1)
    return [mean.unflatten(1, (-1, turns)).mean(2), peak.unflatten(1, (-1, turns)).amax(2)]


def _contrast(features: Tensor, alike: Tensor, compared: Tensor, sharpness: float) -> Tensor:
    """Every pair that is `alike` should be nearer than all the other pairs that are `compared`."""
    near = features @ features.T * sharpness
    pairs = compared & ~torch.eye(len(near), dtype=torch.bool)
    others = near.masked_fill(~pairs | alike, -1e4).logsumexp(1, keepdim=True)
    wanted = pairs & alike
    return (functional.softplus(others - near) * wanted).sum() / wanted.sum().clamp(min=1)


def _frame_loosely(rng: Rng, crops: Tensor, is_card: Tensor) -> Tensor:
    """Shrink some cards in their crops, or the reader learns to count by how much room the symbols take."""
    reach = 1 + rng.random((len(crops), 2)) * 0.4
    places = np.zeros((len(crops), 2, 3), np.float32)
    places[:, [0, 1], [0, 1]] = reach
    places[:, :, 2] = (reach - 1) * rng.uniform(-0.8, 0.8, reach.shape)
    grid = functional.affine_grid(torch.from_numpy(places), list(crops.shape), align_corners=False)
    loose = functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)
    chosen = is_card & torch.from_numpy(rng.random(len(crops)) < 0.25)
    return torch.where(chosen.view(-1, 1, 1, 1), loose, crops)


def _recolour(rng: Rng, crops: Tensor) -> Tensor:
    """Cameras bend each channel by its own curve, so a cast tints ink and paper differently."""

    def random(spread: float, channels: int) -> Tensor:
        chosen = rng.random((len(crops), 1, 1, 1)) < 0.5
        return torch.from_numpy(np.exp(rng.normal(0, spread, (len(crops), channels, 1, 1)) * chosen)).float()

    peak = crops.amax((2, 3), keepdim=True) + 1
    crops = (crops / peak) ** random(0.1, 3) * peak * random(0.07, 3)
    grey = crops.mean(1, keepdim=True)
    return (grey + (crops - grey) * random(0.22, 1)).clamp(0, 255)


class ReaderLessons:
    def __init__(self, folder: Path) -> None:
        self.crops = np.load(folder / "crops.npy", mmap_mode="r")
        self.labels = np.load(folder / "labels.npy")

    def _batch(self, rng: Rng, step: int) -> tuple[Tensor, Tensor]:
        crops, labels = [], []
        for deck in rng.choice(len(self.crops), _DECKS, replace=False):
            order = rng.permutation(3) if rng.random() < 0.3 else np.arange(3)
            # Favour two or three symbols, so that a few cards hold many alike pairs.
            symbols = self.labels[deck, :, GLYPH].astype(int)
            rows = np.argsort(rng.random(9)[symbols] + rng.random(len(symbols)) * 0.5)[:_CARDS]
            turned = [
                np.rot90(crop[:: rng.choice([1, -1])], int(rng.integers(4)))
                for crop in self.crops[deck, rows]
            ]
            crops.append(np.stack(turned)[..., order])
            labels.append(self.labels[deck, rows])
            labels[-1][:, TONE] = labels[-1][:, TONE][:, order]
        batch = torch.from_numpy(np.concatenate(crops)).permute(0, 3, 1, 2)
        gains = torch.from_numpy(np.exp(rng.normal(0, 0.05, (len(batch), 3, 1, 1)))).float()
        batch, truth = (batch * gains).clamp(0, 255), torch.from_numpy(np.concatenate(labels))
        if step > _EASY_STEPS:
            batch = _recolour(rng, _frame_loosely(rng, batch, truth[:, GLYPH] >= 0))
        return batch, truth

    def losses(self, net: nn.Module, step: int) -> dict[str, Tensor]:
        crops, labels = self._batch(np.random.default_rng(step), step)
        kind, face, count, colour, tone, faults = net(crops)

        def same(values: Tensor) -> Tensor:
            return values[:, None] == values

        def both(flags: Tensor) -> Tensor:
            return flags[:, None] & flags

        deck = same(torch.arange(len(crops)) // _CARDS)
        is_card = labels[:, GLYPH] >= 0
        legible = is_card & (labels[:, COVERED] < 0.2) & (labels[:, GLARE] < 0.25)
        coloured = legible & (labels[:, COLOUR] >= 0)
        same_kind = deck & same(labels[:, GLYPH]) & both(legible)
        # Things that are no card serve as examples of "not alike".
        compared = legible[:, None] & (legible | ~is_card)
        spoilt = [(~is_card).float(), (labels[:, COVERED] - 0.05) / 0.15, (labels[:, GLARE] - 0.03) / 0.15]
        counts = labels[legible, COUNT].long() - 1
        return {
            "kind": _contrast(kind, same_kind, compared, 10) * 0.6,
            # Other decks are easy to tell apart; the symbols of one deck are what matters most.
            "kind in deck": _contrast(kind, same_kind, compared & deck, 10),
            "face": _contrast(face, same_kind & same(labels[:, COUNT]), compared, 10) * 0.7,
            "count": functional.cross_entropy(count[legible], counts, label_smoothing=0.01) * 0.7,
            "colour": _contrast(colour, same(labels[:, COLOUR]), deck & both(coloured), 8) * 0.5,
            "tone": functional.smooth_l1_loss(tone[coloured], labels[coloured, TONE], beta=0.05) * 3,
            "faults": functional.binary_cross_entropy_with_logits(faults, torch.stack(spoilt, 1).clamp(0, 1))
            * 3,
        }
