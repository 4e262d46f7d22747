"""Uses a card's own paper as the white reference, in decks where all colours share one paper."""

from collections import defaultdict
from collections.abc import Iterable

import cv2
import numpy as np

from models.arrays import Floats, Image

_SAME_PAPER = 0.25  # in logarithms of the colour channels


def paper_of(crop: Image) -> Floats:
    """Blue, green and red of the lighter part of the card."""
    inset = len(crop) // 6
    return np.asarray(np.percentile(crop[inset:-inset:2, inset:-inset:2].reshape(-1, 3), 70, axis=0) + 2)


def balanced(crop: Image) -> Image:
    paper = paper_of(crop)
    return cv2.transform(crop, np.diag(paper.max() / paper))


def one_paper(crops: Iterable[tuple[str, Image]]) -> bool:
    """Whether the crops of every colour show the same nearly white paper."""
    tints = defaultdict(list)
    for colour, crop in crops:
        paper = paper_of(crop)
        tints[colour].append(np.log(paper / paper.mean()))
    typical = np.array([np.median(group, axis=0) for group in tints.values()])
    return len(typical) > 1 and max(np.ptp(typical, axis=0).max(), np.abs(typical).max()) < _SAME_PAPER
