"""Twelve known cards of SET, as observations and as a picture."""

from functools import cache

import numpy as np

from calibration.decks.deck_file import read_deck
from calibration.decks.library import builtin_file
from models.synthetic import paint, tables
from models.synthetic.cards.stage import Laid, View, draw_card
from models.synthetic.set_cards import STRIPED
from referee.games.set.game import GAME
from referee.play.plan import Plan
from rules.set.cards import FACES
from tests.referee.games.cards.script import Script

SET = ["oval:red:1:striped", "oval:green:2:striped", "oval:purple:3:striped"]
NEAR_MISS = [*SET[:2], "oval:purple:3:open"]
# With two values of each attribute, there is no set.
NO_SET = [
    f"{kind}:{colour}:{count}:{shading}"
    for kind in ("squiggle", "diamond")
    for colour in ("red", "green")
    for count in (1, 2)
    for shading in ("solid", "open")
]
TWELVE = [*SET, NEAR_MISS[2], *NO_SET[:8]]
_VIEW = View(1280, 720, 130, slant=5, distance=16)


@cache
def deck():
    return read_deck(builtin_file("set"))[0]


class SetScript(Script):
    game = "set"

    def __init__(self, cards=TWELVE, **options):
        super().__init__(cards, **{"diamond": False} | options)

    def start(self, players, power=None, **options):
        return GAME.session(Plan("set", tuple(players), **options), deck())


def spot(name):
    row, column = divmod(TWELVE.index(name), 4)
    return np.array([(column - 1.5) * 1.45, row - 1.0])


def pixels(name):
    return _VIEW.to_pixels(spot(name))


@cache
def picture():
    image = _VIEW.backdrop(tables.wood(np.random.default_rng(1), paint.hsv(28, 0.55, 0.6)), 12)
    for name in TWELVE:
        draw_card(image, _VIEW, Laid(STRIPED.face(FACES.parse(name)), spot(name), 0))
    return image
