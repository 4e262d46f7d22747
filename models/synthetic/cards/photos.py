"""Everyday pictures of a table, with their truth: for the demo, the tests and the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from models.arrays import Image, Points
from models.synthetic import optics, paint, tables
from models.synthetic.cards.decks import Face
from models.synthetic.cards.stage import Laid, View, draw_card, scatter
from models.synthetic.paint import Rng
from rules.hands_up.cards import THEFT_KINDS, Card


class DeckArt(Protocol):
    @property
    def colours(self) -> tuple[str, ...]: ...

    def face(self, card: Card) -> Face: ...


@dataclass(frozen=True)
class Photo:
    image: Image
    cards: list[tuple[Card, Points]]  # each with its centre in pixels


def spacing(art: DeckArt) -> float:
    """How far apart, in card sizes, two cards must lie not to overlap at any angle."""
    face = art.face(Card("lights-out"))
    aspect = face.picture.shape[0] / face.picture.shape[1]
    return float(np.hypot(*(face.edge * [aspect**-0.5, aspect**0.5]).T).max())


def photograph(
    rng: Rng, view: View, art: DeckArt, laid: Sequence[tuple[Card, Points, float]], light: float = 0.6
) -> Photo:
    """Cards at table positions and angles, on a random table. `light` is how uneven and coloured it is."""
    image = view.backdrop(tables.random_table(rng), rng.uniform(7, 14), rng.uniform(0, 7))
    shadow = rng.uniform(0.2, 0.45)
    for card, centre, angle in laid:
        draw_card(image, view, Laid(art.face(card), centre, angle), shadow)
    image = paint.scale_by(image, optics.random_light(rng, view.height, view.width, view.card_px * 2, light))
    return Photo(
        optics.photograph(image, rng, blur=1.2), [(card, view.to_pixels(centre)) for card, centre, _ in laid]
    )


def strewn(rng: Rng, view: View, art: DeckArt, cards: Sequence[Card], light: float = 0.6) -> Photo:
    """As many of `cards` as fit, at any angle."""
    spots = scatter(rng, view, len(cards), spacing(art) * 0.95, 1.0)
    laid = [(card, spot, rng.uniform(0, 7)) for card, spot in zip(cards, spots, strict=False)]
    return photograph(rng, view, art, laid, light)


def teaching_layouts(colours: tuple[str, ...]) -> list[list[list[Card]]]:
    """The rows of the four teaching shots."""
    shots = [
        [[Card(kind, colour, count) for count in (1, 2, 3)] for colour in colours] for kind in THEFT_KINDS
    ]
    specials = [
        [Card("camera", colour) for colour in colours],
        [Card("lights-out"), Card("back"), Card("power-on")],
    ]
    return [*shots, specials]


def in_rows(rng: Rng, art: DeckArt, rows: Sequence[Sequence[Card | None]], light: float = 0.3) -> Photo:
    """A teaching shot, laid a little untidily. None leaves a gap."""
    pitch = spacing(art) * 1.02 + 0.08
    view = View(1280, 720, 600 / (3 * pitch), rng.uniform(0, 20), rng.normal(0, 0.03))
    laid = [
        (
            card,
            np.array([x - 1, y - (len(rows) - 1) / 2]) * pitch + rng.normal(0, 0.03, 2),
            rng.normal(0, 0.1),
        )
        for y, row in enumerate(rows)
        for x, card in enumerate(row)
        if card
    ]
    return photograph(rng, view, art, laid, light)
