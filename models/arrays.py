"""Names for the array types that cross package borders."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs do not keep element types, so the names document them instead.
Image: TypeAlias = NDArray[Any]  # uint8, height x width x BGR, unless a name says grey
Mask: TypeAlias = NDArray[Any]  # height x width; bool, or uint8 with 0 for "no"
Floats: TypeAlias = NDArray[Any]
Points: TypeAlias = NDArray[Any]  # float, n x (x, y)
Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom; fractions of the picture
Window: TypeAlias = tuple[int, int, int, int]  # the same, in pixels


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))
