"""What a deck's colour names look like."""

import pygame.colordict

from referee.window.toolkit import theme
from referee.window.toolkit.theme import Colour
from referee.words.cards import english_colour

_SWATCHES: dict[str, Colour] = {
    "red": (214, 48, 49),
    "orange": (245, 135, 30),
    "yellow": (255, 216, 60),
    "green": (24, 138, 72),
    "blue": (28, 112, 216),
    "purple": (134, 70, 190),
    "pink": (240, 110, 175),
    "grey": (135, 135, 140),
}


def swatch(colour: str | None) -> Colour:
    """A name that we cannot picture stays dark."""
    name = english_colour(colour or "")
    return _SWATCHES.get(name) or pygame.colordict.THECOLORS.get(name.replace(" ", ""), theme.NIGHT)[:3]
