"""The finder's training set: small scenes, and the maps that it should draw for them."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.format import open_memmap
from tqdm import tqdm

from models.arrays import Image, Mask, Points
from models.networks import CORE
from models.synthetic import paint
from models.synthetic.cards.busy import busy_scene, close_scene
from models.synthetic.cards.decks import Face, RandomDeck
from models.synthetic.cards.illustrated import illustrated_faces
from models.synthetic.cards.reaching import own_arms
from models.synthetic.cards.scenes import Scene, Setting, random_scene
from models.synthetic.cards.stage import View
from models.synthetic.cards.suited import lettered_faces, suited_faces
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng
from models.training.sampling import (
    ARM_STREAM,
    BUSY_STREAM,
    CLOSE_STREAM,
    FINDER_STREAM,
    random_card,
    random_view,
)

SCENE = 224
# The target maps. The vague ones say where the core and the pointing finger are not to be judged.
CARD, SQUARE, ARM, POINTING, EDGE, FOREMOST, VAGUE_CARD, VAGUE_FINGER, SEAM = range(9)
_MAPS = 9
_PER_DECK, _DECKS_A_JOB = 3, 250
_LEAST_IN_VIEW = 0.22  # of a core; that is about a third of its card
_TOO_LARGE = 140  # pixels across a card that belongs to a coarser look; its symbols are no cards


def _mark_cards(maps: Mask, scene: Scene) -> None:
    """A core ends where another card covers it, but goes on under a hand or a thing."""
    above, near_one = np.zeros((2, SCENE, SCENE), np.uint8)
    reach = np.ones((int(scene.view.card_px * 0.17) * 2 + 1,) * 2, np.uint8)
    for card in reversed(scene.cards):
        core, whole, edge = np.zeros((3, SCENE, SCENE), np.uint8)
        outline = card.outline(scene.view)
        paint.fill(core, card.outline(scene.view, CORE), 255)
        paint.fill(whole, outline, 255)
        paint.stroke(edge, outline, 255, 2, closed=True)
        free = ~above
        own, shown = core & free, whole & free
        maps[EDGE] |= edge & free
        if card.face.square:
            maps[SQUARE] |= shown
        if scene.view.card_px < _TOO_LARGE:
            maps[CARD] |= own
        area = cv2.countNonZero(core)
        bare = cv2.countNonZero(own & ~scene.hidden)
        if bare < _LEAST_IN_VIEW * area or bare < 0.4 * cv2.countNonZero(own):
            maps[VAGUE_CARD] |= shown
        near = np.asarray(cv2.dilate(own, reach), np.uint8)
        maps[SEAM] |= near & near_one
        near_one |= near
        above |= whole
    maps[EDGE] &= ~scene.hidden
    maps[VAGUE_CARD] |= scene.held


def _mark_hands(maps: Mask, arms: Mask, tips: list[tuple[Points, str]], card_px: float) -> None:
    maps[ARM] = arms
    spot = paint.ring(12) * np.clip(card_px * 0.16, 4.5, 10)
    for tip, pose in tips:
        paint.fill(maps[FOREMOST], spot + tip, 255)
        if pose == "point":
            paint.fill(maps[POINTING], spot + tip, 255)
        elif pose == "other":  # two or three fingers out, which may or may not be pointing
            paint.fill(maps[VAGUE_FINGER], spot * 5 + tip, 255)


def _halved(maps: Mask) -> Image:
    return np.dstack([cv2.resize(m, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for m in maps])


def targets(scene: Scene) -> Image:
    """All the maps, at half size."""
    maps = np.zeros((_MAPS, SCENE, SCENE), np.uint8)
    _mark_cards(maps, scene)
    _mark_hands(maps, scene.arms, scene.tips, scene.view.card_px)
    return _halved(maps)


def _scene(rng: Rng, deck: RandomDeck, faces: list[Face], photographs: Photographs) -> Scene:
    sizes = [(26, 62), (16, 100), (_TOO_LARGE, 330)]
    card_px = paint.log_uniform(rng, *paint.pick(rng, sizes, [14, 7, 1]))
    setting = Setting(random_view(rng, SCENE, card_px), deck, photographs, reduced=rng.random() < 0.65)
    most = paint.pick(rng, [0, 3, 10, 30], [1.5, 2.5, 6, 4])
    return random_scene(rng, setting, lambda: paint.pick(rng, faces), most)


def _plain_scenes(rng: Rng, photographs: Photographs) -> Iterator[Scene]:
    deck = RandomDeck(rng)
    if deck.border or deck.colour_in != "ink":  # bare cards are the hardest to find
        deck = paint.pick(rng, [deck, RandomDeck(rng)])
    if rng.random() < (0.3 if deck.aspect > 1 else 0.12):
        faces = illustrated_faces(rng, deck, 7)
    else:
        faces = [deck.draw(*random_card(rng), reprint=rng) for _ in range(7)]
    for _ in range(_PER_DECK):
        yield _scene(rng, deck, faces, photographs)


def _busy_scenes(rng: Rng, photographs: Photographs) -> Iterator[Scene]:
    deck = RandomDeck(rng)
    while deck.aspect == 1 and rng.random() < 0.7:  # oblong cards are the hardest to tell apart
        deck = RandomDeck(rng)
    faces, thick = _busy_faces(rng, deck)
    for _ in range(_PER_DECK):
        card_px = paint.log_uniform(rng, *paint.pick(rng, [(28, 64), (17, 115)], [3, 2]))
        setting = Setting(random_view(rng, SCENE, card_px), deck, photographs, rng.random() < 0.75)
        most = paint.pick(rng, [0, 3, 10, 24], [0.7, 2, 5, 4])
        yield busy_scene(rng, setting, partial(paint.pick, rng, faces), most, thick and most > 0)


def _busy_faces(rng: Rng, deck: RandomDeck) -> tuple[list[Face], bool]:
    """Faces, and whether they are those of thick tiles."""
    style = paint.pick(rng, ["symbols", "pictures", "suits"], [4, 1.5, 4.5] if deck.aspect > 1 else [4, 1, 0])
    if len(deck.edge) == 28 and rng.random() < (0.6 if deck.aspect == 1 else 0.04):
        return lettered_faces(rng, deck, 6), rng.random() < 0.8
    if style == "symbols":
        return [deck.draw(*random_card(rng), reprint=rng) for _ in range(5)], False
    return (suited_faces if style == "suits" else illustrated_faces)(rng, deck, 6), False


def _close_scenes(rng: Rng, photographs: Photographs) -> Iterator[Scene]:
    deck = RandomDeck(rng)
    while deck.aspect == 1 or deck.paper is not deck.white or deck.colour_in != "ink":
        deck = RandomDeck(rng)
    if rng.random() < 0.7:
        faces = suited_faces(rng, deck, 7)
    else:
        faces = [deck.draw(*random_card(rng), reprint=rng) for _ in range(6)]
    for _ in range(_PER_DECK):
        sizes = paint.pick(rng, [(32, 70), (70, 110), (_TOO_LARGE, 420)], [6, 3, 1])
        view = random_view(rng, SCENE, paint.log_uniform(rng, *sizes))
        setting = Setting(view, deck, photographs, reduced=True)
        yield close_scene(rng, setting, partial(paint.pick, rng, faces), paint.pick(rng, [1, 3, 9, 14]))


class SceneSet(NamedTuple):
    prefix: str  # of its two files
    stream: int
    of_one_deck: Callable[[Rng, Photographs], Iterator[Scene]]

    def render(self, folder: Path, decks: int, photographs: Photographs) -> None:
        scenes, maps = self._files(folder)
        open_memmap(scenes, "w+", np.uint8, (decks * _PER_DECK, SCENE, SCENE, 3))
        open_memmap(maps, "w+", np.uint8, (decks * _PER_DECK, SCENE // 2, SCENE // 2, _MAPS))
        _in_parallel(partial(self._render_decks, folder, photographs), decks)

    def _files(self, folder: Path) -> list[Path]:
        return [folder / f"{self.prefix}{name}.npy" for name in ("scenes", "targets")]

    def _render_decks(self, folder: Path, photographs: Photographs, numbers: range) -> None:
        cv2.setNumThreads(1)
        images, maps = (open_memmap(path, "r+") for path in self._files(folder))
        for number in numbers:
            scenes = self.of_one_deck(np.random.default_rng([self.stream, number]), photographs)
            for row, scene in enumerate(scenes, number * _PER_DECK):
                images[row], maps[row] = scene.image, targets(scene)


PLAIN = SceneSet("", FINDER_STREAM, _plain_scenes)
BUSY = SceneSet("busy-", BUSY_STREAM, _busy_scenes)
CLOSE = SceneSet("close-", CLOSE_STREAM, _close_scenes)


def _render_arms(folder: Path, photographs: Photographs, numbers: range) -> None:
    cv2.setNumThreads(1)
    layers, all_maps = (open_memmap(folder / f"arm-{name}.npy", "r+") for name in ("layers", "targets"))
    for number in numbers:
        rng = np.random.default_rng([ARM_STREAM, number])
        view = View(SCENE, SCENE, paint.log_uniform(rng, 27, 50))
        layers[number], reached = own_arms(rng, view, photographs)
        maps = np.zeros((_MAPS, SCENE, SCENE), np.uint8)
        _mark_hands(maps, reached.arms, reached.tips, view.card_px)
        maps[VAGUE_CARD] = cv2.inRange(cv2.blur(reached.arms, (21, 21)), np.array(110), np.array(255))
        all_maps[number] = _halved(maps)


def _in_parallel(work: Callable[[range], None], number: int) -> None:
    jobs = [range(first, min(first + _DECKS_A_JOB, number)) for first in range(0, number, _DECKS_A_JOB)]
    with ProcessPoolExecutor() as pool:
        list(tqdm(pool.map(work, jobs), total=len(jobs)))


def render_arms(folder: Path, arms: int, photographs: Photographs) -> None:
    open_memmap(folder / "arm-layers.npy", "w+", np.uint8, (arms, SCENE, SCENE, 4))
    open_memmap(folder / "arm-targets.npy", "w+", np.uint8, (arms, SCENE // 2, SCENE // 2, _MAPS))
    _in_parallel(partial(_render_arms, folder, photographs), arms)
