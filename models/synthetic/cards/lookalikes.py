"""Things on a games table that are easily taken for cards."""

import cv2
import numpy as np

from models.arrays import Image, Points
from models.synthetic import paint
from models.synthetic.cards import glyphs
from models.synthetic.cards.stage import View
from models.synthetic.paint import Rng


def print_zones(image: Image, rng: Rng, view: View, aspect: float) -> None:
    """A play mat's rows of card-sized places: outlined, tinted or both."""
    half = np.array([aspect**-0.5, aspect**0.5]) / 2 * rng.uniform(0.9, 1.25)
    turn = paint.turn(paint.pick(rng, [0, rng.uniform(0, 7)]))
    pitch = half * 2 + rng.uniform(0.05, 0.5, 2)
    spots = (np.mgrid[-5:6, -4:5].reshape(2, -1).T + rng.uniform(0, 1, 2)) * pitch
    zone = paint.pick(rng, [paint.rounded_box(half[0], half[1], 0.05), paint.ring(24) * half.mean()], [6, 1])
    look, pen = paint.pick(rng, ["line", "tint", "both"]), view.card_px * rng.uniform(0.015, 0.07)
    lines, tints = np.zeros((2, view.height, view.width), np.uint8)
    strength = rng.uniform(30, 200)
    for spot in spots[np.abs((spots @ turn)[:, 1]) < view.distance * 0.4]:
        outline = view.to_pixels((zone + spot) @ turn)
        if look != "line":
            paint.fill(tints, outline, strength)
        if look != "tint":
            paint.stroke(lines, outline, 255, pen, closed=True)
    paint.blend(image, paint.hsv(rng.uniform(0, 360), rng.uniform(0.4, 1), rng.uniform(0.1, 0.8)), tints)
    paint.blend(image, paint.pick(rng, [(235.0, 235.0, 235.0), paint.any_colour(rng)]), lines)


def draw_dice(image: Image, rng: Rng, centre: Points, card_px: float) -> None:
    """A throw of dice, each with a side or two in view."""
    colour = paint.pick(rng, [(235.0, 238.0, 240.0), paint.any_colour(rng)])
    pip = (20.0, 20.0, 20.0) if np.mean(colour) > 130 else (240.0, 240.0, 240.0)
    half = card_px * paint.log_uniform(rng, 0.1, 0.33)
    lean = rng.normal(0, 0.45, 2) * half
    for _ in range(rng.integers(1, 6)):
        at, axes = centre + rng.normal(0, 3 * half, 2), paint.turn(rng.uniform(0, 7)) * half
        _block(image, paint.rounded_box(1, 1, rng.uniform(0.2, 0.5)) @ axes + at, lean, colour)
        eyes = int(rng.integers(1, 7))
        pairs = np.array([[1, 1], [1, -1], [1, 0]])[: eyes // 2] * 0.52
        for spot in [*pairs, *-pairs, *np.zeros((eyes % 2, 2))]:
            paint.fill(image, (paint.ring(10) * 0.19 + spot) @ axes + at, pip)


def draw_box(image: Image, rng: Rng, centre: Points, card_px: float) -> None:
    """A box, a phone or a remote control: thick, and seldom of a card's proportions."""
    colour = paint.pick(rng, [paint.any_colour(rng), paint.shade(paint.any_colour(rng), 0.2)])
    half = np.array([rng.uniform(0.3, 1.1), rng.uniform(0.6, 1.8)])
    axes = paint.turn(rng.uniform(0, 7)) * card_px
    lean = paint.ring(1, rng.uniform(0, 7))[0] * card_px * rng.uniform(0.15, 0.5)
    _block(image, paint.rounded_box(half[0], half[1], rng.uniform(0.02, 0.15)) @ axes + centre, lean, colour)
    ink = paint.any_colour(rng)
    for _ in range(rng.integers(0, 7)):
        line = np.array([[-1, 0], [rng.uniform(-0.5, 1), 0]]) * 0.7 + [0, rng.uniform(-0.8, 0.8)]
        paint.stroke(image, line * half @ axes + centre, ink, card_px * rng.uniform(0.02, 0.1))


def draw_motif(image: Image, rng: Rng, centre: Points, card_px: float) -> None:
    """A symbol printed straight on the cloth."""
    place = cv2.getRotationMatrix2D(
        (0, 0), rng.uniform(0, 360), card_px * rng.uniform(0.5, 1.4) / glyphs.SIZE
    )
    place[:, 2] = centre - place[:, :2] @ np.full(2, glyphs.SIZE / 2)
    layers = cv2.warpAffine(glyphs.random_glyph(rng, rng.random() < 0.4).layers, place, image.shape[1::-1])
    for layer in cv2.split(layers)[:2]:
        paint.blend(image, paint.any_colour(rng), layer)


def _block(image: Image, top: Points, lean: Points, colour: paint.Colour) -> None:
    solid = cv2.convexHull(np.concatenate([top, top + lean]).astype(np.float32))[:, 0]
    paint.fill(image, solid, paint.shade(colour, 0.6))
    paint.fill(image, top, colour)
