"""Tells a bumped camera from moved cards: after a bump, all the cards have moved together."""

import cv2
import numpy as np

from models.arrays import Floats
from vision.cards.reading import SeenCard
from vision.tracking.tracks import Track

_MOST_TRIES = 60


def find_bump(tracks: list[Track], seen: list[SeenCard]) -> Floats | None:
    """The 3 x 3 change of frame coordinates that puts most of the known cards on the ones now seen."""
    if len(tracks) < 2 or len(seen) < 2:
        return None
    old = np.array([track.shape.centre for track in tracks])
    new = np.array([card.shape.centre for card in seen])
    size = float(np.median([track.shape.size for track in tracks]))
    alike = np.array([[track.could_be(card) for card in seen] for track in tracks])

    def pairs(moved: Floats, tolerance: float) -> tuple[Floats, Floats]:
        apart = np.where(alike, np.linalg.norm(moved[:, None] - new, axis=2), np.inf)
        near = apart.min(axis=1) < tolerance * size
        return old[near], new[apart.argmin(axis=1)[near]]

    shifts = [new[j] - old[i] for i, j in np.argwhere(alike)[:_MOST_TRIES]]
    before, after = max(
        (pairs(old + shift, 0.5) for shift in shifts), key=lambda p: len(p[0]), default=(old[:0],) * 2
    )
    change = np.eye(3)
    for _ in range(2):
        if len(before) < 2:
            return None
        fitted, _ = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.3 * size)
        if fitted is None:
            return None
        change[:2] = fitted
        before, after = pairs(old @ change[:2, :2].T + change[:2, 2], 0.4)
    in_place = len(pairs(old, 0.12)[0])
    return change if len(before) >= max(2, 0.6 * min(len(old), len(new)), 2 * in_place + 1) else None
