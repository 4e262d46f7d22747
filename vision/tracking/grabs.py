"""The diamond, and the side that each arm comes from."""

import numpy as np

from models.arrays import Floats, Mask, Points
from vision.hands.arms import Arms
from vision.hands.reaches import Arm, Reaches
from vision.steady.picture import Steadied
from vision.tracking.diamond import DiamondWatch
from vision.tracking.reaching import CardArms, waving_arm
from vision.tracking.table import Diamond, Finger, State, TableCard
from vision.tracking.things import Middle

_LEAVES_A_MARK = 4.0  # seconds until the backdrop has forgotten a card that left
_LAST_CARDS = 40


class Grabs:
    """Unlike a `Watch`, it lasts when the picture changes size."""

    def __init__(self) -> None:
        self._reaches = Reaches()
        self.diamond, self.card_arms = DiamondWatch(self._reaches), CardArms(self._reaches)
        self._laid: dict[int, Points] = {}  # by track
        self.expect_wave = False
        self.waving: Arm | None = None
        self.clicked: Points | None = None  # on the diamond, since the last look

    def wants_look(self, picture: Steadied, stirred: Mask) -> bool:
        return self.expect_wave or self.clicked is not None or self.diamond.wants_look(picture, stirred)

    def shift(self, change: Floats, picture: Steadied) -> None:
        self.diamond.shift(change, picture)
        self._reaches.forget()

    def hidden(self, picture: Steadied) -> Mask:
        """The backdrop must keep the diamond for as long as it is hidden."""
        mask, found = np.zeros_like(picture.moving), self.diamond.found
        if found and found.state is State.HIDDEN and self.diamond.thing:
            self.diamond.thing.footprint(picture, 1.3).fill(mask, 1)
        return mask

    def see(
        self,
        picture: Steadied,
        arms: Arms,
        cards: tuple[TableCard, ...],
        fingers: tuple[Finger, ...],
        card_size: float,
    ) -> None:
        """`arms` must have been compared with this picture."""
        t, found = picture.t, self.diamond.found
        self._reaches.note(picture, arms.changed | picture.moving, card_size)
        self.card_arms.follow(t, cards, fingers)
        self.waving = None
        if self.expect_wave:
            self.waving = waving_arm(picture, arms.changed, self._reaches, card_size)
        at = self._middle(cards)
        if at is None or not picture.usable:
            return
        recent = (card for card in cards if card.state.lying or t - card.since < _LEAVES_A_MARK)
        shapes = [card.shape for card in recent if not _may_be_diamond(card, found, card_size)]
        middle = Middle(picture, arms.backdrop, arms.changed, shapes, card_size, at)
        if self.card_arms.seen:
            self.diamond.cards_named(middle, self.card_arms.seen[-1])
        if self.clicked is None:
            self.diamond.see(middle)
        else:
            self.diamond.name(middle, at)
        self.clicked = None
        if (lesson := self.diamond.lesson(picture)) is not None:
            arms.learn(picture, lesson & (1 - middle.arms))

    def _middle(self, cards: tuple[TableCard, ...]) -> Points | None:
        """Where the diamond is known to lie, or else where most cards were laid."""
        self._laid |= {c.track: c.shape.centre for c in cards if c.seen.card and c.seen.card.playing}
        self._laid = dict(list(self._laid.items())[-_LAST_CARDS:])
        if self.clicked is not None:
            return self.clicked
        if self.diamond.found and self.diamond.proven:
            return self.diamond.found.at
        return np.median(list(self._laid.values()), axis=0) if len(self._laid) > 1 else None


def _may_be_diamond(card: TableCard, diamond: Diamond | None, card_size: float) -> bool:
    """The finder may take it for a small card, or for a symbol on a square of the cloth."""
    if card.seen.card:
        return False
    in_its_place = diamond is not None and card.shape.reach(diamond.at) < 0.7
    return in_its_place or (not card.seen.guess and card.shape.size < 0.9 * card_size)
