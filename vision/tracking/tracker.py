"""Turns a film into one `Table` after another, and reads only what changed."""

import math
from dataclasses import replace

from models.arrays import Image, Points
from vision.cards.recogniser import Recogniser
from vision.steady.picture import Steadied
from vision.steady.steadier import Steadier
from vision.tracking.cards import Cards
from vision.tracking.grabs import Grabs
from vision.tracking.table import Table
from vision.tracking.watch import Watch

_STALE = 2.5  # seconds without a usable frame; longer than a lens hunts for focus


class Tracker:
    def __init__(self, recogniser: Recogniser) -> None:
        self._cards = Cards(recogniser)
        self._steadier, self._grabs = Steadier(), Grabs()
        self._watch: Watch | None = None
        self._table = Table()
        self._usable_at = -math.inf

    def use(self, recogniser: Recogniser) -> Table:
        """Name all cards anew, after the deck has learnt something."""
        self._cards.use(recogniser)
        self._table = replace(self._table, cards=self._cards.frozen())
        return self._table

    def name_diamond(self, at: Points) -> None:
        """It shows in the next table."""
        self._grabs.clicked = at

    def doubt_diamond(self) -> None:
        self._grabs.diamond.doubt()

    def expect_diamond_back(self, since: float | None) -> None:
        self._grabs.diamond.expect_back(since)

    def expect_wave(self, expected: bool) -> None:
        self._grabs.expect_wave = expected

    def wants(self, t: float) -> bool:
        return self._steadier.wants(t)

    def see(self, t: float, frame: Image) -> Table:
        """The same object as before, if there was no need to look."""
        picture, table = self._steadier.see(t, frame), self._table
        if picture:
            watch = self._watch_over(picture)
            watch.see(picture)
            table = Table(
                frame.shape[1::-1],
                self._cards.frozen(),
                watch.fingers.resting,
                drift=self._cards.drift,
                diamond=self._grabs.diamond.found,
                reaches=self._grabs.card_arms.seen,
                waving=self._grabs.waving,
            )
            if picture.usable:
                self._usable_at = t
        trouble, stale = self._steadier.trouble, t - self._usable_at > _STALE
        unchanged = (table.trouble, table.stale) == (trouble, stale)
        self._table = table if unchanged else replace(table, trouble=trouble, stale=stale)
        return self._table

    def _watch_over(self, picture: Steadied) -> Watch:
        if self._watch is None or self._watch.frame_shape != picture.exposures[0].raw.shape:
            self._watch = Watch(self._cards, self._grabs, picture)
        if picture.shift is not None:
            self._watch.shift(picture.shift, picture)
        return self._watch
