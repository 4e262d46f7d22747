"""A picture with its time."""

from dataclasses import dataclass

import cv2

from models.arrays import Image
from vision.pictures import decode_picture

# The game reads these pixels too, so they are as fine as they can be. Of a quick camera's frames at most
# every other one is looked at and kept. A slow one's must be coarser to take half the space.
_FINE, _COARSE, _QUICK = 85, 70, 20  # JPEG qualities, and frames a second


@dataclass(frozen=True, eq=False)
class Frame:
    t: float  # seconds since the source was opened
    image: Image  # shared: copy it before drawing on it
    jpeg: bytes | None = None  # if set, `image` is exactly what these bytes decode to

    def recordable(self, fps: float = 0.0) -> "Frame":
        """This frame after compression, so that a game and its replay see the very same pixels."""
        if self.jpeg is not None:
            return self
        settings = (
            cv2.IMWRITE_JPEG_QUALITY,
            _FINE if fps > _QUICK else _COARSE,
            cv2.IMWRITE_JPEG_OPTIMIZE,
            1,
        )
        jpeg = cv2.imencode(".jpg", self.image, settings)[1].tobytes()
        return Frame(self.t, decode_picture(jpeg, "a frame"), jpeg)
