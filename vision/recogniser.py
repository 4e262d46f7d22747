"""Names cards from the reader's features, by comparing them with a deck's taught examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats
from models.networks import Features
from rules.cards import COUNTS, THEFT_KINDS, Card

# How many nats one unit of cosine is worth; the reader was trained with about these.
_KIND, _FACE, _COLOUR = 14.0, 14.0, 12.0
_UNSEEN_FACE = 0.12  # a kind and count that were never shown together rank this far below the best seen


@dataclass(frozen=True)
class Match:
    """The best name for a crop, and the grounds for trusting it."""

    card: Card
    margin: float  # nats by which it beats the next best name
    likeness: float  # cosine to the nearest taught drawing of that name
    colour_likeness: float


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))


@dataclass(frozen=True, eq=False)
class Recogniser:
    """`typical` has one row for each taught example: its features, averaged over many views."""

    cards: tuple[Card, ...]
    typical: Features
    square: bool

    @cached_property
    def colours(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(card.colour for card in self.cards if card.colour))

    @cached_property
    def _drawings(self) -> list[tuple[str, int | None]]:
        """Every kind and count that can be named, whether or not that pair was shown."""
        kinds = dict.fromkeys(card.kind for card in self.cards)
        return [(kind, count) for kind in kinds for count in (COUNTS if kind in THEFT_KINDS else (None,))]

    def _nearest(
        self, seen: Floats, taught: Floats, labels: Sequence[object], names: Sequence[object]
    ) -> Floats:
        """For each crop and name, the cosine to the nearest example of that name; NaN if there is none."""
        near = _unit(seen) @ _unit(taught).T
        columns = [[i for i, label in enumerate(labels) if label == name] for name in names]
        return np.stack(
            [near[:, c].max(axis=1) if c else np.full(len(seen), np.nan) for c in columns], axis=1
        )

    def match(self, seen: Features) -> list[Match]:
        if not len(seen):
            return []
        drawings, cards = self._drawings, self.cards
        kind = self._nearest(seen.kind, self.typical.kind, [c.kind for c in cards], [k for k, _ in drawings])
        face = self._nearest(seen.face, self.typical.face, [(c.kind, c.count) for c in cards], drawings)
        shown = ~np.isnan(face)
        counts = seen.count - np.logaddexp.reduce(seen.count, axis=1, keepdims=True)
        count = np.stack([counts[:, (n or 1) - 1] for _, n in drawings], axis=1)
        face = np.where(shown, face, kind - _UNSEEN_FACE)
        scores = _KIND * kind + _FACE * face + count
        colour = self._nearest(
            seen.colour, self.typical.colour, [c.colour for c in cards], self.colours or [None]
        )
        matches = []
        for row in range(len(seen)):
            best, margin = _best(scores[row])
            name, number = drawings[best]
            hue, hue_margin = _best(colour[row] * _COLOUR)
            coloured = any(c.kind == name and c.colour for c in cards)
            card = Card(name, self.colours[hue] if coloured else None, number)
            likeness = float(kind[row, best] + face[row, best]) / 2
            matches.append(
                Match(
                    card,
                    min(margin, hue_margin) if coloured else margin,
                    likeness,
                    float(colour[row, hue]) if coloured else 1.0,
                )
            )
        return matches


def _best(scores: Floats) -> tuple[int, float]:
    order = np.argsort(-scores)
    return int(order[0]), float(scores[order[0]] - scores[order[1]]) if len(order) > 1 else 99.0


def fit(cards: Sequence[Card], views: Sequence[Floats]) -> Recogniser:
    """`views` holds, for each taught card, the features of many views of it."""
    return Recogniser(
        tuple(cards), Features(np.stack([rows.astype(np.float32).mean(axis=0) for rows in views])), True
    )
