"""The tower model's training set: patches of rooms with towers in them, and the maps for each."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.format import open_memmap
from tqdm import tqdm

from models.arrays import Image, Mask, Points
from models.networks import STOREY
from models.synthetic import optics, paint
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng
from models.synthetic.tower.builders import Builder
from models.synthetic.tower.cards import CardSet, Sprite, Storey, Tower
from models.synthetic.tower.room import TABLE_BACK, Person, Room, SideCamera
from models.synthetic.tower.script import fallen_cards
from models.training.sampling import TOWER_STREAM
from rules.tower.game import TOP_STOREY

PATCH = 144
# The target maps. Sizes are logarithms, and the last map says where nothing is to be judged.
WALLS, ROOFED, PILE, SIZE, VAGUE = range(5)
SIZE_UNIT, SIZE_ZERO = 80, 128
_PER_ROOM = 10
_APART = 2.6  # storeys between the edges of two towers, at least
_TYPICAL = 5.5  # cm, a storey


def render(folder: Path, rooms: int, photographs: Photographs) -> None:
    rows = rooms * _PER_ROOM
    pictures = open_memmap(folder / "towers.npy", "w+", np.uint8, (rows, PATCH, PATCH, 3))
    targets = open_memmap(
        folder / "tower-targets.npy", "w+", np.uint8, (rows, PATCH // 2, PATCH // 2, VAGUE + 1)
    )
    for number in tqdm(range(rooms)):
        rng = np.random.default_rng([TOWER_STREAM, number])
        picture, maps, places = _room_of_towers(rng, photographs)
        halved = np.dstack([cv2.resize(m, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for m in maps])
        limit = np.array(halved.shape[1::-1]) - PATCH // 2
        for row in range(number * _PER_ROOM, (number + 1) * _PER_ROOM):
            near = paint.pick(rng, places) / 2 - PATCH / 4 + rng.uniform(-0.11, 0.11, 2) * PATCH
            x, y = (near if rng.random() < 0.85 else rng.uniform(0, limit)).clip(0, limit).astype(int)
            patch = picture[2 * y : 2 * y + PATCH, 2 * x : 2 * x + PATCH]
            pictures[row] = optics.photograph(patch, rng, blur=1.3, reduced=rng.random() < 0.6)
            targets[row] = halved[y : y + PATCH // 2, x : x + PATCH // 2]


def _room_of_towers(rng: Rng, photographs: Photographs) -> tuple[Image, Mask, list[Points]]:
    """With its maps, and the places that matter most: tops and piles."""
    storey_px = paint.pick(rng, [STOREY * rng.uniform(0.8, 1.25), paint.log_uniform(rng, 10, 48)], [3, 2])
    height = 2 * round(min(max(storey_px * 9, 110), 220))
    framed = min(height / storey_px * 0.72, TOP_STOREY)
    camera = SideCamera.random(rng, (560, height), framed * _TYPICAL)
    room = Room(rng, camera, photographs)
    picture, maps = room.picture.copy(), np.zeros((VAGUE + 1, height, 560), np.uint8)
    for x in rng.uniform(-1, 1, rng.integers(0, 3)) * camera.half_view():
        Person.random(rng, rng.uniform(15, 60)).draw(picture, camera, x, TABLE_BACK + rng.uniform(10, 50))
    room.restore_table(picture)
    places: list[Points] = []
    tips, x = [], -camera.half_view() + rng.uniform(5, 20)
    while x < camera.half_view() - 4 or not places:
        cards = CardSet.random(rng)
        tower = _put_tower(picture, rng, camera, cards, x, framed)
        places += _mark(maps, camera, cards, tower)
        tips.append((x, paint.pick(rng, [1, cards.floor(len(tower.storeys))]), tower.z))
        x += cards.width + cards.storey * _APART * rng.uniform(1, 2)
    _hide_parts(picture, maps, rng, camera, paint.pick(rng, tips), photographs)
    light = optics.random_light(rng, height, 560, storey_px * 4, rng.uniform(0.1, 0.8))
    return paint.scale_by(picture, light / light.max() ** 0.7), maps, places


def _put_tower(
    picture: Image, rng: Rng, camera: SideCamera, cards: CardSet, x: float, framed: float
) -> Tower:
    at_eye_level = round(camera.height / cards.storey + rng.normal(0, 0.7))  # its ceiling is a hairline
    number = max(
        paint.pick(rng, [0, 1, at_eye_level, int(rng.integers(2, int(framed) + 3))], [2, 3, 3, 5]), 0
    )
    bare = paint.pick(rng, [0, 1, 2], [10, 2, 8]) if number else 0
    storeys = tuple(Storey.random(rng, cards) for _ in range(number))
    tower = Tower(x, rng.uniform(-4, 6), rng.normal(0, paint.pick(rng, [0.1, 0.35], [3, 1])), storeys, bare)
    if rng.random() < (0.1 if number else 0.5):
        taller = replace(tower, storeys=tuple(Storey.random(rng, cards) for _ in range(rng.integers(1, 9))))
        for card in fallen_cards(rng, cards, taller, 0, rng.normal(0, 3)):
            card.draw(picture, camera, cards, 1)
    Sprite(camera, cards, tower).draw(picture, 0, 0)
    return tower


def _mark(maps: Mask, camera: SideCamera, cards: CardSet, tower: Tower) -> list[Points]:
    def spot(x: float, y: float, which: int, roofed: bool) -> Points:
        low, centre, high = camera.project(
            tower.in_room(np.array([[x, y + cards.storey * h, 0] for h in (-0.5, 0, 0.5)]))
        )
        size = low[1] - high[1]
        core = paint.ring(16) * (0.42 * size, 0.24 * size)
        paint.fill(maps[which], core + centre, 255)
        around = (core * 1.7 + centre).astype(np.int32)
        cv2.fillConvexPoly(maps[ROOFED], around, (255 * roofed,))
        cv2.fillConvexPoly(maps[SIZE], around, (round(np.log(size / STOREY) * SIZE_UNIT + SIZE_ZERO),))
        return np.asarray(centre)

    top = pile = spot(0, cards.pile / 2, PILE, False)
    for number, storey in enumerate(tower.storeys, 1):
        roofed = number < len(tower.storeys) or not tower.bare_walls
        top = spot(storey.walls_x, cards.floor(number - 0.5), WALLS, roofed)
    return [pile, top, top, top]


def _hide_parts(
    picture: Image,
    maps: Mask,
    rng: Rng,
    camera: SideCamera,
    tip: tuple[float, float, float],
    photographs: Photographs,
) -> None:
    """What an arm covers may be guessed or not. Behind a whole person nothing is to be marked."""
    if rng.random() < 0.5:
        before = picture.copy()
        Builder(rng, photographs).draw(picture, camera, paint.pick(rng, [-1, 1]), tip, int(rng.integers(9)))
        maps[VAGUE] = cv2.dilate(
            _changed(before, picture) & (maps[WALLS] | maps[PILE]), np.ones((13, 21), np.uint8)
        )
    if rng.random() < 0.08:
        before, x = picture.copy(), rng.uniform(-1, 1) * camera.half_view()
        Person.random(rng, rng.uniform(20, 70)).draw(picture, camera, x, -35)
        maps[[WALLS, PILE, VAGUE]] &= ~_changed(before, picture)


def _changed(before: Image, after: Image) -> Mask:
    return cv2.bitwise_not(cv2.inRange(cv2.absdiff(before, after), np.zeros(3), np.full(3, 4.0)))
