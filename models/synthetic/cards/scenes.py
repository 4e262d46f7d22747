"""Hard random scenes with their truth, for training."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Image, Mask, Points
from models.synthetic import optics, paint, tables
from models.synthetic.cards import lookalikes, reaching
from models.synthetic.cards.decks import Face, RandomDeck
from models.synthetic.cards.stage import Laid, View, draw_card, scatter
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng


@dataclass(frozen=True)
class Scene:
    image: Image
    view: View
    cards: list[Laid]  # bottom first
    hidden: Mask  # arms and things that lie on top of the cards
    arms: Mask
    tips: list[tuple[Points, str]]  # each hand's foremost point, and its pose
    held: Mask  # cards in a hand
    glare: Floats
    clutter: list[Points]


@dataclass(frozen=True)
class Setting:
    """What a scene is made from."""

    view: View
    deck: RandomDeck
    photographs: Photographs
    # Like a large picture made small: clean, but with only faint lines round the cards.
    reduced: bool = False


def arrange(rng: Rng, view: View, deck: RandomDeck, most: int) -> list[tuple[Points, float]]:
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


def _room(rng: Rng, setting: Setting) -> Image:
    view, paper = setting.view, setting.deck.paper
    if setting.reduced and rng.random() < 0.22:
        return view.backdrop(tables.bare_table(rng, paper), 9)
    top = tables.random_table(rng, paper, setting.photographs)
    image = view.backdrop(top, paint.log_uniform(rng, 3.5, 14), rng.uniform(0, 7))
    if rng.random() < 0.25:  # a mat, a tray or the table's edge
        cover = np.zeros(image.shape[:2], np.uint8)
        wide, high = rng.uniform(0.3, 0.9, 2)
        box = paint.rounded_box(wide, high, rng.uniform(0.005, 0.1)) @ paint.turn(rng.uniform(0, 7))
        paint.fill(cover, (box + rng.uniform(0, 1, 2)) * max(view.width, view.card_px * 5), 255)
        paint.blend(image, view.backdrop(tables.random_table(rng, paper, setting.photographs), 9), cover)
    if rng.random() < 0.08:
        lookalikes.print_zones(image, rng, view, setting.deck.aspect)
    if rng.random() < 0.05:
        at = rng.uniform(0, 1, 2) * [view.width, view.height]
        tables.draw_keyboard(image, rng, at, paint.log_uniform(rng, 8, 30))
    return image


def strew_clutter(image: Image, rng: Rng, view: View, taken: Points) -> list[Points]:
    clutter = [view.to_pixels(spot) for spot in scatter(rng, view, int(rng.integers(0, 5)), 1.0, 0, taken)]
    painters = [tables.draw_clutter, lookalikes.draw_dice, lookalikes.draw_box, lookalikes.draw_motif]
    for centre in clutter:
        paint.pick(rng, painters, [7, 1, 1.5, 1])(image, rng, centre, view.card_px)
    return clutter


def lay_cards(image: Image, rng: Rng, setting: Setting, cards: list[Laid]) -> None:
    view = setting.view
    shadow, lift = rng.uniform(0.06, 0.5), rng.normal(0, 0.012, 2) * view.card_px
    if setting.reduced:
        shadow, lift = paint.log_uniform(rng, 0.04, 0.45), lift * rng.random()
    for card in cards:
        if rng.random() < 0.04:  # the top of a pile
            for _ in range(3):
                draw_card(image, view, Laid(card.face, card.centre + rng.normal(0, 0.03, 2), card.angle), 0.5)
        draw_card(image, view, card, shadow, lift + rng.normal(0, 0.004, 2) * view.card_px)


def _drop_on_card(image: Image, rng: Rng, view: View, card: Laid) -> Mask:
    """Lay something small on a card, and return where it hides the picture."""
    before = image.copy()
    at = view.to_pixels(card.centre + rng.normal(0, 0.25, 2))
    draw = paint.pick(rng, [tables.draw_gem, tables.draw_clutter])
    draw(image, rng, at, view.card_px * rng.uniform(0.25, 0.45))
    return np.asarray((before != image).any(axis=2) * np.uint8(255))


def _light(image: Image, rng: Rng, view: View) -> tuple[Image, Floats]:
    """The lit picture, and how far glare washed out each pixel."""
    image = paint.scale_by(image, optics.random_light(rng, view.height, view.width, view.card_px))
    if rng.random() >= 0.3:
        return image, np.zeros(image.shape[:2], np.float32)
    radius = view.card_px * paint.log_uniform(rng, 0.25, 2.5)
    peak = rng.uniform(0.25, 0.75) if radius > view.card_px * 1.3 else rng.uniform(0.4, 2)
    at = rng.uniform(0.1, 0.9, 2) * [view.width, view.height]
    return image, optics.add_glare(image, rng, at, radius, peak)


def random_scene(rng: Rng, setting: Setting, deal: Callable[[], Face], most: int) -> Scene:
    """At most `most` cards, each taken from `deal`, among hands and clutter and in poor light."""
    view, photographs = setting.view, setting.photographs
    image = _room(rng, setting)
    places = arrange(rng, view, setting.deck, most) if most else []
    clutter = strew_clutter(image, rng, view, np.array([spot for spot, _ in places]).reshape(-1, 2))
    cards = [Laid(deal(), spot, angle) for spot, angle in places]
    lay_cards(image, rng, setting, cards)
    hidden = np.zeros(image.shape[:2], np.uint8)
    if cards and rng.random() < 0.2:
        hidden = _drop_on_card(image, rng, view, paint.pick(rng, cards))
    if photographs.hands and rng.random() < 0.15:
        reaching.stray_shadow(image, rng, view, photographs)
    hands = paint.pick(rng, [0, 1, 2, 3], [8, 8, 3, 1])
    return finished(image, rng, setting, cards, hidden, clutter, hands)


def finished(
    image: Image,
    rng: Rng,
    setting: Setting,
    cards: list[Laid],
    hidden: Mask,
    clutter: list[Points],
    hands: int,
) -> Scene:
    """A laid table, with hands reaching in, as a camera sees it."""
    view = setting.view
    reached = reaching.reach_in(image, rng, view, cards, setting.photographs, hands)
    image, glare = _light(image, rng, view)
    blur = min(view.card_px, 110) / (70 if setting.reduced else 55)
    image = optics.photograph(image, rng, blur, setting.reduced)
    hidden = np.maximum.reduce([hidden, reached.arms, reached.held])
    return Scene(image, view, cards, hidden, reached.arms, reached.tips, reached.held, glare, clutter)
