"""Proposes a name for a card, with linear discriminants fitted on the features of a deck's taught views.

The kind and each attribute are read on their own, so a combination that was never shown can be proposed.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from models.arrays import Floats, unit
from models.networks import Features, threshold
from rules.faces import Card, Shown, Value
from vision.cards.colouring import Colouring
from vision.cards.faces import Faces
from vision.flatten import CloseUp

Name = TypeVar("Name", bound=Hashable)

_SHRINK = 0.04  # of the mean variance, added to every direction
_FLOOR = 2e-5  # the same, for decks taught from so little that nothing varies
_COUNT_WEIGHT = 0.05  # brings logits to the scale of the unit vectors
_NO_RIVAL = 99.0


@dataclass(frozen=True)
class Candidate:
    """The best name for a crop, and the grounds for trusting it."""

    card: Card
    drawing_margin: float  # nats by which the weakest part of its drawing beats the next best value
    likeness: float  # cosine to the nearest taught drawing of that name
    faults: Floats  # logits for "no card", "covered" and "glare"
    colouring: Colouring | None

    @property
    def alike(self) -> bool:
        """Whether the name is worth offering as a guess."""
        return self.likeness >= threshold("guess_likeness")


class _Discriminant(Generic[Name]):
    def __init__(self, names: Sequence[Name], views: Sequence[Floats]) -> None:
        self.names = sorted(set(names), key=str)
        groups = [
            np.vstack([v for n, v in zip(names, views, strict=True) if n == name]) for name in self.names
        ]
        means = np.stack([group.mean(axis=0) for group in groups])
        spread = np.vstack([group - mean for group, mean in zip(groups, means, strict=True)])
        covariance = spread.T @ spread / len(spread)
        covariance += np.eye(len(covariance)) * (_SHRINK * covariance.diagonal().mean() + _FLOOR)
        self._whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T
        self._means = means @ self._whiten
        self._usual = max(float(np.median(((spread @ self._whiten) ** 2).sum(axis=1))), 1.0)

    def scores(self, rows: Floats) -> Floats:
        """For each row and name, a log likelihood."""
        distances = (((rows @ self._whiten)[:, None] - self._means) ** 2).sum(axis=2)
        # A Gaussian is overconfident far from its data, so an unusual crop must win by more.
        unusual = np.maximum(1, distances.min(axis=1, keepdims=True) / (1.5 * self._usual))
        return np.asarray(-distances / 2 / unusual)

    def winner(self, scores: Floats) -> tuple[Name, float]:
        ranked = np.sort(scores)
        return self.names[scores.argmax()], float(ranked[-1] - ranked[-2]) if len(ranked) > 1 else _NO_RIVAL

    def best(self, rows: Floats) -> list[tuple[Name, float]]:
        return [self.winner(scores) for scores in self.scores(rows)]


def _for_kind(seen: Features) -> Floats:
    return np.hstack([seen.kind, seen.face])


def _for_count(seen: Features) -> Floats:
    return np.hstack([seen.face, seen.count * _COUNT_WEIGHT])


def _for_attribute(name: str, seen: Features) -> Floats:
    return _for_count(seen) if name == "count" else _for_kind(seen)


def _for_colour(seen: Features) -> Floats:
    return np.hstack([seen.colour, seen.tone])


def _legible(rows: Floats) -> Features:
    """The views that blur, dark or glare did not ruin, or else all of them."""
    good = Features(rows).faults.max(axis=1) < 0
    return Features(rows[good if good.sum() >= 2 else slice(None)].astype(np.float64))


def _colour_discriminant(taught: list[tuple[Card, Features]]) -> _Discriminant[str] | None:
    coloured = [(card.colour, _for_colour(seen)) for card, seen in taught if card.colour]
    return _Discriminant([name for name, _ in coloured], [rows for _, rows in coloured]) if coloured else None


def _attribute_discriminant(name: str, taught: list[tuple[Card, Features]]) -> _Discriminant[Value]:
    shown = [(card.values[name], _for_attribute(name, seen)) for card, seen in taught if name in card.values]
    return _Discriminant([value for value, _ in shown], [rows for _, rows in shown])


def _shown_in_full(kind: str, cards: Sequence[Card]) -> bool:
    """Whether it has several drawings, and each was taught in every colour."""
    own = cards[0].faces.attributes_of(kind)
    drawings = math.prod(len(attribute.values) for attribute in own if attribute.shown is Shown.DRAWING)
    colours = len({card.colour for card in cards} - {None})
    return (
        drawings > 1 and len({(c.drawing, c.colour) for c in cards if c.kind == kind}) == drawings * colours
    )


class Recogniser:
    def __init__(
        self,
        cards: Sequence[Card],
        views: Sequence[Floats],
        close_ups: Sequence[Callable[[], CloseUp]],
        square: bool,
    ) -> None:
        """`views` holds, for each taught card, the features of many views of it."""
        self.square, self.game = square, cards[0].faces
        kinds = {card.kind for card in cards}
        self.knows_every_kind = kinds.issuperset(kind.name for kind in self.game.kinds if kind.playing)
        taught = list(zip(cards, map(_legible, views), strict=True))
        self._kinds = _Discriminant([card.kind for card in cards], [_for_kind(seen) for _, seen in taught])
        names = {name for card in cards for name in card.values} - {"colour"}
        self._attributes = {name: _attribute_discriminant(name, taught) for name in names}
        self._colours = _colour_discriminant(taught)
        # A kind's drawing may add colours of its own, so a kind that was shown in full gets its own say.
        self._colours_of = {
            kind: _colour_discriminant([pair for pair in taught if pair[0].kind == kind])
            for kind in kinds
            if _shown_in_full(kind, cards)
        }
        self._faults = np.stack([np.median(Features(rows).faults.astype(float), axis=0) for rows in views])
        self._typical = Features(np.stack([seen.rows.mean(axis=0) for _, seen in taught]))
        self._names = np.array([[card.kind, str(card.drawing), str(card.colour)] for card in cards])
        self._kind, self._face, self._colour = (
            unit(part) for part in (self._typical.kind, self._typical.face, self._typical.colour)
        )
        self._name = cache(self._new_name)
        self.faces = Faces(cards, close_ups, self._typical.rows, square)

    def colours(self, kinds: Sequence[str], seen: Features) -> list[Colouring | None]:
        """The reader's opinion of each row's colour, if it is of that kind and the kind has one."""
        if self._colours is None:
            return [None] * len(seen)
        hues, near = _for_colour(seen), unit(seen.colour) @ self._colour.T
        general = self._colours.scores(hues)
        own = {
            kind: model.scores(hues) for kind, model in self._colours_of.items() if model and kind in kinds
        }
        found: list[Colouring | None] = []
        coloured = self.game.kinds_with("colour")
        for row, kind in enumerate(kinds):
            colour, margin = self._colours.winner((general[row] + own.get(kind, general)[row]) / 2)
            known = near[row, self._names[:, 2] == colour].max() >= threshold("sure_colour_likeness")
            found.append(Colouring(colour, margin, None, bool(known)) if kind in coloured else None)
        return found

    def match(self, seen: Features) -> list[Candidate]:
        kinds = self._kinds.best(_for_kind(seen))
        read = {name: model.best(_for_attribute(name, seen)) for name, model in self._attributes.items()}
        near_kind, near_face = unit(seen.kind) @ self._kind.T, unit(seen.face) @ self._face.T
        colourings, matches = self.colours([kind for kind, _ in kinds], seen), []
        drawn = self.game.shown_in(Shown.DRAWING)
        for row, (kind, margin) in enumerate(kinds):
            colouring, own = colourings[row], self.game.kind(kind).attributes
            values = tuple((name, best[row][0]) for name, best in read.items() if name in own)
            card, same_kind, same_drawing, usual = self._name(
                kind, colouring.colour if colouring else None, values
            )
            margins = [margin, *(read[name][row][1] for name in drawn if name in own)]
            likeness = near_kind[row, same_kind].max()
            if len(same_drawing):
                likeness = (likeness + near_face[row, same_drawing].max()) / 2
            faults = seen.faults[row] - (usual if likeness > threshold("familiar_likeness") else 0)
            matches.append(Candidate(card, min(margins), float(likeness), faults, colouring))
        return matches

    def _new_name(
        self, kind: str, colour: str | None, values: tuple[tuple[str, Value], ...]
    ) -> tuple[Card, Floats, Floats, Floats]:
        """The card, the taught pictures of its kind and of its drawing, and the faults usual in its kind."""
        card = self.game.card(kind, {**dict(values), "colour": colour})
        same_kind, same_drawing = map(np.flatnonzero, (self._names[:, :2] == [kind, str(card.drawing)]).T)
        # Some art looks a little like a thumb or a reflection even when nothing is wrong.
        return card, same_kind, same_drawing, np.clip(self._faults[same_kind].mean(axis=0) + 4, 0, 4)
