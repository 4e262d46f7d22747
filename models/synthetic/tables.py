"""Table tops, and the things that lie on them besides cards."""

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint
from models.synthetic.cutouts import NO_PHOTOGRAPHS, Photographs
from models.synthetic.paint import Colour, Rng

_SIZE = 320


def wood(rng: Rng, colour: Colour) -> Image:
    grain = paint.clouds(rng, _SIZE, _SIZE, int(rng.integers(30, 160)), int(rng.integers(3, 14)))
    swirl = np.sin(paint.clouds(rng, _SIZE, _SIZE, 7, 3) * rng.uniform(3, 14))
    gain = 1 + grain * rng.uniform(0.02, 0.13) + swirl * rng.uniform(0, 0.12)
    if rng.random() < 0.35:
        gain[:: rng.integers(30, 110)] *= rng.uniform(0.3, 0.8)
    return paint.scale_by(paint.flat(_SIZE, _SIZE, colour), np.asarray(gain, np.float32))


def _cloth(rng: Rng, ground: Colour) -> Image:
    top, other = paint.flat(_SIZE, _SIZE, ground), paint.any_colour(rng)
    pitch = int(paint.log_uniform(rng, 5, 45))
    bands = (np.arange(_SIZE) // pitch % 2).astype(np.uint8)
    pattern = paint.pick(
        rng, ["gingham", "chequers", "stripes", "dots", "flowers", "blotches"], [3, 1, 1, 1, 2, 2]
    )
    if pattern == "gingham":
        paint.blend(top, other, (bands[:, None] + bands) * 127)
    elif pattern == "chequers":
        paint.blend(top, other, (bands[:, None] ^ bands) * 255)
    elif pattern == "stripes":
        paint.blend(top, other, np.tile(bands * 255, (_SIZE, 1)))
    elif pattern == "dots":
        radius = max(1, int(pitch * rng.uniform(0.2, 0.7)))
        for x, y in np.mgrid[0 : _SIZE : 2 * pitch, 0 : _SIZE : 2 * pitch].reshape(2, -1).T:
            cv2.circle(top, (int(x), int(y)), radius, other, -1, cv2.LINE_AA)
    elif pattern == "flowers":
        inks = [other, paint.any_colour(rng)]
        for _ in range(rng.integers(20, 90)):
            petals = paint.ring(14) * rng.uniform(0.3, 1, (14, 1)) * pitch * 0.6
            paint.fill(top, petals + rng.uniform(0, _SIZE, 2), paint.pick(rng, inks))
    else:
        patches = paint.clouds(rng, _SIZE, _SIZE, *[_SIZE // pitch + 2] * 2) * rng.uniform(60, 600)
        paint.blend(top, other, np.clip(patches, 0, rng.uniform(80, 255)).astype(np.uint8))
    return top


def _photographed(rng: Rng, surface: Image) -> Image:
    channels = rng.permutation(3) if rng.random() < 0.15 else np.arange(3)
    gains = np.exp(rng.normal(0, 0.06, 3) + rng.normal(-0.1, 0.25))
    return cv2.transform(surface, np.diag(gains)[channels])


def random_table(rng: Rng, paper: Colour | None = None, photographs: Photographs = NO_PHOTOGRAPHS) -> Image:
    """A square of table top. It is sometimes the colour of the cards' own `paper`."""
    if photographs.surfaces and rng.random() < 0.5:
        return _photographed(rng, paint.pick(rng, photographs.surfaces))
    kind = paint.pick(rng, ["wood", "plain", "dark", "like the cards", "cloth"], [5, 3, 2.5, 4, 4])
    white = paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.06), rng.uniform(0.8, 0.97))
    if kind == "wood":
        colour = paint.hsv(rng.uniform(12, 40), rng.uniform(0.1, 0.8), rng.uniform(0.18, 0.9))
        return wood(rng, colour)
    if kind == "cloth":
        top = _cloth(rng, paint.pick(rng, [white, paint.any_colour(rng)]))
    elif kind == "dark":
        top = paint.flat(_SIZE, _SIZE, paint.shade(paint.any_colour(rng), 0.16))
    elif kind == "plain":
        top = paint.flat(_SIZE, _SIZE, paint.any_colour(rng))
    else:
        colour = np.array(paper or white) * rng.uniform(0.88, 1.04) * rng.uniform(0.98, 1.02, 3)
        top = paint.flat(_SIZE, _SIZE, (colour[0], colour[1], colour[2]))
    bumps = int(paint.log_uniform(rng, 8, 200))
    rough = paint.log_uniform(rng, 0.003, 0.02 if kind == "like the cards" else 0.15)
    return paint.scale_by(top, 1 + paint.clouds(rng, _SIZE, _SIZE, bumps, bumps) * np.float32(rough))


def bare_table(rng: Rng, paper: Colour) -> Image:
    """A smooth top that is all but the colour of the cards."""
    blue, green, red = np.array(paper) * rng.uniform(0.92, 1.03) * rng.uniform(0.985, 1.015, 3)
    return paint.flat(_SIZE, _SIZE, (blue, green, red))


def draw_keyboard(image: Image, rng: Rng, centre: Points, key: float) -> None:
    """Rows of lettered keys, each of which looks much like a tiny card."""
    axes, colour = (
        paint.turn(rng.uniform(0, 7)) * key,
        paint.hsv(0, 0, paint.pick(rng, [0.12, 0.2, 0.3, 0.85])),
    )
    paint.fill(
        image, paint.rounded_box(7.2, 2.8, 0.2) @ axes + centre, paint.shade(colour, rng.uniform(0.3, 0.8))
    )
    for x, y in np.mgrid[-6:7, -2:3].reshape(2, -1).T:
        at = np.array([x + y % 3 * 0.25, y])
        paint.fill(image, (paint.rounded_box(0.4, 0.4, 0.08) + at) @ axes + centre, colour)
        letter = rng.uniform(-0.25, 0.1, (3, 2)) + at
        paint.stroke(image, letter @ axes + centre, 190 if colour[0] < 128 else 60, 1)


def draw_gem(image: Image, rng: Rng, centre: Points, radius: float) -> None:
    """The plastic diamond: pale facets around a point or a flat top."""
    corners = paint.ring(int(rng.integers(6, 11)), rng.uniform(0, 7)) * [
        radius,
        radius * rng.uniform(0.75, 1),
    ]
    hue, inner = rng.uniform(0, 360), paint.pick(rng, [0, 0.55])
    for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        facet = paint.hsv(hue + rng.normal(0, 45), rng.uniform(0, 0.4), rng.uniform(0.7, 1))
        paint.fill(image, np.array([a, b, b * inner, a * inner]) + centre, facet)
    if inner:
        paint.fill(image, corners * inner + centre, paint.hsv(hue, 0.15, 0.9))


def draw_clutter(image: Image, rng: Rng, centre: Points, size: float) -> None:
    """Something that is no card, about as big as one (`size` pixels) or bigger."""
    kind = paint.pick(rng, ["gem", "ball", "mug", "blank", "keys", "pen", "heap"], [3, 2, 1, 2, 1, 1, 3])
    colour = paint.pick(rng, [paint.any_colour(rng), paint.hsv(30, rng.uniform(0, 0.4), rng.uniform(0.7, 1))])
    axes = np.diag([1, rng.uniform(0.6, 1)]) @ paint.turn(rng.uniform(0, 7)) * size * rng.uniform(0.35, 0.9)
    disc = paint.ring(32)
    if kind == "gem":
        draw_gem(image, rng, centre, size * rng.uniform(0.25, 0.55))
    elif kind == "ball":
        _draw_ball(image, rng, axes, centre, colour)
    elif kind == "mug":
        paint.stroke(image, np.array([[0, 0], [1.4, 0]]) @ axes + centre, colour, size * 0.15)
        paint.fill(image, disc @ axes + centre, colour)
        paint.fill(image, disc * 0.85 @ axes + centre, paint.shade(paint.any_colour(rng), 0.5))
    elif kind == "blank":
        paint.fill(image, paint.pick(rng, [disc, paint.rounded_box(1.4, 0.9, 0.1)]) @ axes + centre, colour)
    elif kind == "keys":
        paint.fill(image, paint.rounded_box(3.3, 1.3, 0.1) @ axes + centre, paint.shade(colour, 0.3))
        for key in np.mgrid[-3:3.1:0.5, -1:1.1:0.5].reshape(2, -1).T:
            paint.fill(
                image, (paint.ring(4, np.pi / 4) * 0.27 + key) @ axes + centre, paint.shade(colour, 0.55)
            )
    elif kind == "pen":
        path = np.cumsum(rng.normal(0, 1.5, (rng.integers(2, 5), 2)), axis=0)
        paint.stroke(image, path @ axes + centre, colour, size * rng.uniform(0.04, 0.2))
    else:
        _draw_heap(image, rng, axes, centre, colour)


def _draw_ball(image: Image, rng: Rng, axes: Points, centre: Points, colour: paint.Colour) -> None:
    shine = rng.uniform(-0.4, 0.4, 2)
    for step in np.linspace(0, 0.95, 12):
        outline = (paint.ring(32) * (1 - step) + shine * step) @ axes + centre
        paint.fill(image, outline, paint.shade(colour, 0.6 + step**0.5 / 2))


def _draw_heap(image: Image, rng: Rng, axes: Points, centre: Points, colour: paint.Colour) -> None:
    for _ in range(rng.integers(1, 9)):
        corners = int(rng.integers(3, 9))
        scrap = paint.ring(corners) * rng.uniform(0.2, 1.2, (corners, 1)) + rng.normal(0, 0.5, 2)
        paint.fill(image, scrap @ axes + centre, paint.pick(rng, [colour, paint.any_colour(rng)]))
