"""Names cards from the reader's features, with linear discriminants fitted on a deck's taught views.

Kind, count and colour are each read on their own, so a combination that was never shown still reads.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from models.arrays import Floats
from models.networks import Features, threshold
from rules.hands_up.cards import COLOURED_KINDS, COUNTS, PLAYING_KINDS, THEFT_KINDS, Card

Name = TypeVar("Name", bound=Hashable)

_SHRINK = 0.04  # of the mean variance, added to every direction
_FLOOR = 2e-5  # the same, for decks taught from so little that nothing varies
_COUNT_WEIGHT = 0.05  # brings logits to the scale of the unit vectors
_NO_RIVAL = 99.0


@dataclass(frozen=True)
class Candidate:
    """The best name for a crop, and the grounds for trusting it."""

    card: Card
    margin: float  # nats by which the weakest of its attributes beats the next best value
    likeness: float  # cosine to the nearest taught drawing of that name
    colour_likeness: float
    faults: Floats  # logits for "no card", "covered" and "glare"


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


def _for_colour(seen: Features) -> Floats:
    return np.hstack([seen.colour, seen.tone])


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))


def _legible(rows: Floats) -> Features:
    """The views that blur, dark or glare did not ruin, or else all of them."""
    good = Features(rows).faults.max(axis=1) < 0
    return Features(rows[good if good.sum() >= 2 else slice(None)].astype(np.float64))


def _colour_discriminant(taught: list[tuple[Card, Features]]) -> _Discriminant[str] | None:
    coloured = [(card.colour, _for_colour(seen)) for card, seen in taught if card.colour]
    return _Discriminant([name for name, _ in coloured], [rows for _, rows in coloured]) if coloured else None


class Recogniser:
    def __init__(self, cards: Sequence[Card], views: Sequence[Floats], square: bool, one_paper: bool) -> None:
        """`views` holds, for each taught card, the features of many views of it."""
        self.square, self.one_paper = square, one_paper
        self.knows_every_kind = {card.kind for card in cards}.issuperset(PLAYING_KINDS)
        taught = list(zip(cards, map(_legible, views), strict=True))
        self._kinds = _Discriminant([card.kind for card in cards], [_for_kind(seen) for _, seen in taught])
        counted = [(card.count, _for_count(seen)) for card, seen in taught if card.count]
        self._counts = _Discriminant([n for n, _ in counted], [v for _, v in counted]) if counted else None
        self._colours = _colour_discriminant(taught)
        # A kind's drawing may add colours of its own, so a kind that was shown in full gets its own say.
        faces = len(COUNTS) * len({card.colour for card in cards} - {None})
        self._colours_of = {
            kind: _colour_discriminant([pair for pair in taught if pair[0].kind == kind])
            for kind in THEFT_KINDS
            if len({card for card in cards if card.kind == kind}) == faces
        }
        self._faults = np.stack([np.median(Features(rows).faults.astype(float), axis=0) for rows in views])
        self._typical = Features(np.stack([seen.rows.mean(axis=0) for _, seen in taught]))
        self._names = np.array([[card.kind, str(card.count), str(card.colour)] for card in cards])

    def _colour(self, kind: str, hues: Floats) -> tuple[str | None, float]:
        if self._colours is None or kind not in COLOURED_KINDS:
            return None, _NO_RIVAL
        scores = self._colours.scores(hues) + (self._colours_of.get(kind) or self._colours).scores(hues)
        return self._colours.winner(scores[0] / 2)

    def match(self, seen: Features) -> list[Candidate]:
        nothing = [(None, _NO_RIVAL)] * len(seen)
        kinds = self._kinds.best(_for_kind(seen))
        counts = self._counts.best(_for_count(seen)) if self._counts else nothing
        hues = _for_colour(seen)
        near_kind, near_face, near_colour = (
            _unit(getattr(seen, part)) @ _unit(getattr(self._typical, part)).T
            for part in ("kind", "face", "colour")
        )
        matches = []
        for row, (kind, margin) in enumerate(kinds):
            count, count_margin = counts[row] if kind in THEFT_KINDS else nothing[row]
            colour, colour_margin = self._colour(kind, hues[row : row + 1])
            same_kind, same_count, same_colour = (self._names == [kind, str(count), str(colour)]).T
            likeness = near_kind[row, same_kind].max()
            if (same_kind & same_count).any():
                likeness = (likeness + near_face[row, same_kind & same_count].max()) / 2
            if (
                count
                and seen.count[row].argmax() >= 3 > self._typical.count[same_count].mean(axis=0).argmax()
            ):
                likeness = 0  # four or five symbols, where the deck shows fewer
            colour_likeness = near_colour[row, same_colour].max() if colour else 1.0
            # Some art looks a little like a thumb or a reflection even when nothing is wrong.
            usual = np.clip(self._faults[same_kind].mean(axis=0) + 4, 0, 4)
            faults = seen.faults[row] - (usual if likeness > threshold("familiar_likeness") else 0)
            least = min(margin, count_margin, colour_margin)
            matches.append(
                Candidate(Card(kind, colour, count), least, float(likeness), float(colour_likeness), faults)
            )
        return matches
