"""Everyday names for a deck's colours."""

from collections.abc import Sequence
from itertools import permutations

import cv2
import numpy as np

from calibration.teaching.finding import Found
from models.arrays import Floats
from models.networks import CROP
from rules.errors import InputError
from rules.faces import Attribute, Shown
from vision.cards.edges import inside

# Each name's hue, and how far to either side it reaches, in degrees.
_HUES = {
    "red": (358, 16),
    "orange": (26, 9),
    "yellow": (52, 12),
    "green": (120, 48),
    "blue": (212, 34),
    "purple": (282, 26),
    "pink": (327, 8),
}
NAMES = (*_HUES, "grey")
_STEP = 5  # degrees of hue
_PAPER = 0.25  # the most saturation that white paper has under a lamp
_FAINT = 0.005  # of the boldest colour's amount; a colour with less is grey or black


def propose_names(colours: Sequence[Sequence[Found]], among: Sequence[str] = NAMES) -> tuple[str, ...]:
    """A different English name for each colour's cards, from the hue that they have and the others lack."""
    nothing = np.zeros(360 // _STEP)
    amounts = np.array([np.median([_hues(card) for card in cards] or [nothing], axis=0) for cards in colours])
    shown = [row for row, cards in zip(amounts, colours, strict=True) if cards]
    own = np.maximum(amounts - np.min(shown, axis=0), 0) if len(shown) > 1 else amounts
    costs = [{name: _distance(row, name, float(own.max())) ** 2 for name in among} for row in own]
    choices = permutations(among, len(colours))
    return min(choices, key=lambda names: sum(cost[name] for cost, name in zip(costs, names, strict=True)))


def check_names(names: Sequence[str]) -> tuple[str, ...]:
    """The three names as a deck spells them. Raises InputError if they cannot be used."""
    tidy = tuple(str(Attribute("colour", Shown.INK).checked(name, "coloured")) for name in names)
    if len(tidy) != 3 or len(set(tidy)) != 3:
        raise InputError("give three different colour names")
    return tidy


def _hues(card: Found) -> Floats:
    """How much of each hue a card shows, without the lamp's tint if it has white paper."""
    pixels = card.drawing.taught.crop[inside(CROP, card.shape.square) > 0].astype(np.float32) + 1
    pale = pixels[np.ptp(pixels, axis=1) < _PAPER * pixels.max(axis=1)]
    light = pale[pale.max(axis=1) > 0.7 * pixels.max()]
    white = np.median(light, axis=0) if len(light) > len(pixels) / 10 else pixels.max()
    pixels = pixels / white
    hues = cv2.cvtColor(pixels[None].astype(np.float32), cv2.COLOR_BGR2HSV)[0, :, 0]
    amounts = np.bincount(
        (hues // _STEP).astype(int) % (360 // _STEP), np.ptp(pixels, axis=1) ** 2, 360 // _STEP
    )
    return np.asarray(sum(np.roll(amounts, by) * weight for by, weight in enumerate((1, 2, 3, 2, 1), -2)))


def _distance(amounts: Floats, name: str, boldest: float) -> float:
    grey = amounts.max() <= _FAINT * boldest
    if name not in _HUES:
        return 0 if grey else 200
    centre, reach = _HUES[name]
    off = abs(((int(amounts.argmax()) + 0.5) * _STEP - centre + 180) % 360 - 180)
    return max(off - reach, 0) + off / 10 + (60 if grey else 0)
