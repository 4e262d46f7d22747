"""Joins the cards of a spread that show the same drawing, in whatever colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.decks.deck import Progress
from calibration.teaching.finding import Found
from models.arrays import Floats
from models.networks import Features, threshold
from vision.cards.faces import LOOSEST

_BY_READER, _BY_LOOK = 3, 2  # the most alike cards that each card is compared with
# The limit is this many times the usual difference between twins, or at least that.
_SPREAD, _STRICTEST = 5, 0.02


@dataclass(frozen=True, eq=False)
class Group:
    """Cards with one drawing. The first is the clearest."""

    cards: tuple[Found, ...]
    sure: bool = True  # False for a card that is as much like another drawing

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


def join_twins(cards: Sequence[Found], progress: Progress | None = None) -> list[Group]:
    faces = np.array([card.features.face[0] for card in cards])
    differences = np.full((len(cards),) * 2, np.inf)
    likeliest = []
    for i, card in enumerate(cards):
        likeliest.append(_likeliest(cards, i, faces @ faces[i]))
        for j in likeliest[i]:
            if np.isinf(differences[i, j]):
                differences[i, j] = differences[j, i] = card.drawing.glance(
                    cards[j].drawing.taught
                ).difference
        if progress:
            progress(i + 1, len(cards))
    nearest = differences.min(axis=1, initial=np.inf)
    twins = nearest[nearest < LOOSEST]
    limit = float(np.clip(_SPREAD * np.percentile(twins, 75), _STRICTEST, LOOSEST)) if len(twins) else LOOSEST
    alike = differences < limit
    # A card on its own may only have a loose outline, or lie in a shadow.
    for i in np.flatnonzero(~alike.any(axis=1)).tolist():
        for j in likeliest[i]:
            laid = cards[j].drawing.closest(cards[i].drawing.taught, limit)
            if laid.difference < LOOSEST:
                alike[i, j] = alike[j, i] = True
                break
    return [
        Group(tuple(cards[i] for i in sorted(members, key=nearest.__getitem__)))
        for members in _connected(alike)
    ]


def _likeliest(cards: Sequence[Found], i: int, cosines: Floats) -> list[int]:
    others = [j for j in range(len(cards)) if j != i]
    by_reader = sorted(others, key=lambda j: -cosines[j])[:_BY_READER]
    by_look = sorted(others, key=lambda j: -cards[i].drawing.resemblance(cards[j].drawing.taught))
    return by_reader + [j for j in by_look if j not in by_reader][:_BY_LOOK]


def _connected(alike: Floats) -> list[list[int]]:
    reached = alike | np.eye(len(alike), dtype=bool)
    for _ in range(len(alike).bit_length()):
        reached = reached.astype(np.float32) @ reached > 0
    return [
        list(members) for members in dict.fromkeys(tuple(np.flatnonzero(row).tolist()) for row in reached)
    ]
