"""A video file as frames on the video's own clock."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from models.arrays import Image
from referee.sources import matroska
from referee.sources.capture import frame_pixels, open_file
from referee.sources.names import source_name
from rules.errors import InputError
from vision.pictures import decode_picture

MAX_FRAME_PIXELS = 40_000_000  # 8K


def video_frames(
    path: Path | str, wanted: Callable[[float], bool] = lambda t: True
) -> Iterator[tuple[float, Image]]:
    """Upright frames with rising times in seconds. A bad file raises InputError here, not later.

    At a time that is not `wanted`, the frame before may come again.
    """
    name = source_name(path)
    path = Path(path)
    try:
        with path.open("rb") as file:
            head = file.read(matroska.HEADER_SIZE)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}") from None
    if not head:
        raise InputError(f"{name}: the file is empty")
    frames = _recorded(path, name) if matroska.is_recording(head) else _decoded(path, name, wanted)
    first = next(frames, None)
    if first is None:
        raise InputError(f"{name}: is not a video that can be read, or it is cut off")
    return itertools.chain([first], frames)


def _recorded(path: Path, name: str) -> Iterator[tuple[float, Image]]:
    # Not through FFmpeg, whose pixels differ slightly from those that the live game saw.
    try:
        with path.open("rb") as file:
            file.seek(matroska.HEADER_SIZE)
            for t, jpeg in matroska.read_clusters(file):
                with contextlib.suppress(InputError):  # a power cut can leave a frame blank
                    yield t, decode_picture(jpeg, name, MAX_FRAME_PIXELS)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}") from None


def _decoded(path: Path, name: str, wanted: Callable[[float], bool]) -> Iterator[tuple[float, Image]]:
    capture = open_file(path)
    if capture is None:
        return
    try:
        if frame_pixels(capture) > MAX_FRAME_PIXELS:
            raise InputError(f"{name}: its frames exceed the limit of {MAX_FRAME_PIXELS / 1e6:g} megapixels")
        rate = capture.get(cv2.CAP_PROP_FPS)
        step = 1 / rate if 0.1 <= rate <= 1000 else 1 / 30
        last, image = -step, None
        while capture.grab():
            # Phones film at an uneven rate, so the nominal one is only for frames without a usable time.
            t = round(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 6)
            last = t if t > last and t >= 0 else round(last + step, 6)
            if image is None or wanted(last):
                unpacked, image = capture.retrieve()
                if not unpacked:
                    return
            yield last, image
    finally:
        capture.release()
