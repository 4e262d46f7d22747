"""The names of a deck's cards."""

from referee.words.catalogue import LANGUAGES, catalogue, later, say, say_counted
from rules.faces import Card, Value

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
_FILLS = (later("solid"), later("striped"), later("open"))


def colour_name(colour: str) -> str:
    return say(colour) if colour in _COLOURS else colour


def value_name(value: Value) -> str:
    """Of any attribute. One that is not listed here keeps the name that its game declared."""
    return say(str(value)) if value in _COLOURS + _FILLS else str(value)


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
        "squiggle": say_counted("squiggle", "squiggles", number),
        "oval": say_counted("oval", "ovals", number),
    }.get(kind, kind)


def card_name(card: Card) -> str:
    """Such as "2 thieves, red"."""
    name = f"{card.count} {kind_name(card.kind, card.count)}" if card.count else kind_name(card.kind)
    return ", ".join([name, *(value_name(value) for own, value in card.values.items() if own != "count")])


def card_letter(position: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (card_letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)
