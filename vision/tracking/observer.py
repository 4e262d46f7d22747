"""Turns a film into one `Observation` after another."""

import itertools
from dataclasses import replace

from models.arrays import Image, Points
from vision.cards.recogniser import Recogniser
from vision.observation import Observation
from vision.steady.steadier import Steadier
from vision.tracking.watch import Watch


class Observer:
    """All that goes in, besides frames, is what a user points out: the deck and the diamond."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._numbers = recogniser, itertools.count()
        self._steadier = Steadier()
        self._watch: Watch | None = None
        self._seen = Observation()

    def use(self, recogniser: Recogniser) -> Observation:
        """Name all cards anew, after the deck has learnt something."""
        self._recogniser = recogniser
        if self._watch:
            self._watch.cards.use(recogniser)
            self._seen = replace(self._seen, cards=self._watch.cards.frozen())
        return self._seen

    def name_diamond(self, at: Points) -> None:
        if self._watch:
            self._watch.diamond.clicked = at

    def wants(self, t: float) -> bool:
        return self._steadier.wants(t)

    def see(self, t: float, frame: Image) -> Observation | None:
        """None if there was no need to look."""
        if not self.wants(t):
            return None
        if self._watch and (self._watch.uprooted or self._watch.frame_shape != frame.shape):
            self._steadier, self._watch = Steadier(), None
        picture = self._steadier.see(t, frame)
        self._seen = replace(self._seen, t=t, hands=(), trouble=self._steadier.trouble, usable=False)
        if picture is None:
            return self._seen
        if self._watch is None:
            self._watch = Watch(picture, self._recogniser, self._numbers)
            self._seen = replace(self._seen, size=frame.shape[1::-1], view=self._seen.view + 1)
        watch = self._watch
        watch.see(picture)
        self._steadier.step = watch.step(t)
        if not watch.uprooted:
            self._seen = replace(
                self._seen,
                drift=watch.drift,
                cards=self._seen.cards if watch.in_doubt else watch.cards.frozen(),
                hands=watch.hands.seen,
                diamond=watch.diamond.found,
                usable=picture.usable,
            )
        return self._seen
