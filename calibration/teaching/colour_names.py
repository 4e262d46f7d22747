"""Everyday names for a deck's colours."""

import colorsys
from collections.abc import Sequence
from itertools import permutations

from models.arrays import Floats
from rules.errors import InputError
from rules.hands_up.cards import Card

# Each name's hue in degrees, and a handicap for the names that people reach for last.
_HUES = {
    "red": (356, 0),
    "orange": (28, 4),
    "yellow": (55, 0),
    "green": (125, 0),
    "blue": (212, 0),
    "purple": (280, 0),
    "pink": (325, 22),
}
NAMES = (*_HUES, "grey")


def propose_names(tones: Sequence[Floats]) -> tuple[str, ...]:
    """A different English name for each tone (blue, green and red, 0-1)."""
    costs = [{name: _distance(tone, name) ** 2 for name in NAMES} for tone in tones]
    choices = permutations(NAMES, len(tones))
    return min(choices, key=lambda names: sum(cost[name] for cost, name in zip(costs, names, strict=True)))


def check_names(names: Sequence[str]) -> tuple[str, ...]:
    """The three names as a deck spells them. Raises InputError if they cannot be used."""
    tidy = tuple(str(Card("camera", name).colour) for name in names)
    if len(tidy) != 3 or len(set(tidy)) != 3:
        raise InputError("give three different colour names")
    return tidy


def _distance(tone: Floats, name: str) -> float:
    hue, saturation, _ = colorsys.rgb_to_hsv(*tone.clip(0, 1)[::-1].tolist())
    if name not in _HUES:
        return float(saturation * 400)
    centre, handicap = _HUES[name]
    return float(abs((hue * 360 - centre + 180) % 360 - 180) + handicap + max(0, 0.2 - saturation) * 300)
