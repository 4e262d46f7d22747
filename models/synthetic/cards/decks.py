"""Made-up decks. The models know cards in general because they are trained on thousands of these."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from models.arrays import Floats, Image, Points
from models.synthetic import paint
from models.synthetic.cards import glyphs
from models.synthetic.paint import Colour, Rng
from rules.hands_up.cards import THEFT_KINDS, Card

_WIDTH = 128
COLOUR_NAMES = ("first", "second", "third")
_SPECIALS = ("camera", "lights-out", "back", "power-on", "power-off")
_GLYPH_OF = {kind: i for i, kind in enumerate((*THEFT_KINDS, *_SPECIALS))}


@dataclass(frozen=True)
class Face:
    """One printed side. `edge` is the cut line, from -1 to 1 across the picture."""

    picture: Image
    edge: Points

    @property
    def square(self) -> bool:
        """Whether the card has four corners, rather than being round or many-sided."""
        return bool(np.abs(self.edge).sum(axis=1).max() > 1.6)


def all_faces(colours: tuple[str, ...]) -> list[Card]:
    thefts = [Card(kind, colour, count) for kind in THEFT_KINDS for colour in colours for count in (1, 2, 3)]
    return [
        *thefts,
        *(Card("camera", c) for c in colours),
        Card("lights-out"),
        Card("back"),
        Card("power-on"),
    ]


def _palette(rng: Rng, size: int) -> list[Colour]:
    """Colours that a publisher could choose: each one clearly apart from the others."""
    while True:
        hues = rng.uniform(0, 360, size)
        if all(abs((a - b + 180) % 360 - 180) > 135 / size for a, b in combinations(hues, 2)):
            return [paint.hsv(hue, rng.uniform(0.55, 1), rng.uniform(0.42, 1)) for hue in hues]


def _spots(rng: Rng, aspect: float, boxy: bool) -> list[tuple[Points, float]]:
    """For counts 1 to 5: where the symbols go, and their half width, in half card widths."""
    layout = paint.pick(rng, ["row", "circle", "diagonal"], [7, 2, 1] if aspect > 1.2 else [1, 6, 1])
    reach = rng.uniform(0.66, 0.88) * (1.05 if boxy else 1)
    shrinks, phase = rng.random() < 0.65, paint.pick(rng, [0, np.pi / 2])
    spots = []
    for count in range(1, 6):
        if layout == "circle" or count > 3:
            radius = [0, 0.5, 0.55, 0.62, 0.66][count - 1] * reach
            half = [0.68, 0.44, 0.39, 0.33, 0.28][count - 1 if shrinks else max(2, count - 1)] * reach
            spots.append((paint.ring(count, phase) * [radius, radius * aspect], half))
        else:
            pitch = reach * aspect * 2 / (max(count, 2.2) if shrinks and aspect < 1.2 else 3)
            along = (np.arange(count) - (count - 1) / 2) * pitch
            slope = 0.8 / aspect if layout == "diagonal" else 0
            squeeze = 0.75 if slope and not boxy else 1
            spots.append((np.stack([along * slope, along], axis=1) * squeeze, min(pitch * 0.43, 0.5)))
    return spots


class RandomDeck:
    """A deck with its own shape, paper, colours, symbols and way of showing colour."""

    colours = COLOUR_NAMES

    def __init__(self, rng: Rng, palette_size: int = 3) -> None:
        shape = paint.pick(rng, ["box", "round", "octagon"], [5, 3.5, 1.5])
        self.aspect = paint.pick(rng, [1.0, rng.uniform(1.3, 1.65)], [1, 5]) if shape == "box" else 1.0
        self.edge = {
            "box": paint.rounded_box(1, self.aspect, rng.uniform(0.02, 0.2)) / [1, self.aspect],
            "round": paint.ring(48),
            "octagon": paint.ring(8, np.pi / 8) / np.cos(np.pi / 8),
        }[shape]
        self.palette = _palette(rng, palette_size)
        self.colour_in = paint.pick(
            rng,
            ["ink", "ground", "rim", "ink and rim", "disc", "band"],
            [12 if shape == "box" else 3, 4, 1.5, 1, 1, 0.5],
        )
        self.white = paint.hsv(rng.uniform(20, 70), rng.uniform(0, 0.07), rng.uniform(0.9, 0.98))
        self.dark = paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.4), rng.uniform(0.05, 0.24))
        tinted = paint.hsv(rng.uniform(0, 360), rng.uniform(0.1, 0.3), rng.uniform(0.75, 0.95))
        self.paper = paint.pick(rng, [self.white, self.dark, tinted], [7, 1.6, 1])
        if self.paper is self.dark or self.colour_in in ("ground", "disc"):
            self.palette = [paint.shade(c, max(1, 180 / max(c))) for c in self.palette]
        light_ink = self.paper is self.dark or (self.colour_in == "ground" and rng.random() < 0.3)
        self.ink = self.white if light_ink else self.dark
        self.second = paint.any_colour(rng)
        self.special_paper = paint.pick(rng, [self.paper, self.dark, paint.any_colour(rng)])

        bare = self.colour_in == "ink" and rng.random() < 0.8
        self.pattern = (
            None if bare else paint.pick(rng, [None, "rays", "rings", "clouds", "glow"], [4, 2, 1, 1, 1])
        )
        self.border = None if bare else paint.pick(rng, [None, self.white, self.dark], [3, 4, 1])
        self.border_width, self.rim_width = rng.uniform(0.03, 0.11), rng.uniform(0.09, 0.2)
        self.spots = _spots(rng, self.aspect, shape == "box")
        in_row = self.aspect > 1.2 and abs(self.spots[2][0][:, 0]).max() == 0
        self.stretch = rng.uniform(1.2, 1.95) if in_row and rng.random() < 0.75 else 1.0
        self.radial = not in_row and rng.random() < 0.25
        self.pips = shape == "box" and not bare and rng.random() < 0.25

        plain = rng.random() < (0.7 if bare else 0.2)
        self.glyphs = [glyphs.random_glyph(rng, plain and rng.random() < 0.95) for _ in _GLYPH_OF]
        filled: glyphs.Look = paint.pick(rng, ["hatched", "dotted", "tinted"], [2, 1, 2])
        self.looks: list[glyphs.Look] = (
            ["solid", "outline", filled] if plain and rng.random() < 0.7 else ["solid"]
        )
        self.pen, self.pitch = int(rng.integers(3, 7)), int(rng.integers(3, 7))
        self._shading = self._pattern_gain(rng)

    def face(self, card: Card) -> Face:
        colour = self.colours.index(card.colour) if card.colour else None
        return self.draw(_GLYPH_OF[card.kind], colour, card.count or 1)

    def draw(self, glyph: int, colour: int | None, count: int, reprint: Rng | None = None) -> Face:
        """With `reprint`, the face gets one of the deck's looks and the small changes of another edition."""
        look, pen, size = self.looks[0], self.pen, np.ones(2)
        tone = self.special_paper if colour is None else self.palette[colour]
        if reprint:
            look, pen = paint.pick(reprint, self.looks), pen + int(reprint.integers(-1, 2))
            size = reprint.uniform(0.92, 1.06) * reprint.uniform(0.96, 1.04, 2)
            blue, green, red = np.clip(np.array(tone) * reprint.uniform(0.93, 1.07, 3), 0, 255)
            tone = (blue, green, red)
        picture = self._ground(tone, colour is None)
        ink = tone if "ink" in self.colour_in else self.ink
        if colour is None:
            ink = self.white if np.mean(tone) < 120 else self.dark
        layers = self._symbols(glyphs.in_look(self.glyphs[glyph], look, pen, self.pitch), count, size)
        for layer, layer_colour in zip(cv2.split(layers), (ink, self.second, self.dark), strict=True):
            if layer.any():
                paint.blend(picture, layer_colour, layer)
        return Face(picture, self.edge)

    @property
    def _size(self) -> tuple[int, int]:
        return round(_WIDTH * self.aspect), _WIDTH

    def _inset(self, by: float) -> Points:
        return np.asarray((self.edge * [1 - by, 1 - by / self.aspect] + 1) * self._size[::-1] / 2 - 0.5)

    def _pattern_gain(self, rng: Rng) -> Floats | None:
        if self.pattern is None:
            return None
        height, width = self._size
        y, x = np.mgrid[-1 : 1 : complex(height), -1 : 1 : complex(width)]
        waves: dict[str, Callable[[], Floats]] = {
            "rays": lambda: np.sign(np.sin(np.arctan2(y, x) * rng.integers(6, 20))),
            "rings": lambda: np.sin(np.hypot(x, y) * rng.uniform(8, 30)),
            "clouds": lambda: paint.clouds(rng, height, width, *rng.integers(4, 24, 2)) * 0.6,
            "glow": lambda: 1 - 2 * np.hypot(x, y),
        }
        return np.asarray(0.95 + waves[self.pattern]() * rng.uniform(0.03, 0.13), np.float32)

    def _ground(self, tone: Colour, special: bool) -> Image:
        picture = paint.flat(*self._size, tone if special or self.colour_in == "ground" else self.paper)
        if self.colour_in == "disc":
            paint.fill(picture, (paint.ring(40) * 0.78 + 1) * self._size[::-1] / 2, tone)
        elif self.colour_in == "band":
            band = round(self._size[0] * (0.08 + self.rim_width / 2))
            picture[:band] = picture[-band:] = tone
        if self._shading is not None:
            picture = paint.scale_by(picture, self._shading)
        border = self.border_width if self.border else 0
        frames = [(tone, border + self.rim_width)] if "rim" in self.colour_in else []
        for colour, width in frames + ([(self.border, border)] if self.border else []):
            outside = np.full(self._size, 255, np.uint8)
            paint.fill(outside, self._inset(width), 0)
            paint.blend(picture, colour, outside)
        return picture

    def _symbols(self, layers: Image, count: int, size: Points) -> Image:
        height, width = self._size
        centres, half = self.spots[count - 1]
        stretch = min(self.stretch, 0.78 / half) if count <= 3 else 1
        places = [(centre, half * size * [stretch, 1]) for centre in centres]
        if self.pips:
            places += [(np.array([0.76, self.aspect - 0.24]) * side, np.full(2, 0.11)) for side in (1, -1)]
        symbols: Image = np.zeros((height, width, 3), np.uint8)
        for centre, halves in places:
            pixels = np.maximum(np.round(halves * width), 4).astype(int)
            small = cv2.resize(layers, tuple(pixels), interpolation=cv2.INTER_AREA)
            angle = np.degrees(np.arctan2(*centre)) if self.radial else 0
            place = cv2.getRotationMatrix2D(tuple((pixels - 1) / 2), float(angle), 1)
            place[:, 2] += centre * width / 2 + np.array([width, height]) / 2 - pixels / 2
            symbols = cv2.max(symbols, cv2.warpAffine(small, place, (width, height)))
        return symbols
