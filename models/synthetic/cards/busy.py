"""Scenes of cards on carpets, on print and on each other, for training the finder."""

from collections.abc import Callable

import numpy as np

from models.arrays import Image, Mask, Points
from models.synthetic import optics, paint, prints, tables
from models.synthetic.cards.decks import Face
from models.synthetic.cards.scenes import Scene, Setting, arrange, finished, lay_cards, strew_clutter
from models.synthetic.cards.stage import Laid, View, draw_card, scatter
from models.synthetic.cutouts import Photographs
from models.synthetic.paint import Rng

_SHEET_EDGE = paint.rounded_box(1, 1, 0.01)


def busy_scene(rng: Rng, setting: Setting, deal: Callable[[], Face], most: int, thick: bool) -> Scene:
    """Like `random_scene`. Cards that are `thick` are tiles or blocks, which never lie on each other."""
    view = setting.view
    image = _room(rng, setting)
    if thick:
        places = _apart(arrange(rng, view, setting.deck, most), setting.deck.aspect)
    else:
        places = paint.pick(rng, [_heaps, _rows, _strewn], [6, 1.5, 2.5])(rng, setting, most)
    clutter = strew_clutter(image, rng, view, np.array([spot for spot, _ in places]).reshape(-1, 2))
    if rng.random() < 0.12:
        prints.draw_chips(image, rng, rng.uniform(0, view.width, 2), view.card_px)
    cards = [Laid(deal(), spot, angle) for spot, angle in places]
    if thick:
        _draw_sides(image, rng, view, cards)
    lay_cards(image, rng, setting, cards)
    hidden = np.zeros(image.shape[:2], np.uint8)
    if cards and rng.random() < 0.15:
        hidden = _lay_sheet(image, rng, setting, paint.pick(rng, cards).centre + rng.normal(0, 0.15, 2))
    return finished(image, rng, setting, cards, hidden, clutter, paint.pick(rng, [0, 1], [5, 1]))


def close_scene(rng: Rng, setting: Setting, deal: Callable[[], Face], most: int) -> Scene:
    """A few cards as a phone sees them: near, sharp and bright, with only a faint line between two."""
    view, photographs = setting.view, setting.photographs
    top = paint.pick(rng, [prints.carpet, prints.busy_top, _any_table], [2, 1, 4])(rng, photographs)
    image = view.backdrop(top, paint.log_uniform(rng, 2, 8), rng.uniform(0, 7))
    places = paint.pick(rng, [_heaps, _rows, _strewn], [5, 0.4, 4])(rng, setting, most)
    clutter = strew_clutter(image, rng, view, np.array([spot for spot, _ in places]).reshape(-1, 2))
    cards = [Laid(deal(), spot, angle) for spot, angle in places]
    shadow = paint.log_uniform(rng, 0.04, 0.3)
    for card in cards:
        draw_card(image, view, card, shadow * rng.uniform(0.6, 1.4), rng.normal(0, 0.6, 2))
    hidden, nothing = np.zeros((2, *image.shape[:2]), np.uint8)
    if cards and rng.random() < 0.15:
        hidden = _lay_sheet(image, rng, setting, paint.pick(rng, cards).centre + rng.normal(0, 0.15, 2))
    light = optics.random_light(rng, view.height, view.width, view.card_px, 0.6)
    image = paint.scale_by(image, light * np.float32(rng.uniform(0.8, 1.25) / light.max()))
    image = optics.photograph(image, rng, 0.6, reduced=True)
    return Scene(image, view, cards, hidden, nothing, [], nothing, nothing.astype(np.float32), clutter)


def _any_table(rng: Rng, photographs: Photographs) -> Image:
    return tables.random_table(rng, (235.0, 238.0, 240.0), photographs)


def _room(rng: Rng, setting: Setting) -> Image:
    view, photographs = setting.view, setting.photographs
    plain = rng.random() < 0.3
    top = (
        tables.random_table(rng, setting.deck.paper, photographs)
        if plain
        else prints.busy_top(rng, photographs)
    )
    image = view.backdrop(top, paint.log_uniform(rng, 2.5, 11), rng.uniform(0, 7))
    for spot in scatter(rng, view, paint.pick(rng, [0, 1, 2, 4], [6, 2, 1, 1]), 0, 0):
        _lay_sheet(image, rng, setting, spot)
    return image


def _lay_sheet(image: Image, rng: Rng, setting: Setting, edge_at: Points) -> Mask:
    """Lay down a book, a page or a board, with one edge through a spot. Returns what it hides."""
    view, size, angle = setting.view, rng.uniform(2.2, 4.5), rng.uniform(0, 7)
    centre = edge_at + np.array([0.5, rng.uniform(-0.4, 0.4)]) @ paint.turn(angle) * size
    # To a camera that is `size` times nearer, it is as large as a card.
    near = View(view.width, view.height, view.card_px * size, view.slant, view.roll, view.distance / size)
    sheet = Laid(Face(prints.sheet(rng, setting.photographs), _SHEET_EDGE), centre / size, angle)
    hidden = np.zeros(image.shape[:2], np.uint8)
    if abs(centre[1]) + size * 0.75 < view.distance * 0.8:  # or it would reach behind the camera
        draw_card(image, near, sheet, rng.uniform(0.1, 0.7), rng.normal(0, 0.03, 2) * view.card_px)
        paint.fill(hidden, sheet.outline(near), 255)
    return hidden


def _heaps(rng: Rng, setting: Setting, most: int) -> list[tuple[Points, float]]:
    """Fans, staggered runs and loose heaps, in which each card covers part of the one before."""
    sides = np.array([setting.deck.aspect**-0.5, setting.deck.aspect**0.5])
    places = []
    for spot in scatter(rng, setting.view, -(-most // 3), 2.1, 0.7):
        angle, untidy = rng.uniform(0, 7), paint.pick(rng, [0.03, 0.2, 1.0], [3, 4, 3])
        way = paint.pick(rng, [0, np.pi / 2, rng.uniform(0, 7)], [5, 1, 3])
        for _ in range(paint.pick(rng, [1, 2, 3, 4], [1.5, 4, 4, 1.5])):
            places.append((spot, angle))
            step = paint.ring(1, way + rng.normal(0, 0.12 + untidy / 2))[0] * rng.uniform(0.33, 0.95) * sides
            spot, angle = spot + step @ paint.turn(angle), angle + rng.normal(0, untidy)
    return [place for place in places if abs(place[0][1]) < setting.view.distance * 0.5]


def _rows(rng: Rng, setting: Setting, most: int) -> list[tuple[Points, float]]:
    """Cards pushed together, edge to edge."""
    pitch = np.array([setting.deck.aspect**-0.5, setting.deck.aspect**0.5]) * rng.uniform(0.93, 1.03, 2)
    grid, angle = np.mgrid[-2:3, -2:3].reshape(2, -1).T, rng.uniform(0, 7)
    spots = (grid * pitch + rng.normal(0, 0.02, grid.shape)) @ paint.turn(angle)
    nearest = np.argsort(np.abs(grid - rng.normal(0, 0.6, 2)).max(axis=1))[: min(most, 14)]
    return [(spot, angle + rng.normal(0, 0.03)) for spot in rng.permutation(spots[nearest])]


def _strewn(rng: Rng, setting: Setting, most: int) -> list[tuple[Points, float]]:
    return arrange(rng, setting.view, setting.deck, most) if most else []


def _apart(places: list[tuple[Points, float]], aspect: float) -> list[tuple[Points, float]]:
    kept: list[tuple[Points, float]] = []
    for spot, angle in places:
        if all(np.hypot(*(spot - other)) > 0.96 * aspect**-0.5 for other, _ in kept):
            kept.append((spot, angle))
    return kept


def _draw_sides(image: Image, rng: Rng, view: View, cards: list[Laid]) -> None:
    wood = paint.hsv(rng.uniform(20, 45), rng.uniform(0, 0.55), rng.uniform(0.45, 0.9))
    lean = paint.ring(1, rng.uniform(0, 7))[0] * view.card_px * rng.uniform(0.08, 0.45)
    for card in cards:
        colour = paint.shade(wood, rng.uniform(0.8, 1.1))
        for depth in np.linspace(1, 0.1, 6):
            paint.fill(image, card.outline(view) + lean * depth, paint.shade(colour, 1 - depth * 0.25))
