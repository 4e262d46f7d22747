"""The tower as it stood at its tallest."""

from functools import lru_cache

import numpy as np

from models.arrays import Image
from referee.games.tower.view import Portrait
from referee.play.clips import decoded


@lru_cache(maxsize=1)
def close_up(portrait: Portrait) -> Image:
    """The tower with some room around it."""
    image = decoded(portrait.jpeg)
    left, top, right, bottom = np.array(portrait.box or (0, 0, 1, 1)) * (image.shape[1::-1] * 2)
    reach = max(0.7 * (bottom - top), 0.25 * len(image))
    x, y = (left + right) / 2, (top + bottom) / 2
    return image[max(int(y - reach), 0) : int(y + reach), max(int(x - 1.5 * reach), 0) : int(x + 1.5 * reach)]
