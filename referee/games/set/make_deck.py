"""Teaches the built-in deck from our own drawings: `python -m referee.games.set.make_deck`."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.decks.deck import Deck, learn
from calibration.decks.deck_file import write_deck
from calibration.decks.examples import Example
from calibration.decks.library import builtin_file
from models.arrays import Image
from models.synthetic import paint
from models.synthetic.cards.stage import Laid, View, draw_card, project
from models.synthetic.set_cards import PRINTINGS, Printing
from rules.faces import Card
from rules.set.cards import FACES
from vision.flatten import CORNERS, CloseUp, Shape

_VIEW = View(440, 300, 200)
_TABLE = (60, 66, 72)
# How much of an ink's blue shows. A warm lamp has little, and purple then looks maroon.
_LAMPS = (1.1, 0.85, 0.6)
_LENS, _HUES = 1.0, 3.0  # pixels of blur


def _through_a_camera(image: Image) -> Image:
    """A camera keeps less detail of colour than of lightness, so thin lines come out greyer than the ink."""
    planes = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    blurred = [
        cv2.GaussianBlur(p, (0, 0), blur) for p, blur in zip(planes, (_LENS, _HUES, _HUES), strict=True)
    ]
    return cv2.cvtColor(cv2.merge(blurred), cv2.COLOR_YCrCb2BGR)


def _example(printing: Printing, card: Card) -> Example:
    lamp = _LAMPS[
        (FACES.values_of("shading").index(card.values["shading"]) + (card.count or 0)) % len(_LAMPS)
    ]
    inks = {name: (ink[0] * lamp, ink[1], ink[2]) for name, ink in printing.inks.items()}
    printing = replace(printing, inks=inks)
    image, laid = paint.flat(_VIEW.height, _VIEW.width, _TABLE), Laid(printing.face(card), np.zeros(2), 0)
    draw_card(image, _VIEW, laid)
    corners = project(CORNERS, _VIEW.matrix @ laid.matrix).astype(np.float32)
    shape = Shape(cv2.getPerspectiveTransform(CORNERS, corners), square=True)
    return Example.of(card, CloseUp.of(_through_a_camera(image), shape))


def teach_builtin() -> Deck:
    return learn([_example(printing, card) for printing in PRINTINGS for card in FACES.every_card()])


if __name__ == "__main__":
    write_deck(builtin_file(FACES.game), teach_builtin())
