"""Finds how a new picture lies on the table, from the cards that lie there."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from models.arrays import Floats, Points
from rules.faces import Card
from vision.flatten import Shape, moved

_FITS = 0.55  # card sizes between where a card lay and where it is put
_ELSEWHERE = 2.5  # the same, past which two placings are different ones
_ENOUGH, _MARGIN = 1.9, 0.9  # in cards that fit; twins and backs count for less
_MOST_TRIES = 300


def placing(
    lay: Sequence[tuple[Card, Points]], seen: Sequence[tuple[Card, Shape]], as_before: Floats | None
) -> Floats | None:
    """From pixels to the table. None unless one way puts the cards where they lay, by a margin.

    `as_before` needs no margin over its mirror image, or over a turn that the backs alone allow.
    """
    alike = np.array([[old == new for old, _ in lay] for new, _ in seen], bool).reshape(len(seen), len(lay))
    if not alike.any():
        return None
    pixels, spots = np.array([shape.centre for _, shape in seen]), np.array([at for _, at in lay])
    size = float(np.median([shape.size for _, shape in seen]))
    weights = 1 / np.maximum(alike.sum(axis=1), 1)

    def fitting(change: Floats) -> tuple[float, Points, Points]:
        apart = np.where(alike, np.linalg.norm(moved(pixels, change)[:, None] - spots, axis=2), np.inf)
        near = apart.min(axis=1) < _FITS * size * _zoom(change)
        return float(weights[near].sum()), pixels[near], spots[apart.argmin(axis=1)[near]]

    tries = [_refined(change, *fitting(change)[1:]) for change in _through_two(pixels, spots, alike, weights)]
    scored = sorted(((fitting(change)[0], change) for change in tries), key=lambda pair: -pair[0])
    most, best = scored[0] if scored else (0.0, np.eye(3))
    if as_before is not None and fitting(as_before)[0] > max(most - _MARGIN, _MARGIN):
        return as_before
    corners = pixels.mean(axis=0) + np.array([[3, 0], [0, 3], [-3, 0], [0, -3]]) * size
    far = _ELSEWHERE * size * _zoom(best)
    rivals = (n for n, other in scored if np.abs(moved(corners, other) - moved(corners, best)).max() > far)
    return best if most > _ENOUGH and most - next(rivals, 0.0) > _MARGIN else None


def _through_two(pixels: Points, spots: Points, alike: Floats, weights: Floats) -> Iterator[Floats]:
    """Each turn, zoom and shift that puts two cards on cards of their faces, mirrored or not."""
    pairs = sorted(np.argwhere(alike).tolist(), key=lambda pair: -weights[pair[0]])
    for (a, i), (b, j) in islice(combinations(pairs, 2), _MOST_TRIES):
        for mirror in (1, -1):
            here, other = (complex(x, y * mirror) for x, y in pixels[[a, b]])
            there, beyond = (complex(x, y) for x, y in spots[[i, j]])
            if here != other and there != beyond:
                turn = (beyond - there) / (other - here)
                shift = there - turn * here
                rows = (
                    [turn.real, -turn.imag * mirror, shift.real],
                    [turn.imag, turn.real * mirror, shift.imag],
                )
                yield np.array([*rows, [0, 0, 1]])


def _refined(change: Floats, pixels: Points, spots: Points) -> Floats:
    """Another camera has another slant, which takes four cards that are not in a line to tell."""
    spread = np.linalg.svd(pixels - pixels.mean(axis=0), compute_uv=False) if len(pixels) > 3 else (1, 0)
    if spread[1] < spread[0] / 4:
        return change
    fitted = np.linalg.lstsq(np.column_stack([pixels, np.ones(len(pixels))]), spots, rcond=None)[0]
    return np.vstack([fitted.T, [0, 0, 1]]) if _zoom(fitted.T) > _zoom(change) / 2 else change


def _zoom(change: Floats) -> float:
    return float(np.sqrt(abs(np.linalg.det(change[:2, :2]))))
