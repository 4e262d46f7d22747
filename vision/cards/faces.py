"""A deck's taught pictures, and what each has in common with the others. All is worked out on first use."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, unit
from models.networks import FEATURES, Features
from rules.faces import Card
from vision.cards.comparison import Comparison
from vision.cards.drawing import Drawing, Sighting
from vision.cards.fill import Fill, Stencil
from vision.cards.ink import Ink, Inks, light_levels, paper_hues, printed_on_dark
from vision.cards.margins import Margin
from vision.flatten import CloseUp

LOOSEST = 0.07  # difference; other light, a slant or another printing stay under it
STRICTEST = 0.006  # what a good camera leaves between two sights of one card
_SHARE = 0.6  # of the difference to the nearest other face
_SAME_DRAWING = 0.15  # in another colour, and perhaps another fill
_MUCH_ALIKE = 0.25  # a face that differs more can never fit in its place
_AKIN = 0.75  # agreement; two faces with less differ in more than a detail
_SAME_INKS = 0.05  # a misfit that the light can cause
_TELLS = 0.15  # as a lead
_FAVOUR = 0.1  # in likeness, for the pictures of the name that the reader proposes
_WITNESSES = 3  # faces that show what kind of deck it is
_RIVALS, _KIN = 3, 12  # pictures that are compared to find each

_LOOK = np.zeros(FEATURES)  # how much each of the reader's features counts in a likeness
Features(_LOOK[None]).kind[:] = Features(_LOOK[None]).face[:] = 1
Features(_LOOK[None]).colour[:] = 0.45


class Face:
    def __init__(self, deck: "Faces", card: Card, close_up: Callable[[], CloseUp], features: Floats) -> None:
        self.card, self.close_up = card, close_up
        self.deck, self._features = deck, features

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(Sighting.of(CloseUp(self.close_up().picture, self.deck.square)))

    @cached_property
    def ink(self) -> Ink:
        return Ink.of(self.drawing.taught.crop, self.deck.square)

    @cached_property
    def margin(self) -> Margin:
        return Margin(self.drawing.taught.frame, self.drawing.taught.shape)

    @cached_property
    def stencil(self) -> Stencil:
        return Stencil(self.drawing.taught.frame, self.drawing.taught.shape)

    @cached_property
    def fill(self) -> Fill | None:
        return self.stencil.measure(self.drawing.taught.frame, self.drawing.taught.shape)

    @cached_property
    def rivals(self) -> list["Rival"]:
        """The faces of another kind or count that are much like it, the most alike first."""
        others = [face for face in self.deck.nearest(self._features) if not alike(face.card, self.card)]
        drawings = {face.card.drawing: face for face in reversed(others[:_KIN])}
        nearest = sorted(drawings.values(), key=others.index)[:_RIVALS]
        found = [Rival(self, face) for face in nearest + self._other_paintings]
        return sorted((r for r in found if r.difference < _MUCH_ALIKE), key=lambda rival: rival.difference)

    @property
    def limit(self) -> float:
        """Where taught faces differ only in a detail, so may an untaught one."""
        nearest = self.rivals[0].difference if self.rivals else 1
        return min(max(_SHARE * nearest, STRICTEST), LOOSEST)

    @cached_property
    def paper(self) -> Floats:
        return paper_hues(self.drawing.taught.crop, self.deck.square, self.on_dark)

    @cached_property
    def papers(self) -> dict[str, Floats]:
        """The typical hue of this drawing's paper, in each colour that it was taught in."""
        return {str(kin.card.colour): np.median(kin.paper, axis=0) for kin in (self, *dict(self.kin))}

    @cached_property
    def light(self) -> Floats:
        return light_levels(self.drawing.taught.crop)

    @cached_property
    def on_dark(self) -> bool:
        return printed_on_dark(self.drawing.taught.crop, self.deck.square)

    @cached_property
    def kin(self) -> list[tuple["Face", Comparison]]:
        """The other pictures of this drawing, in any colour, each laid over this one."""
        return [(face, laid) for face, laid in self.lookalikes if face not in self._other_paintings]

    @cached_property
    def _other_paintings(self) -> list["Face"]:
        """Paintings may share their frame and no more. Then edges tell them apart, and not ink."""
        others = [
            face for face, laid in self.lookalikes if face.card != self.card and laid.difference > LOOSEST
        ]
        return others if others and self.deck.painted else []

    @cached_property
    def lookalikes(self) -> list[tuple["Face", Comparison]]:
        """The other pictures of this kind and count that are much like this one."""
        others = [face for face in self.deck.nearest(self._features) if alike(face.card, self.card)]
        pairs = [
            (face, self.drawing.closest(face.drawing.taught, LOOSEST))
            for face in [face for face in others if face is not self][:_KIN]
        ]
        return [
            (face, laid) for face, laid in pairs if min(laid.difference, laid.in_any_shade) < _SAME_DRAWING
        ]

    @cached_property
    def inks(self) -> Inks:
        """This drawing in each colour that it was taught in, laid as in this picture."""
        others = [(str(face.card.colour), Ink.of(laid.crop, self.deck.square)) for face, laid in self.kin]
        return Inks([(str(self.card.colour), self.ink), *others])


class Rival:
    """Another face, laid over one that it could be taken for."""

    def __init__(self, mistaken_for: Face, face: Face) -> None:
        laid = mistaken_for.drawing.glance(face.drawing.taught)
        self.face, self.difference = face, laid.difference
        if laid.agreement < _AKIN and mistaken_for.card.count != face.card.count:
            # Beside a bold shadow in a taught picture, two further symbols seem a slight difference.
            self.difference = max(self.difference, LOOSEST / _SHARE)
        own, other = mistaken_for.drawing.pattern.directed, laid.directed
        unlike = ((own - other) ** 2).reshape(4, *laid.within.shape).sum(axis=0) * laid.within
        self._where = np.tile(cv2.GaussianBlur(unlike, (0, 0), 1.5).ravel(), 4)
        own, other = self._unit(own), self._unit(other)
        self._towards_own = (own - other) / (1 - own @ other + 1e-6)
        # The edges of one drawing differ only by chance, but a power card's sides may differ in colour.
        self._inks = None
        if self.difference < STRICTEST and not self._shows_in_kin(mistaken_for):
            self._inks = Inks([("own", mistaken_for.ink), ("rival", Ink.of(laid.crop, laid.shape.square))])

    @property
    def same_drawing(self) -> bool:
        return self._inks is not None

    def lead(self, seen: Comparison) -> float:
        """Where the two differ: 1 if the card in view is just like the face, and -1 if like this rival."""
        if self._inks is None:
            return self._lead_in_edges(seen)
        misfits, _ = self._inks.misfits(Ink.of(seen.crop, seen.shape.square))
        return (misfits["rival"] - misfits["own"]) / (misfits["rival"] + misfits["own"] + _SAME_INKS)

    def _lead_in_edges(self, seen: Comparison) -> float:
        return float(self._unit(seen.directed) @ self._towards_own)

    def _shows_in_kin(self, own: Face) -> bool:
        """A slight difference is no chance if it also tells the other pictures of the two apart."""
        mine = [self._lead_in_edges(laid) for _, laid in own.kin]
        theirs = [self._lead_in_edges(own.drawing.glance(face.drawing.taught)) for face, _ in self.face.kin]
        return min(mine, default=0) > _TELLS and max(theirs, default=0) < -_TELLS

    def _unit(self, edges: Floats) -> Floats:
        weighted = edges.ravel() * self._where
        return np.asarray(weighted / (np.sqrt(weighted @ weighted) + 1e-9))


class Faces:
    def __init__(
        self, cards: Sequence[Card], close_ups: Sequence[Callable[[], CloseUp]], typical: Floats, square: bool
    ) -> None:
        """`typical` holds the reader's usual features for each picture."""
        self.square, self.cards = square, frozenset(cards)
        self.printed = {(card.drawing, card.colour) for card in cards}
        self.all = [Face(self, *taught) for taught in zip(cards, close_ups, typical, strict=True)]
        self._looks = unit(typical * _LOOK) * _LOOK
        self._favour = {
            card: np.array([_FAVOUR * (alike(card, other) + (card == other) / 5) for other in cards])
            for card in self.cards
        }

    @cached_property
    def painted(self) -> bool:
        """Each face has a picture of its own: those that differ only in colour share no drawing."""
        twins = [face for face in self.all if any(alike(face.card, c) and c != face.card for c in self.cards)]
        return len(twins) >= _WITNESSES and not any(
            other.card != face.card and min(laid.difference, laid.in_any_shade) < LOOSEST
            for face in twins[:: len(twins) // _WITNESSES][:_WITNESSES]
            for other, laid in face.lookalikes
        )

    def nearest(self, features: Floats, favoured: Card | None = None) -> list[Face]:
        """All pictures, those first that the reader finds most alike."""
        likeness = self._looks @ features / (math.sqrt(features**2 @ _LOOK**2) + 1e-9)
        likeness += self._favour.get(favoured, 0) if favoured else 0
        return [self.all[i] for i in (-likeness).argsort().tolist()]


def alike(a: Card, b: Card) -> bool:
    """But for their colour and fill."""
    return a.drawing == b.drawing
