"""The labels of Hands Up!: a card's count and the sign of its kind, on its colour."""

from referee.games.cards.window.marks import Marker
from referee.window.toolkit import theme
from referee.window.toolkit.labels import Part
from referee.window.toolkit.swatches import swatch
from referee.words.cards import colour_name, kind_name
from rules.hands_up.cards import Card
from vision.cards.reading import SeenCard


class HandsUpMarker(Marker):
    in_words = False  # the colour is also named where it can be pictured

    def _names(self, card: Card) -> list[tuple[Part, ...]]:
        short = _count_and_kind(card)
        words = colour_name(card.colour)[:12] if card.colour else kind_name(card.kind)
        unpictured = card.colour and swatch(card.colour) == theme.NIGHT
        return [short, (*short, Part(words))] if self.in_words or unpictured else [short]

    def _doubts(self, seen: SeenCard) -> list[tuple[Part, ...]]:
        known = _count_and_kind(seen.guess) if seen.guess and seen.colour_in_doubt else ()
        return [known + doubt for doubt in super()._doubts(seen)]


def _count_and_kind(card: Card) -> tuple[Part, ...]:
    count = (Part(str(card.count)),) if card.count else ()
    return (*count, Part(card.kind, symbol=True)) if card.playing else ()
