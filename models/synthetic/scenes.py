"""Hard random scenes with their truth, for training."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Image, Mask, Points
from models.synthetic import arms, optics, paint, tables
from models.synthetic.decks import Face, RandomDeck
from models.synthetic.paint import Rng
from models.synthetic.stage import Laid, View, draw_card, scatter


@dataclass(frozen=True)
class Scene:
    image: Image
    view: View
    cards: list[Laid]  # bottom first
    hidden: Mask  # arms and things that lie on top of the cards
    arms: Mask
    fingertips: list[Points]  # of pointing hands
    glare: Floats
    clutter: list[Points]


def _arrange(rng: Rng, view: View, deck: RandomDeck, most: int) -> list[tuple[Points, float]]:
    """Centres and angles: in rows that may touch, or strewn about and sometimes overlapping."""
    root = np.sqrt(deck.aspect)
    if rng.random() < 0.5:
        gap = paint.pick(rng, [rng.uniform(0.75, 1.0), rng.uniform(1.0, 1.35)], [1, 3]) * root**0.8
        return [(spot, rng.uniform(0, 7)) for spot in scatter(rng, view, most, gap, 0.35)]
    angle = paint.pick(rng, [0, np.pi / 2, rng.uniform(0, 7)])
    pitch = np.array([1 / root, root]) + paint.pick(
        rng, [rng.uniform(-0.03, 0.06), rng.uniform(0.06, 0.35)], [1, 2]
    )
    untidy = rng.uniform(0, 0.05)
    grid = np.mgrid[-6:7, -6:7].reshape(2, -1).T + rng.uniform(-0.5, 0.5, 2)
    spots = (grid * pitch + rng.normal(0, untidy, grid.shape)) @ paint.turn(angle)
    spots = spots[np.abs(spots[:, 1]) < view.distance * 0.45]
    pixels, inset = view.to_pixels(spots), view.card_px * 0.3
    spots = spots[((pixels > inset) & (pixels < np.array([view.width, view.height]) - inset)).all(axis=1)]
    nearest = np.argsort(np.abs(spots - rng.normal(0, 1, 2)).max(axis=1))[:most]
    turns = 0 if deck.aspect > 1 or len(deck.edge) == 28 else 7
    return [
        (spot, angle + rng.normal(0, untidy * 2) + rng.uniform(0, turns))
        for spot in rng.permutation(spots[nearest])
    ]


def _room(rng: Rng, view: View, deck: RandomDeck) -> Image:
    image = view.backdrop(
        tables.random_table(rng, deck.paper), paint.log_uniform(rng, 5, 14), rng.uniform(0, 7)
    )
    if rng.random() < 0.25:  # a mat, a tray or the table's edge
        cover = np.zeros(image.shape[:2], np.uint8)
        wide, high = rng.uniform(0.3, 0.9, 2)
        box = paint.rounded_box(wide, high, rng.uniform(0.005, 0.1)) @ paint.turn(rng.uniform(0, 7))
        paint.fill(cover, (box + rng.uniform(0, 1, 2)) * max(view.width, view.card_px * 5), 255)
        paint.blend(image, view.backdrop(tables.random_table(rng, deck.paper), 9), cover)
    return image


def random_scene(
    rng: Rng, view: View, deck: RandomDeck, deal: Callable[[], Face], most: int, reduced: bool = False
) -> Scene:
    """At most `most` cards, each taken from `deal`, among hands and clutter and in poor light.

    A `reduced` scene is like a large picture made small: clean, but with only faint lines round the cards.
    """
    size = np.array([view.width, view.height])
    if reduced and rng.random() < 0.25:
        image = view.backdrop(tables.bare_table(rng, deck.paper), 9)
    else:
        image = _room(rng, view, deck)
    if reduced and rng.random() < 0.06:
        tables.draw_keyboard(image, rng, rng.uniform(0, 1, 2) * size, paint.log_uniform(rng, 8, 30))
    places = _arrange(rng, view, deck, most) if most else []
    taken = np.array([spot for spot, _ in places]).reshape(-1, 2)
    clutter = [view.to_pixels(spot) for spot in scatter(rng, view, int(rng.integers(0, 5)), 1.0, 0, taken)]
    for centre in clutter:
        tables.draw_clutter(image, rng, centre, view.card_px)

    cards = [Laid(deal(), spot, angle) for spot, angle in places]
    shadow, lift = rng.uniform(0.06, 0.5), rng.normal(0, 0.012, 2) * view.card_px
    if reduced:
        shadow, lift = paint.log_uniform(rng, 0.04, 0.45), lift * rng.random()
    for card in cards:
        if rng.random() < 0.04:  # the top of a pile
            for _ in range(3):
                draw_card(image, view, Laid(card.face, card.centre + rng.normal(0, 0.03, 2), card.angle), 0.5)
        draw_card(image, view, card, shadow, lift + rng.normal(0, 0.004, 2) * view.card_px)

    hidden, arm_mask = np.zeros((2, view.height, view.width), np.uint8)
    if cards and rng.random() < 0.2:
        before = image.copy()
        on_card = view.to_pixels(paint.pick(rng, cards).centre + rng.normal(0, 0.25, 2))
        paint.pick(rng, [tables.draw_gem, tables.draw_clutter])(
            image, rng, on_card, view.card_px * rng.uniform(0.25, 0.45)
        )
        hidden[(before != image).any(axis=2)] = 255
    fingertips = _reach_in(image, rng, view, arm_mask) if rng.random() < 0.4 else []

    image = paint.scale_by(image, optics.random_light(rng, view.height, view.width, view.card_px))
    glare: Floats = np.zeros(hidden.shape, np.float32)
    if rng.random() < 0.35:
        radius = view.card_px * paint.log_uniform(rng, 0.25, 2.5)
        peak = rng.uniform(0.25, 0.75) if radius > view.card_px * 1.3 else rng.uniform(0.4, 2)
        glare = optics.add_glare(image, rng, rng.uniform(0.1, 0.9, 2) * size, radius, peak)
    image = optics.photograph(image, rng, view.card_px / (70 if reduced else 55), reduced)
    return Scene(image, view, cards, hidden | arm_mask, arm_mask, fingertips, glare, clutter)


def _reach_in(image: Image, rng: Rng, view: View, mask: Mask) -> list[Points]:
    size = np.array([view.width, view.height])
    fingertips: list[Points] = []
    for _ in range(paint.pick(rng, [1, 2, 3], [6, 2, 1])):
        tip, pose = rng.uniform(0.08, 0.92, 2) * size, paint.pick(rng, arms.POSES, [3, 2, 1])
        shoulder = tip + paint.ring(1, rng.uniform(0, 7))[0] * size.max() * 1.5
        own = np.zeros_like(mask)
        arms.draw_arm(
            image, arms.random_arm(rng), shoulder, tip, view.card_px * rng.uniform(1.3, 2.8), pose, own
        )
        fingertips = [seen for seen in fingertips if not own[int(seen[1]), int(seen[0])]]
        fingertips += [tip] if pose == "point" else []
        mask |= own
    return fingertips
