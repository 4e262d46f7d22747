"""The middle of the table as it looks without the diamond. Against that, even a glass one shows."""

import cv2
import numpy as np

from models.arrays import Floats, Mask
from vision.look import grown
from vision.steady.changes import Layers, compare
from vision.steady.picture import Steadied
from vision.tracking.things import Middle, Thing, joined_glints

_NEARBY = 0.75  # card sizes by which it may lie beside its old place
_SHOWS = 0.4  # of the pixels that changed when it left
_SEEN = 0.8  # of a place must have been free of cards


class Vacancy:
    def __init__(self, middle: Middle, mark: int) -> None:
        """`mark` is how many small pixels changed when the diamond left."""
        self._layers, self._seen, self._mark = middle.picture.layers, _free(middle), mark

    def note(self, middle: Middle) -> None:
        """It is still away, and an arm may have left some more of the table free."""
        self._take(middle, _free(middle) & (1 - self._seen))

    def renew(self, middle: Middle) -> None:
        """It has only just left, so whatever else has long lain there is part of the table."""
        self._take(middle, _free(middle) & (1 - grown(middle.changed, 1)))

    def shift(self, change: Floats, picture: Steadied) -> None:
        self._layers = Layers(picture.carried(self._layers.picture, change))
        self._seen = picture.carried(self._seen, change)

    def covers(self, middle: Middle, place: Thing) -> bool:
        return place.footprint(middle.picture).share(self._seen) > _SEEN

    def stands_empty(self, middle: Middle, place: Thing) -> bool:
        return place.footprint(middle.picture).count(self._new(middle)) <= _SHOWS * self._mark

    def find(self, middle: Middle, place: Thing) -> Thing | None:
        """What lies on its own at or beside this place. An arm or a card would reach further."""
        picture, near = middle.picture, np.zeros_like(self._seen)
        Thing(place.at, place.radius + _NEARBY * middle.card_size).footprint(picture).fill(near, 1)
        new = self._new(middle)
        count, labels = cv2.connectedComponents(joined_glints(new))
        inside, outside = (
            np.bincount(labels[part > 0], minlength=count) for part in (new & near, new > near)
        )
        best = int(np.argmax(inside * (outside == 0)))
        if outside[best] or inside[best] <= _SHOWS * self._mark:
            return None
        centre, _ = cv2.minEnclosingCircle(cv2.findNonZero(new & (labels == best)))
        return Thing((np.array(centre) + 0.5) / picture.scale - 0.5, place.radius)

    def _take(self, middle: Middle, part: Mask) -> None:
        relit = cv2.transform(
            self._layers.picture, np.diag(compare(self._layers, middle.picture.layers).tint)
        )
        self._layers = Layers(cv2.copyTo(middle.picture.small, part, relit))
        self._seen = self._seen | part

    def _new(self, middle: Middle) -> Mask:
        new: Mask = (
            compare(self._layers, middle.picture.layers).mask & self._seen & (1 - grown(middle.cards, 1))
        )
        return new


def _free(middle: Middle) -> Mask:
    return 1 - grown(middle.cards | middle.arms, 1)
