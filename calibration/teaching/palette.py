"""Sorts the coloured cards of a spread by colour.

Decks show their colour in different places, so several views of it are clustered. The one that is clear
about the most cards wins, unless it gives a drawing one colour more often than a box would.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from calibration.teaching.finding import Found
from calibration.teaching.twins import Group
from models.arrays import Floats
from vision.cards.ink import Ink

Tint: TypeAlias = tuple[int, bool]  # the number of a colour, and whether that is sure

_STARTS, _ROUNDS = 8, 8  # of k-means
_CLEAR = 1.6  # times that the next colour must lie further off than a card's own
_CROWDED = 2  # clear cards that one card too many of a colour weighs
_SEES_COLOUR = 0.8  # of the cards


def sort_by_colour(groups: Sequence[Group], known: Mapping[Found, int], colours: int) -> dict[Found, Tint]:
    cards = [card for group in groups for card in group.cards]
    if colours == 1 or len(cards) < colours:
        return {card: (known.get(card, 0), colours == 1 or card in known) for card in cards}
    fixed = {cards.index(card): colour for card, colour in known.items() if card in cards}
    by_reader = _spread_to_one(np.array([card.features.colour[0] for card in cards]))
    by_ink = _spread_to_one(np.vstack([_ink_against_twins(group) for group in groups]))
    by_rim = _spread_to_one(
        np.array([Ink.of(card.drawing.taught.crop, card.shape.square).rims.ravel() for card in cards])
    )
    by_twins = _spread_to_one(np.vstack([_colour_against_twins(group) for group in groups]))
    # The reader sees a colour that fills a symbol or a card, and the ink one that shows in a detail.
    views = (by_reader, by_twins, by_ink, by_rim, np.hstack([by_reader, by_ink]))
    distances = max((_clustered(view, fixed, colours) for view in views), key=partial(_merit, groups))
    chosen = distances.argmin(axis=1)
    sure = _leads(distances) > _CLEAR
    agreed = (
        _distances(by_reader, _means(by_reader, chosen, np.zeros((colours, by_reader.shape[1])))).argmin(
            axis=1
        )
        == chosen
    )
    # Where the reader sees this deck's colours it must agree. Elsewhere the ink needs twins in every colour.
    twinned = np.array([len(group.cards) >= colours for group in groups for _ in group.cards])
    sure &= agreed if agreed.mean() > _SEES_COLOUR else twinned
    return {card: (fixed.get(i, int(chosen[i])), i in fixed or bool(sure[i])) for i, card in enumerate(cards)}


def _merit(groups: Sequence[Group], distances: Floats) -> float:
    ends, colours = np.cumsum([len(group.cards) for group in groups])[:-1], distances.shape[1]
    crowded = sum(
        np.maximum(np.bincount(own) - math.ceil(len(own) / colours), 0).sum()
        for own in np.split(distances.argmin(axis=1), ends)
    )
    sizes = [len(group.cards) for group in groups]
    whole_box = 2 * max(map(sizes.count, sizes)) > len(sizes)  # a handful of cards is uneven by chance
    return float((_leads(distances) > _CLEAR).sum() - _CROWDED * crowded * whole_box)


def _colour_against_twins(group: Group) -> Floats:
    """The reader's colour without what the drawing adds to it."""
    return np.asarray(np.array([card.features.colour[0] for card in group.cards]) - group.features.colour)


def _ink_against_twins(group: Group) -> Floats:
    """For each card, how its hue departs from the group's, at the places where the group's hues differ."""
    first = group.cards[0]
    alike = [card if card.shape.square == first.shape.square else first for card in group.cards]
    laid = [first.drawing.glance(card.drawing.taught).crop for card in alike]
    inks = [Ink.of(crop, first.shape.square) for crop in laid]
    departures = np.array([ink.hues for ink in inks])
    departures -= (
        departures.max(axis=0) + departures.min(axis=0)
    ) / 2  # the same, however many twins there are
    weights = inks[0].weights * (departures**2).sum(axis=(0, 2)) ** 2
    return np.asarray(np.einsum("c,nch->nh", weights / (weights.sum() + 1e-12), departures))


def _spread_to_one(rows: Floats) -> Floats:
    return np.asarray(rows / (np.sqrt(rows.var(axis=0).sum()) + 1e-9))


def _clustered(rows: Floats, fixed: Mapping[int, int], colours: int) -> Floats:
    """Each row's distance to each colour's mean. A known card stays with its colour."""
    rng, results = np.random.default_rng(0), []
    for _ in range(_STARTS):
        starts = dict(enumerate(rng.choice(len(rows), colours, replace=False).tolist()))
        means = rows[list((starts | {colour: row for row, colour in fixed.items()}).values())]
        for _ in range(_ROUNDS):
            distances = _distances(rows, means)
            chosen = distances.argmin(axis=1)
            chosen[list(fixed)] = list(fixed.values())
            means = _means(rows, chosen, means)
        results.append(distances)
    return min(results, key=lambda distances: (distances.min(axis=1) ** 2).sum())


def _means(rows: Floats, chosen: Floats, if_empty: Floats) -> Floats:
    return np.array(
        [rows[chosen == c].mean(axis=0) if c in chosen else old for c, old in enumerate(if_empty)]
    )


def _distances(rows: Floats, means: Floats) -> Floats:
    return np.asarray(np.linalg.norm(rows[:, None] - means, axis=2))


def _leads(distances: Floats) -> Floats:
    own, following = np.sort(distances, axis=1)[:, :2].T
    return np.asarray(following / (own + 0.05))
