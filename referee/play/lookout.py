"""Notices that the cards in view are those of a built-in deck."""

import math
from functools import cache

from calibration.decks.deck_file import read_deck
from calibration.decks.library import builtin_decks, builtin_file
from calibration.teaching.background import Background
from models.arrays import Image
from referee.sources.frame import Frame
from vision.cards.reading import read_table
from vision.cards.recogniser import Recogniser

_BETWEEN_LOOKS = 3.0  # seconds
_FEWEST = 3  # cards


class Lookout:
    def __init__(self) -> None:
        self.game: str | None = None  # whose built-in deck reads most of the cards
        self._looking: Background[str | None] | None = None
        self._looked_at = -math.inf

    def see(self, frame: Frame) -> None:
        if self._looking is None and abs(frame.t - self._looked_at) >= _BETWEEN_LOOKS:
            self._looking = Background(lambda progress: _game_of(frame.image))
        elif self._looking and self._looking.done:
            self.game, self._looking, self._looked_at = self._looking.result(), None, frame.t


def _game_of(image: Image) -> str | None:
    for game in builtin_decks().values():
        cards = read_table(image, _recogniser(game))
        if sum(seen.sure for seen in cards) >= max(_FEWEST, len(cards) / 2):
            return game
    return None


@cache
def _recogniser(game: str) -> Recogniser:
    return read_deck(builtin_file(game))[0].recogniser
