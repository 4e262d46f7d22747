"""Picture files in, upright BGR pixels out, and back."""

import contextlib
import importlib
import io
import math
import warnings
from functools import cache
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from models.arrays import Image
from rules.errors import InputError

MAX_PIXELS = 120_000_000
_BAND = 2_100_000  # pixels that are converted at once
# Not all that Pillow knows: it would hand EPS to another program.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", "HEIF")
_UNKNOWN = (
    "is not a picture that can be read; use JPEG, PNG, WebP or AVIF. For an iPhone's HEIC, export it as JPEG "
    "or run `pip install pillow-heif` (with uv: `uv run --with pillow-heif referee ...`)"
)
_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")


def read_picture(path: Path | str, longest: int | None = None) -> Image:
    """The picture, reduced if its longer side exceeds `longest`. A large JPEG is then decoded small."""
    try:
        with Path(path).open("rb") as file:
            return _decode(file, str(path), MAX_PIXELS, longest)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None


def decode_picture(data: bytes, name: str, max_pixels: int = MAX_PIXELS) -> Image:
    """A picture held in memory. `name` is for the message when it is refused."""
    return _decode(io.BytesIO(data), name, max_pixels, None)


def encode_jpeg(image: Image, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def encode_picture(path: Path, image: Image) -> bytes:
    """In the format that the name ends in."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(_SUFFIXES)}")
    encoded, data = cv2.imencode(path.suffix.lower(), image)
    if not encoded:
        raise InputError(f"{path}: the picture does not fit this format; use .png")
    return data.tobytes()


def write_picture(path: Path | str, image: Image) -> None:
    """Makes the folder if needed."""
    path = Path(path)
    data = encode_picture(path, image)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)  # imwrite cannot open accented paths on Windows
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None


def _decode(file: BinaryIO, name: str, max_pixels: int, longest: int | None) -> Image:
    if not file.read(1):
        raise InputError(f"{name}: the file is empty")
    too_large = InputError(f"{name}: has more than the limit of {max_pixels / 1e6:g} megapixels")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata, and about sizes, which we limit ourselves
            picture = PIL.Image.open(file, formats=_formats())
            if picture.width * picture.height > max_pixels:
                raise too_large
            return _pixels(picture, longest)
    except InputError:
        raise
    except (PIL.Image.DecompressionBombError, MemoryError):
        raise too_large from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{name}: {_UNKNOWN}") from None
    except Exception as error:  # the decoders raise a dozen kinds for damaged data
        raise InputError(f"{name}: the picture is damaged or cut off ({error})") from None


@cache
def _formats() -> list[str]:
    """Those that this Pillow can read."""
    with contextlib.suppress(ImportError):  # optional, because its wheels are under the GPL
        importlib.import_module("pillow_heif").register_heif_opener()
    PIL.Image.init()
    return [name for name in _FORMATS if name in PIL.Image.OPEN]


def _pixels(picture: PIL.Image.Image, longest: int | None) -> Image:
    if longest is not None and (scale := longest / max(picture.size)) < 1:
        picture.draft(None, (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    picture.load()
    with contextlib.suppress(Exception):  # damaged EXIF data must not cost us a whole picture
        PIL.ImageOps.exif_transpose(picture, in_place=True)
    # Converting in bands spares the two or three full copies that would take a large picture past 1 GB.
    width, height = picture.size
    rows = max(1, _BAND // width)
    if rows >= height:
        image = _bgr(picture)
    else:
        image = np.empty((height, width, 3), np.uint8)
        for top in range(0, height, rows):
            image[top : top + rows] = _bgr(picture.crop((0, top, width, min(top + rows, height))))
    if longest is not None and (scale := longest / max(width, height)) < 1:
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return image


def _bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion clips to white
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).clip(0, 255).astype(np.uint8))
    if picture.has_transparency_data:
        paper = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(paper, picture.convert("RGBA"))
    rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
    return cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)


def shrink(frame: Image, scale: float) -> Image:
    """Resize without aliasing. Halving first is several times quicker than one area resize."""
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    while frame.shape[1] >= 2 * size[0] and frame.shape[0] >= 2 * size[1]:
        frame = cv2.resize(frame, (frame.shape[1] // 2, frame.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
        if frame.shape[1::-1] == size:
            return frame
    return cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR)
