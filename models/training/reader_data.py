"""The reader's training set: flattened cards of made-up decks, with their labels."""

from pathlib import Path

import cv2
import numpy as np
from numpy.lib.format import open_memmap
from tqdm import trange

from models.arrays import Image, Mask
from models.networks import CROP
from models.synthetic import paint
from models.synthetic.cards.decks import Face, RandomDeck
from models.synthetic.cards.scenes import Setting, random_scene
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng
from models.training.sampling import READER_STREAM, random_card, random_view
from vision.flatten import Shape, flatten, loosen

PER_DECK = 36
# Columns of the reader's labels. Colour is -1 on a card without one, and glyph is -1 on no card.
GLYPH, COLOUR, COUNT, COVERED, GLARE = range(5)
TONE = slice(5, 8)  # the colour as printed: blue, green and red, 0-1
_NO_CARD = [-1.0, -1.0, *[0.0] * 6]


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


def _reader_crops(rng: Rng, deck: RandomDeck, photographs: Photographs) -> list[tuple[Image, list[float]]]:
    dealt: list[tuple[int, int | None, int]] = []

    def deal() -> Face:
        dealt.append(random_card(rng, len(deck.palette)))
        return deck.draw(*dealt[-1], reprint=rng)

    card_px = paint.log_uniform(rng, 42, 105)
    scene = random_scene(
        rng, Setting(random_view(rng, int(card_px * 3.3), card_px), deck, photographs), deal, 6
    )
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
    for x, y in scene.clutter[:1] + [tip for tip, _ in scene.tips[:1]]:
        half = card_px * rng.uniform(0.3, 0.6)
        apart = all(np.hypot(*(scene.view.to_table(np.array([x, y])) - c.centre)) > 0.9 for c in scene.cards)
        if apart and rng.random() < 0.4:
            thing = Shape(np.array([[half, 0, x], [0, half, y], [0, 0, 1]]), False)
            crops.append((flatten(scene.image, thing, CROP), _NO_CARD))
    return crops


def of_one_deck(number: int, photographs: Photographs) -> list[tuple[Image, list[float]]]:
    rng = np.random.default_rng([READER_STREAM, number])
    deck = RandomDeck(rng, palette_size=4)
    crops: list[tuple[Image, list[float]]] = []
    while len(crops) < PER_DECK:
        crops += _reader_crops(rng, deck, photographs)
    return crops[:PER_DECK]


def render(folder: Path, decks: int, photographs: Photographs) -> None:
    images = open_memmap(folder / "crops.npy", "w+", np.uint8, (decks, PER_DECK, CROP, CROP, 3))
    labels = open_memmap(folder / "labels.npy", "w+", np.float32, (decks, PER_DECK, 8))
    for number in trange(decks, mininterval=30):
        images[number], labels[number] = zip(*of_one_deck(number, photographs), strict=True)
