"""Renders the training sets into a folder: `python -m models.training.data SET FOLDER DECKS`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.format import open_memmap
from tqdm import trange

from models.arrays import Image, Mask
from models.networks import CORE, CROP
from models.synthetic import paint
from models.synthetic.decks import Face, RandomDeck
from models.synthetic.paint import Rng
from models.synthetic.scenes import Scene, random_scene
from models.synthetic.stage import View
from vision.flatten import Shape, flatten, loosen

SCENE = 224
PER_DECK = 36
# Columns of the reader's labels. Colour is -1 on a card without one, and glyph is -1 on no card.
GLYPH, COLOUR, COUNT, COVERED, GLARE = range(5)
TONE = slice(5, 8)  # the colour as printed: blue, green and red, 0-1
_NO_CARD = [-1.0, -1.0, *[0.0] * 6]
# Seeds are (stream, number). Benchmarks use other streams, so they never meet a training deck.
_NOISY_STREAM, _READER_STREAM, _REDUCED_STREAM = 1, 2, 3


def _random_view(rng: Rng, side: int, card_px: float) -> View:
    slant = paint.pick(rng, [rng.uniform(0, 30), rng.uniform(30, 66)], [2, 1])
    distance = max(rng.uniform(6, 16), side / card_px * 0.75 / np.cos(np.radians(slant)))
    return View(side, side, card_px, slant, rng.normal(0, 0.15), distance)


def finder_targets(scene: Scene) -> Image:
    """Core, squareness, arm, fingertip and edge at half size, and where the core is not to be judged."""
    core, square, tips, edges, doubtful = np.zeros((5, *scene.hidden.shape), np.uint8)
    for card in scene.cards:
        own = np.zeros_like(core)
        paint.fill(own, card.outline(scene.view, CORE), 255)
        inside = own > 127
        paint.fill(core, card.outline(scene.view, 0.9), 0)
        paint.fill(square, card.outline(scene.view), 255 * card.face.square)
        paint.fill(edges, card.outline(scene.view), 0)
        paint.stroke(edges, card.outline(scene.view), 255, 2, closed=True)
        core |= own
        if inside.any() and scene.hidden[inside].mean() > 130:
            paint.fill(doubtful, card.outline(scene.view), 255)
    for tip in scene.fingertips:
        paint.fill(tips, paint.ring(12) * max(3.5, scene.view.card_px * 0.15) + tip, 255)
    maps = [core, square, scene.arms, tips, edges & ~scene.hidden, doubtful]
    return np.stack(
        [cv2.resize(m, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for m in maps], axis=-1
    )


def _finder_scene(rng: Rng, deck: RandomDeck, faces: list[Face], reduced: bool) -> Scene:
    widest = (22, 85) if reduced else (14, 110)
    card_px = paint.pick(rng, [paint.log_uniform(rng, 24, 64), paint.log_uniform(rng, *widest)])
    most = paint.pick(rng, [0, 3, 10, 30], [1, 2, 6, 5])
    return random_scene(
        rng, _random_view(rng, SCENE, card_px), deck, lambda: paint.pick(rng, faces), most, reduced
    )


def render_finder_set(folder: Path, decks: int, reduced: bool = False) -> None:
    per_deck, name = 3, "reduced" if reduced else "noisy"
    images = open_memmap(folder / f"{name}-scenes.npy", "w+", np.uint8, (decks * per_deck, SCENE, SCENE, 3))
    targets = open_memmap(
        folder / f"{name}-targets.npy", "w+", np.uint8, (len(images), SCENE // 2, SCENE // 2, 6)
    )
    for number in trange(decks, mininterval=30):
        rng = np.random.default_rng([_REDUCED_STREAM if reduced else _NOISY_STREAM, number])
        deck = RandomDeck(rng)
        if reduced and (deck.border or deck.colour_in != "ink"):  # bare cards are the hardest to find
            deck = paint.pick(rng, [deck, RandomDeck(rng)])
        faces = [deck.draw(*_random_card(rng), reprint=rng) for _ in range(9)]
        for row in range(number * per_deck, (number + 1) * per_deck):
            scene = _finder_scene(rng, deck, faces, reduced)
            images[row], targets[row] = scene.image, finder_targets(scene)


def _random_card(rng: Rng, colours: int = 3) -> tuple[int, int | None, int]:
    if rng.random() < 0.08:
        return int(rng.integers(5, 8)), None, 1
    return (
        int(rng.integers(5)),
        int(rng.integers(colours)),
        paint.pick(rng, [1, 2, 3, 4, 5], [10, 10, 10, 1, 0.5]),
    )


def _share(values: Image | Mask, shape: Shape) -> float:
    """The mean of a map over the part of a card where symbols are printed."""
    return float(flatten(values, shape, 16)[3:-3, 3:-3].mean())


def _misframe(rng: Rng, shape: Shape) -> Shape:
    """An outline that cuts off part of a card, and with it perhaps a symbol."""
    scales = paint.pick(
        rng, [np.full(2, rng.uniform(0.3, 0.62)), np.array([rng.uniform(0.4, 0.68), 1]), np.ones(2)]
    )
    shift = (1 - scales) * paint.pick(rng, [rng.uniform(-1, 1, 2), np.ones(2)])
    if scales.min() == 1:
        shift = paint.ring(1, rng.uniform(0, 7))[0] * rng.uniform(0.55, 1.2)
    part = np.array([[scales[0], 0, shift[0]], [0, scales[1], shift[1]], [0, 0, 1]])
    return shape.adjusted(loosen(rng, shape.square, 0.02) @ part)


def _reader_crops(rng: Rng, deck: RandomDeck) -> list[tuple[Image, list[float]]]:
    dealt: list[tuple[int, int | None, int]] = []

    def deal() -> Face:
        dealt.append(_random_card(rng, len(deck.palette)))
        return deck.draw(*dealt[-1], reprint=rng)

    card_px = paint.log_uniform(rng, 42, 105)
    scene = random_scene(rng, _random_view(rng, int(card_px * 3.3), card_px), deck, deal, 6)
    # The picture's edge hides a card too.
    visible = cv2.copyMakeBorder(255 - scene.hidden[1:-1, 1:-1], 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    washed = (scene.glare > 0.8).astype(np.float32)
    crops = []
    for card, (glyph, colour, count) in reversed(list(zip(scene.cards, dealt, strict=True))):
        shape = Shape(scene.view.matrix @ card.matrix, card.face.square)
        covered = 1 - _share(visible, shape) / 255
        paint.fill(visible, card.outline(scene.view), 0)
        loose = shape.adjusted(loosen(rng, shape.square, paint.pick(rng, [0.02, 0.04, 0.075], [4, 4, 1.5])))
        if covered < 0.75 and shape.sides[1] > 15:
            labels = [glyph, -1 if colour is None else colour, count, covered, _share(washed, shape)]
            tone = [part / 255 for part in deck.palette[colour or 0]]
            crops.append((flatten(scene.image, loose, CROP), labels + tone))
        if rng.random() < 0.07:
            crops.append((flatten(scene.image, _misframe(rng, shape), CROP), _NO_CARD))
    for x, y in scene.clutter[:1] + scene.fingertips[:1]:
        half = card_px * rng.uniform(0.3, 0.6)
        apart = all(np.hypot(*(scene.view.to_table(np.array([x, y])) - c.centre)) > 0.9 for c in scene.cards)
        if apart and rng.random() < 0.4:
            thing = Shape(np.array([[half, 0, x], [0, half, y], [0, 0, 1]]), False)
            crops.append((flatten(scene.image, thing, CROP), _NO_CARD))
    return crops


def render_reader_set(folder: Path, decks: int) -> None:
    images = open_memmap(folder / "crops.npy", "w+", np.uint8, (decks, PER_DECK, CROP, CROP, 3))
    labels = open_memmap(folder / "labels.npy", "w+", np.float32, (decks, PER_DECK, 8))
    for number in trange(decks, mininterval=30):
        rng = np.random.default_rng([_READER_STREAM, number])
        deck = RandomDeck(rng, palette_size=4)
        crops: list[tuple[Image, list[float]]] = []
        while len(crops) < PER_DECK:
            crops += _reader_crops(rng, deck)
        images[number] = [crop for crop, _ in crops[:PER_DECK]]
        labels[number] = [label for _, label in crops[:PER_DECK]]


if __name__ == "__main__":
    cv2.setNumThreads(1)
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    reduced_set = partial(render_finder_set, reduced=True)
    sets: dict[str, Callable[[Path, int], None]] = {
        "noisy": render_finder_set,
        "reduced": reduced_set,
        "reader": render_reader_set,
    }
    sets[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]))
