import io
import struct
import sys

import numpy as np
import PIL.features
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from tests.fuzzing import damaged_bytes
from vision.pictures import decode_picture, encode_jpeg, read_picture, write_picture

ORANGE = PIL.Image.new("RGB", (64, 32), (250, 120, 10))
NOISE = PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8))


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("picture", "kind", "bgr"),
    [
        (ORANGE, "WEBP", (10, 120, 250)),
        (ORANGE.convert("CMYK"), "JPEG", (10, 120, 250)),
        (ORANGE.quantize(), "PNG", (10, 120, 250)),
        (PIL.Image.new("L", (64, 32), 90), "JPEG", (90, 90, 90)),
        (PIL.Image.new("I;16", (64, 32), 90 * 257), "PNG", (90, 90, 90)),
        (PIL.Image.new("RGBA", (64, 32), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (PIL.Image.new("LA", (64, 32), (0, 128)), "PNG", (127, 127, 127)),
    ],
)
def test_every_kind_becomes_bgr(picture, kind, bgr):
    image = decode_picture(saved(picture, kind), "a")
    assert (image.shape, image.dtype) == ((32, 64, 3), np.uint8)
    assert np.abs(image - np.array(bgr)).max() <= 4


@pytest.mark.skipif(not PIL.features.check("avif"), reason="this Pillow has no AVIF")
@pytest.mark.parametrize("brand", [b"avif", b"mif1"])
def test_an_avif_photo_is_read_upright(brand):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    image = decode_picture(saved(ORANGE, "AVIF", exif=exif).replace(b"ftypavif", b"ftyp" + brand), "a")
    assert image.shape == (64, 32, 3) and np.abs(image - np.array((10, 120, 250))).max() <= 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(("longest", "shape"), [(None, (64, 32)), (20, (20, 10)), (500, (64, 32))])
def test_a_turned_photo_comes_out_upright(tmp_path, kind, longest, shape):
    picture = PIL.Image.new("RGB", (64, 32))
    picture.paste("white", (0, 0, 32, 32))
    exif = PIL.Image.Exif()
    exif[0x0112] = 6  # turn clockwise to view
    (tmp_path / "a").write_bytes(saved(picture, kind, exif=exif))
    image = read_picture(tmp_path / "a", longest)
    assert image.shape[:2] == shape
    assert image[0].min() > 240 and image[-1].max() < 15


def test_writing_and_reading_an_accented_path(tmp_path):
    image = np.random.default_rng(0).integers(0, 256, (1100, 1000, 3), np.uint8)  # more than one band
    write_picture(tmp_path / "Zoë" / "Łukasz.BMP", image)
    assert np.array_equal(read_picture(tmp_path / "Zoë" / "Łukasz.BMP"), image)
    with pytest.raises(InputError, match=r"a\.txt.*\.png"):
        write_picture(tmp_path / "a.txt", image)


def claiming(side):
    data = encode_jpeg(np.asarray(ORANGE))
    size = data.index(b"\xff\xc0") + 5
    return data[:size] + struct.pack(">HH", side, side) + data[size + 4 :]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(b"hello", "not a picture", id="text"),
        pytest.param(saved(NOISE, "JPEG")[:-60], "cut off", id="cut JPEG"),
        pytest.param(saved(NOISE, "PNG")[:-60], "cut off", id="cut PNG"),
        pytest.param(claiming(11_000), "120 megapixels", id="large"),
        pytest.param(claiming(60_000), "120 megapixels", id="huge"),
        pytest.param(b"\0\0\0\x18ftypheic\0\0\0\0", "pip install pillow-heif", id="HEIC"),
        pytest.param(None, "cannot be read", id="missing"),
    ],
)
def test_a_bad_file_is_named(tmp_path, monkeypatch, data, cause):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    if data is not None:
        (tmp_path / "photo.jpg").write_bytes(data)
    with pytest.raises(InputError, match=f"photo.jpg: .*{cause}"):
        read_picture(tmp_path / "photo.jpg")


@given(st.one_of(damaged_bytes(saved(NOISE, kind)) for kind in ("JPEG", "PNG", "WEBP", "BMP")))
def test_a_damaged_picture_is_read_or_named(data):
    try:
        assert decode_picture(data, "photo", 100_000).shape[2] == 3
    except InputError as error:
        assert str(error).startswith("photo: ")
