"""Tells a frozen camera from a still table."""

import numpy as np

from models.arrays import Image

_NOISY = 0.5  # the share of pixels that changed
_RUN = 10  # frames; a codec renews the whole picture too, but only now and then


class Repeats:
    """A sensor never gives one frame twice. A video codec does so for seconds, also in a virtual camera."""

    def __init__(self) -> None:
        self._image: Image | None = None
        self._since = 0.0
        self._noisy_run = 0

    @property
    def from_sensor(self) -> bool:
        """Whether the frames were full of noise until they began to repeat."""
        return self._noisy_run >= _RUN

    def see(self, t: float, image: Image) -> float | None:
        """For how long this very picture has been coming; None if it is new."""
        before, changed = self._image, 1.0
        if before is not None and before.shape == image.shape:
            changed = float(np.mean(image[::32, ::4] != before[::32, ::4]))
            if not changed and np.array_equal(image, before):
                return t - self._since
        self._image, self._since = image, t
        self._noisy_run = self._noisy_run + 1 if changed > _NOISY else 0
        return None
