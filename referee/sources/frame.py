"""A picture with its time."""

from dataclasses import dataclass

import cv2

from models.arrays import Image
from vision.pictures import decode_picture

# The game reads these pixels too, so the quality is as high as a busy table allows within 3 GB an hour.
_COMPACT = (cv2.IMWRITE_JPEG_QUALITY, 70, cv2.IMWRITE_JPEG_OPTIMIZE, 1)


@dataclass(frozen=True, eq=False)
class Frame:
    t: float  # seconds since the source was opened
    image: Image  # shared: copy it before drawing on it
    jpeg: bytes | None = None  # if set, `image` is exactly what these bytes decode to

    def recordable(self) -> "Frame":
        """This frame after compression, so that a game and its replay see the very same pixels."""
        if self.jpeg is not None:
            return self
        jpeg = cv2.imencode(".jpg", self.image, _COMPACT)[1].tobytes()
        return Frame(self.t, decode_picture(jpeg, "a frame"), jpeg)
