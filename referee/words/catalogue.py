"""English and Dutch. Both wordings stand side by side where they are used: `say("Round", "Ronde")`."""

import os

import pygame.system

from rules.hands_up.cards import Card

LANGUAGES = ("en", "nl")
_DUTCH_COLOURS = {
    "red": "rood",
    "orange": "oranje",
    "yellow": "geel",
    "green": "groen",
    "blue": "blauw",
    "purple": "paars",
    "pink": "roze",
    "brown": "bruin",
    "black": "zwart",
    "grey": "grijs",
    "white": "wit",
}
_KINDS = {  # one and many in English, then in Dutch
    "thief": ("thief", "thieves", "dief", "dieven"),
    "fingerprint": ("fingerprint", "fingerprints", "vingerafdruk", "vingerafdrukken"),
    "diamond": ("diamond", "diamonds", "diamant", "diamanten"),
    "camera": ("camera", "cameras", "camera", "camera's"),
    "lights-out": ("Lights Out", "Lights Out", "Licht uit", "Licht uit"),
    "back": ("card back", "card backs", "achterkant", "achterkanten"),
    "power-on": ("power on", "power on", "stroom aan", "stroom aan"),
    "power-off": ("power off", "power off", "stroom uit", "stroom uit"),
}
_language = "en"


def system_language() -> str:
    chosen = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    wanted = (
        chosen.split(":") if chosen else [place["language"] for place in pygame.system.get_pref_locales()]
    )
    return next((name[:2] for name in wanted if name[:2] in LANGUAGES), "en")


def set_language(chosen: str | None) -> None:
    """None follows the system."""
    global _language
    _language = chosen if chosen in LANGUAGES else system_language()


def language() -> str:
    return _language


def say(english: str, dutch: str) -> str:
    """Call it while drawing, not at import: the language can change."""
    return dutch if _language == "nl" else english


def colour_name(colour: str) -> str:
    """A deck's colours have any names; only the everyday ones are translated."""
    return say(colour, _DUTCH_COLOURS.get(colour, colour))


def english_colour(colour: str) -> str:
    return next((english for english, dutch in _DUTCH_COLOURS.items() if dutch == colour), colour)


def kind_name(kind: str, number: int = 1) -> str:
    return say(*_KINDS[kind][number != 1 :: 2])


def card_name(card: Card) -> str:
    """Such as "2 thieves, red"."""
    name = f"{card.count} {kind_name(card.kind, card.count)}" if card.count else kind_name(card.kind)
    return f"{name}, {colour_name(card.colour)}" if card.colour else name
