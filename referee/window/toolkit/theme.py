"""The colours, as RGB or RGBA. A colour that means something always comes with a symbol or a word."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int] | tuple[int, int, int, int]

NIGHT = (17, 20, 43)  # the background, and text on bright colours
PANEL = (33, 38, 74)
RAISED = (56, 63, 112)
TEXT = (250, 248, 242)
MUTED = (168, 176, 214)
GOLD = (255, 203, 61)  # the thing to do next
GOOD = (66, 220, 150)
BAD = (255, 107, 112)
UNSURE = (255, 171, 64)
SKY = (96, 200, 255)
HINT = (226, 40, 214)  # no seat and no verdict has a colour like it
SEATS = (SKY, (255, 143, 200), (170, 230, 90), (255, 180, 110), (190, 160, 255), (90, 228, 218))
EMBLEM = ((-0.55, -0.75), (0.55, -0.75), (1, -0.2), (0, 0.9), (-1, -0.2))  # the corners of a diamond


def faded(colour: Colour, alpha: int) -> Colour:
    return (colour[0], colour[1], colour[2], alpha)


def lighter(colour: Colour) -> Colour:
    red, green, blue = (part + (255 - part) // 6 for part in colour[:3])
    return red, green, blue


def ink_on(colour: Colour) -> Colour:
    """The text colour that reads best on this one."""
    return NIGHT if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 125 else TEXT
