"""What one look at the table gave."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats, Mask
from vision.cards.reading import SeenCard
from vision.flatten import Shape
from vision.footprint import Footprint
from vision.steady.picture import Steadied
from vision.steady.reference import LOG, Reference
from vision.tracking.tracks import ON_IT, SURROUNDINGS, Track, footprint

TOUCHED, STIRRED = 0.03, 0.04  # shares of a card under an arm, and in motion
_WITH_ITS_SHADOW = 1.3  # card sizes
_ALIKE = 0.75  # of a place's pixels must have a colour that the table around it has too
_SAME_COLOUR = 0.17  # in logarithms


@dataclass(frozen=True, eq=False)
class Evidence:
    """The masks have the size of the small picture."""

    picture: Steadied
    arms: Mask
    changed: Mask  # unlike the backdrop; an arm that the model missed is here too
    bare: Reference  # the table with no card and no arm on it
    gains: Floats  # of the lamp, since that was learnt
    cores: Mask  # the middles of anything that looks like a card, where the finder looked
    shapes: dict[Shape, float] = field(default_factory=dict)  # with their strengths
    read: Sequence[SeenCard] = ()  # cards that were read already

    def clear(self, place: Footprint, surroundings: Footprint) -> bool:
        """An arm comes from outside the card; what is marked only on it is part of its picture."""
        on_it = place.count(self.arms)
        arm = on_it > TOUCHED * place.area and surroundings.count(self.arms) > 1.2 * on_it
        return not arm and place.share(self.picture.moving) < STIRRED

    def only_a_pattern(self, track: Track) -> bool:
        """What is marked as an arm beside this card has been there all along, as a plank in the table has."""
        if track.surroundings.count(self.picture.moving):
            return False
        new, own = self.arms & self.changed, footprint(self.picture, track.shape, _WITH_ITS_SHADOW)
        return track.surroundings.count(new) - own.count(new) < TOUCHED * track.footprint.area

    def clear_at(self, shape: Shape) -> bool:
        return self.clear(footprint(self.picture, shape, ON_IT), footprint(self.picture, shape, SURROUNDINGS))

    def as_when_bare(self, place: Footprint, free: Mask) -> bool:
        return self.bare.as_before(self.picture, place, free, self.gains)

    def as_around(self, place: Footprint, surroundings: Footprint, uncovered: Mask, free: Mask) -> bool:
        """Whether the `uncovered` part of a place looks like the `free` table around it."""
        now = LOG[place.pixels(self.picture.small, uncovered)]
        around = LOG[surroundings.pixels(self.picture.small, free)][::3]
        if len(around) < 4 or 2 * len(now) <= place.area:
            return False
        nearest = np.abs(now[::4, None] - around).max(axis=2)
        # Several matches, so that the rim of a neighbouring card is not taken for the table's colour.
        return bool(((nearest < _SAME_COLOUR).mean(axis=1) > 0.08).mean() > _ALIKE)
