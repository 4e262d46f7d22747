"""The names of a deck's cards."""

from referee.words.catalogue import LANGUAGES, catalogue, later, say, say_counted
from rules.faces import Card

# A deck's colours have any names; only these everyday ones are translated.
_COLOURS = (
    later("red"),
    later("orange"),
    later("yellow"),
    later("green"),
    later("blue"),
    later("purple"),
    later("pink"),
    later("brown"),
    later("black"),
    later("grey"),
    later("white"),
)


def colour_name(colour: str) -> str:
    return say(colour) if colour in _COLOURS else colour


def english_colour(typed: str) -> str:
    """Decks store everyday colours in English, so that they follow the language."""
    names = {catalogue(code).gettext(colour): colour for code in LANGUAGES for colour in _COLOURS}
    return names.get(typed, typed)


def kind_name(kind: str, number: int = 1) -> str:
    return {
        "thief": say_counted("thief", "thieves", number),
        "fingerprint": say_counted("fingerprint", "fingerprints", number),
        "diamond": say_counted("diamond", "diamonds", number),
        "camera": say_counted("camera", "cameras", number),
        "lights-out": say("Lights Out"),
        "back": say_counted("card back", "card backs", number),
        "power-on": say("power on"),
        "power-off": say("power off"),
    }[kind]


def card_name(card: Card) -> str:
    """Such as "2 thieves, red"."""
    name = f"{card.count} {kind_name(card.kind, card.count)}" if card.count else kind_name(card.kind)
    return f"{name}, {colour_name(card.colour)}" if card.colour else name


def card_letter(position: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (card_letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)
