"""Joins the cards of a spread that show the same drawing, in whatever colour.

The closest groups are joined first. A box has about as many cards of each drawing, so a group that would
outgrow its share must be all the more alike. In doubt a drawing is left in pieces, which `kinds` can join.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.decks.deck import Progress
from calibration.teaching.finding import Found
from models.arrays import Floats
from models.networks import Features, threshold
from rules.faces import GameFaces

_NEAREST = 8  # cards that each card is compared with, by the reader's choice and as many by their look
_CROWDING, _SNUG = 3.0, 0.9  # distance for each share too many, counted from this part of a share
_FURTHEST = -1.5  # distance; twins lie at -4 to -2, and other drawings at -2 to 0


@dataclass(frozen=True, eq=False)
class Group:
    """Cards with one drawing. The first is the clearest."""

    cards: tuple[Found, ...]

    @cached_property
    def features(self) -> Features:
        return Features(np.mean([card.features.rows for card in self.cards], axis=0))

    def by_colour(self) -> list["Group"]:
        """As far as the reader can tell. The two sides of a power card may differ in nothing else."""
        parts: list[list[Found]] = []
        for card in self.cards:
            same = (
                part
                for part in parts
                if part[0].features.colour[0] @ card.features.colour[0] > threshold("same_colour")
            )
            if part := next(same, None):
                part.append(card)
            else:
                parts.append([card])
        return [Group(tuple(part)) for part in parts]


def usual_share(faces: GameFaces, cards: int) -> float:
    """How many of these cards show each drawing that has a count, at most, if they are evenly mixed."""
    return max(cards / (len(faces.kinds_with("count")) * len(faces.values_of("count"))), 1)


def join_twins(faces: GameFaces, cards: Sequence[Found], progress: Progress | None = None) -> list[Group]:
    distances, share = _distances(cards, progress), usual_share(faces, len(cards))
    compared = np.isfinite(distances).astype(float)
    distances[compared == 0] = 0
    members = np.eye(len(cards))  # a row for each group
    while True:
        sizes, pairs = members.sum(axis=1), members @ compared @ members.T
        between = members @ distances @ members.T / np.maximum(pairs, 1)
        between += _CROWDING * np.maximum(np.add.outer(sizes, sizes) / share - _SNUG, 0)
        between[(pairs == 0) | np.eye(len(members), dtype=bool)] = np.inf
        if between.min() > _FURTHEST:
            break
        first, second = divmod(int(between.argmin()), len(members))
        members[first] += members[second]
        members = np.delete(members, second, axis=0)
    closest_first = np.argsort(distances.min(axis=1)).tolist()
    return [Group(tuple(cards[i] for i in closest_first if row[i])) for row in members]


def _distances(cards: Sequence[Found], progress: Progress | None) -> Floats:
    """The logarithm of how two cards differ, to the reader and in their edges. Infinite if not compared."""
    faces = np.array([card.features.face[0] for card in cards])
    cosines, distances = faces @ faces.T, np.full((len(cards),) * 2, np.inf)
    for i, card in enumerate(cards):
        for j in _likeliest(cards, i, cosines[i]):
            if np.isinf(distances[i, j]):
                agreement = card.drawing.glance(cards[j].drawing.taught).agreement
                distances[i, j] = distances[j, i] = np.log((1.005 - agreement) * (1.01 - cosines[i, j])) / 2
        if progress:
            progress(i + 1, len(cards))
    return distances


def _likeliest(cards: Sequence[Found], i: int, cosines: Floats) -> list[int]:
    others = [j for j, card in enumerate(cards) if j != i and card.shape.square == cards[i].shape.square]
    by_reader = sorted(others, key=lambda j: -cosines[j])
    by_look = sorted(others, key=lambda j: -cards[i].drawing.resemblance(cards[j].drawing.taught))
    return by_reader[:_NEAREST] + by_look[:_NEAREST]
