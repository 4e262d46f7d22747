"""One card in one place: its own picture, its readings and its state."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.networks import Features, threshold
from rules.faces import Card
from vision.cards.reading import Doubt, SeenCard, rename
from vision.cards.recogniser import Recogniser
from vision.flatten import MARGIN, CloseUp, Shape, flatten
from vision.hands.reaches import Arm
from vision.observation import State, TableCard
from vision.steady.picture import Steadied

PROBATION = 0.6  # seconds that a doubtful card must lie there to count
LIFTING = 1.5  # seconds before a place shows empty, in which the arm that emptied it was there
MISTAKEN = 8.0  # seconds in which a card that seems to have left may show again
_TOUCHING = 1.1  # card widths between two centres
_PATCH, _SLACK = 20, 2  # pixels across a card's own picture, and how many it may be off
_BLACK, _BLACK_A_NOISE = 12, 12  # grey levels added before taking logarithms, which blow up noise in the dark
# Correlations with its own picture. A lamp, a shadow's edge or heavy grain leaves it above the first;
# a hand over a third of it takes it below, as do most other faces. Under the last it is read again.
_WHOLE, _PART, _UNCHANGED = 0.86, 0.8, 0.93
_OTHER_COLOUR = 0.3  # in logarithms; more than a lamp does to the ratio of two channels within a second
_FIRST_PAUSE = 0.15  # seconds between two readings; each pause is twice the last
_HALVES = (np.s_[: _PATCH // 2], np.s_[_PATCH // 2 :], np.s_[:, : _PATCH // 2], np.s_[:, _PATCH // 2 :])


class Track:
    seen: SeenCard  # its best reading

    def __init__(self, number: int, picture: Steadied, seen: SeenCard, doubtful: bool) -> None:
        self.number = number
        self.born = self.since = picture.t
        self.state = State.THERE
        self.confirmed = not doubtful  # or it has lain there for its probation
        self.there_at = self.hidden_at = picture.t
        self.arms: tuple[Arm, ...] = ()  # that took it
        self.handled_at = -np.inf  # when an arm was last at it
        self.unexplained_since: float | None = None  # hidden, but by no arm
        self.gone_before = False  # its place was clear without showing it, so no later hand can have taken it
        self.partly_shows, self.was_hidden = True, False
        self.misses = 0  # readings in a row that found no card
        self.readings = 0  # since it last moved
        self.read_at = picture.t
        self._agreed = 0  # sure readings of its name, less those of another
        self._drawings = 0  # readings in a row that were checked, and of one kind and count
        self._frozen: TableCard | None = None
        self._renamed_from: Card | None = None  # a lesson that is taken back gives it this name again
        self.settle(picture, seen)

    @property
    def shape(self) -> Shape:
        return self.seen.shape

    @property
    def firm(self) -> bool:
        if self.seen.colour_in_doubt:  # then all but its colour is
            return self._drawings >= 2
        return self.seen.sure and self._agreed >= 2 and self.seen.confidence > threshold("firm_confidence")

    @property
    def may_play(self) -> bool:
        return self.seen.guess is None or self.seen.guess.playing

    @property
    def undecided(self) -> bool:
        """Whether another look may settle something, although nothing moves."""
        unexplained = self.unexplained_since is not None and not self.partly_shows
        return self.state.lying and (unexplained or not self.confirmed)

    def frozen(self) -> TableCard:
        """The same object until something changes."""
        old, firm = self._frozen, self.firm
        if old is None or (old.seen, old.firm, old.state) != (self.seen, firm, self.state):
            times = self.born, self.hidden_at, self.since
            old = TableCard(self.number, self.seen, firm, self.state, *times, self.arms, self._close_up)
        self._frozen = old
        return old

    def enter(self, state: State, t: float) -> None:
        if state.lying != self.state.lying:
            self.since = t
        if self.state is State.THERE and state is not State.THERE:
            self.hidden_at, self.was_hidden = t, True
        if state is State.THERE:
            self.there_at, self.unexplained_since, self.gone_before = t, None, False
        self.state = state

    def settle(self, picture: Steadied, seen: SeenCard) -> None:
        """It lies here now, and looks like this."""
        self._keep(picture, seen)
        self._agreed = max(self._agreed, int(seen.sure))
        self.readings, self.read_at, self._drawings = 0, picture.t, max(self._drawings, int(seen.checked))
        self.enter(State.THERE, picture.t)

    def overlaps(self, other: "Track") -> bool:
        return other is not self and other.confirmed and self.shape.apart(other.shape) < _TOUCHING

    def lies_under(self, top: "Track") -> bool:
        near = top.born > self.born and top.shape.apart(self.shape) < 1
        return near and top.shape.reach(self.shape.centre) < 1

    def look_anew(self, picture: Steadied) -> None:
        """Another card has come to lie on its corner, or has left it."""
        self._patch = _patch(picture.best, self.shape, 0)
        self.enter(State.THERE, picture.t)

    def shift(self, change: Floats) -> None:
        self.seen = replace(self.seen, shape=self.shape.moved(change))

    def shows(self, picture: Steadied) -> tuple[bool, bool]:
        """Whether its place matches its own picture all over, and whether half of it does."""
        own, around, whole, (x, y) = self._compared(picture)
        if whole > _WHOLE:
            tint = np.array(cv2.mean(around[y : y + _PATCH, x : x + _PATCH])[:3]) - cv2.mean(own)[:3]
            return bool(np.ptp(tint) < _OTHER_COLOUR), True
        now = around[_SLACK:-_SLACK, _SLACK:-_SLACK]
        halves = (cv2.matchTemplate(now[half], own[half], cv2.TM_CCOEFF_NORMED) for half in _HALVES)
        return False, any(match[0, 0] > _PART for match in halves)

    def could_be(self, seen: SeenCard) -> bool:
        if self.seen.sure and seen.guess:
            return seen.guess == self.seen.card
        old, new = (Features(reading.features[None]).face[0] for reading in (self.seen, seen))
        return bool(old @ new > threshold("same_face"))

    def look_for_a_swap(self, picture: Steadied) -> None:
        """At the first clear look after it was hidden. A similar face may lie just as it did."""
        if self.was_hidden and self._compared(picture)[2] < _UNCHANGED:
            self._agreed, self.readings = min(self._agreed, 1), 0
        self.was_hidden = False

    def wants_reading(self, t: float) -> bool:
        pause = min(_FIRST_PAUSE * 2 ** min(self.readings, 10), MISTAKEN)
        return not (self.firm and self.seen.sure) and t - self.read_at >= pause

    def read(self, picture: Steadied, seen: SeenCard | None) -> None:
        """Weigh another reading of the same, unmoved card. None: no card was found there."""
        self.readings, self.read_at, old = self.readings + 1, picture.t, self.seen
        self.misses = 0 if seen else self.misses + 1
        if seen is None:
            return
        alike = seen.guess and old.guess and seen.guess.drawing == old.guess.drawing
        self._drawings = self._drawings + 1 if seen.checked and alike else int(seen.checked)
        if seen.sure and self._agreed and seen.card != old.guess:
            self._agreed -= 1
            self.seen = replace(old, doubt=Doubt.COVERED, confidence=0.5)
        elif seen.sure:
            self._agreed += 1
            if not old.sure or seen.confidence > old.confidence:
                self._keep(picture, seen)
        elif not self._agreed and seen.rank > old.rank:
            self._keep(picture, seen)

    def rename(self, recogniser: Recogniser) -> None:
        old = self.seen
        self.seen = rename(old, self._close_up, recogniser)
        self._renamed_from = old.card or self._renamed_from
        if self.seen.card != old.card:
            self.readings = 0
        if self.seen.sure and self.seen.card != self._renamed_from:
            self._agreed = 1

    def _compared(self, picture: Steadied) -> tuple[Floats, Floats, float, Sequence[int]]:
        """Its own picture, what shows around its place, their best correlation, and where that is."""
        own, around = (
            _levelled(p, picture) for p in (self._patch, _patch(picture.frame, self.shape, _SLACK))
        )
        _, best, _, at = cv2.minMaxLoc(cv2.matchTemplate(around, own, cv2.TM_CCOEFF_NORMED))
        return own, around, best, at

    def _keep(self, picture: Steadied, seen: SeenCard) -> None:
        self.seen, self._close_up = seen, CloseUp.of(picture.best, seen.shape)
        self._patch = _patch(picture.best, seen.shape, 0)


def _patch(frame: Image, shape: Shape, border: int) -> Image:
    """The card's middle, without the table that shows at a round card's corners."""
    side = _PATCH + 2 * border
    reach = (0.9 if shape.square else 0.76) / MARGIN * side / _PATCH
    return flatten(frame, shape.adjusted(np.diag([reach, reach, 1])), side)


def _levelled(patch: Image, picture: Steadied) -> Floats:
    """In logarithms, so that the light drops out."""
    values = patch.astype(np.float32)
    if picture.noisy:
        values = cv2.GaussianBlur(values, (3, 3), 0) + _BLACK_A_NOISE * picture.noise
    return np.asarray(np.log(values + _BLACK), np.float32)
