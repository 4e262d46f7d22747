"""Puts cards in the order in which people read them."""

import math
import statistics
from collections.abc import Sequence

from vision.flatten import Shape

_STEEPEST = 0.6  # slope of a row
_SAME_ROW = 0.45  # of a card, between its height and that of its row


def in_rows(shapes: Sequence[Shape]) -> list[int]:
    """Their indices: the rows from the top, each from the left. The rows may slant."""
    slope = _slope(shapes)
    heights = [y - slope * x for x, y in (shape.centre.tolist() for shape in shapes)]
    rows: list[list[int]] = []
    for i in sorted(range(len(shapes)), key=heights.__getitem__):
        if rows and heights[i] - statistics.fmean(heights[j] for j in rows[-1]) < _SAME_ROW * shapes[i].size:
            rows[-1].append(i)
        else:
            rows.append([i])
    return [i for row in rows for i in sorted(row, key=lambda j: shapes[j].centre[0])]


def _slope(shapes: Sequence[Shape]) -> float:
    """The usual one from a card to its neighbour on the right."""
    centres, slopes = [shape.centre.tolist() for shape in shapes], []
    for x, y in centres:
        steps = [(u - x, v - y) for u, v in centres if abs(v - y) < _STEEPEST * (u - x)]
        if steps:
            across, down = min(steps, key=lambda step: math.hypot(*step))
            slopes.append(down / across)
    return float(statistics.median(slopes or [0.0]))
