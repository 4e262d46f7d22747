"""One physical card, followed from frame to frame."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from models.arrays import Floats, Image
from models.networks import Features
from rules.hands_up.cards import Card
from vision.cards.reading import Doubt, SeenCard, name_card
from vision.cards.recogniser import Recogniser
from vision.flatten import CloseUp, Shape, flatten

_PATCH = 20
_SYMBOLS = np.diag([0.78, 0.78, 1])
_KEPT_READINGS = 4
_BEYOND_DOUBT = 0.998
_ALIEN = 0.45  # likeness


class Sight(Enum):
    VISIBLE = auto()
    HIDDEN = auto()  # under a hand or the diamond
    GONE = auto()


def patch_of(frame: Image, shape: Shape) -> Floats:
    """A thumbnail that tells cheaply whether a card still lies as it did."""
    return flatten(frame, shape.adjusted(_SYMBOLS), _PATCH).reshape(-1, 3).astype(np.float32)


def spoilt(seen: SeenCard) -> bool:
    return seen.doubt in (Doubt.COVERED, Doubt.GLARE)


@dataclass(eq=False)
class Track:
    seen: SeenCard  # the latest clear sight, named from the last few together
    patch: Floats
    close_up: CloseUp
    born: float
    sight: Sight = Sight.VISIBLE
    since: float = 0.0  # when `sight` last changed
    correction: Card | None = None
    readings: list[Floats] = field(default_factory=list)
    calm_readings: int = 0  # made with no arm about, since it last changed
    disputed: bool = False  # the last reading was of some other card

    @property
    def shape(self) -> Shape:
        return self.seen.shape

    @property
    def card(self) -> Card | None:
        """The card, if it may decide a verdict."""
        return self.correction or self.seen.card

    @property
    def alien(self) -> bool:
        """Like nothing that was taught: the diamond, a coaster, a card of another game."""
        return self.correction is None and self.seen.likeness < _ALIEN

    @property
    def beyond_doubt(self) -> bool:
        """Sure enough to fine someone for."""
        return self.reading.confidence > _BEYOND_DOUBT

    @property
    def reading(self) -> SeenCard:
        """What is seen, or else what the players said it is."""
        return (
            replace(self.seen, guess=self.correction, confidence=1.0, doubt=None)
            if self.correction
            else self.seen
        )

    def set_sight(self, sight: Sight, t: float) -> None:
        if sight is not self.sight:
            self.sight, self.since = sight, t

    def resemblance(self, patch: Floats) -> float:
        """From -1 to 1: how well a fresh patch shows the same drawing in the same place, in any light."""
        old, new = ((part - part.mean(axis=0)).ravel() for part in (self.patch, patch))
        return float(old @ new / (np.linalg.norm(old) * np.linalg.norm(new) + 1e-6))

    def lies_still(self, patch: Floats) -> bool:
        """Whether it shows that drawing in the same colours too."""
        tint = np.ptp(np.log((self.patch.mean(axis=0) + 10) / (patch.mean(axis=0) + 10)))
        return bool(self.resemblance(patch) > 0.93 and tint < 0.15)

    def still_there(self, frame: Image) -> bool:
        return self.resemblance(patch_of(frame, self.shape)) > 0.8

    def contradicted_by(self, seen: SeenCard) -> bool:
        if self.seen.sure and seen.sure:
            return seen.card != self.seen.card
        old, new = (Features(s.features[None]).face[0] for s in (self.seen, seen))
        return not spoilt(seen) and not spoilt(self.seen) and bool(old @ new < 0.4)

    def add(self, seen: SeenCard, frame: Image, recogniser: Recogniser) -> None:
        """Firm up the reading with another sight. A spoilt sight never outvotes a clear one."""
        if spoilt(self.seen) or (seen.sure and self.seen.guess is None):
            self.readings = []
        self.readings = [*self.readings, seen.features][-_KEPT_READINGS:]
        self.seen, self.patch, self.close_up = (
            seen,
            patch_of(frame, seen.shape),
            CloseUp.of(frame, seen.shape),
        )
        self.rename(recogniser)

    def rename(self, recogniser: Recogniser) -> None:
        features = np.mean(self.readings, axis=0)
        match = recogniser.match(Features(features[None]))[0]
        self.seen = name_card(self.shape, self.seen.crop, features, match)
