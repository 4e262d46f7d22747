import struct

import cv2
import numpy as np
import pytest

from referee.sources import matroska
from referee.sources.video import video_frames
from rules.errors import InputError
from vision.pictures import encode_jpeg


def write_video(path, frames=5):
    """Ten frames a second: the left half white, the right half 40 lighter each frame."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 32))
    for number in range(frames):
        image = np.full((32, 64, 3), 40 * number, np.uint8)
        image[:, :32] = 255
        writer.write(image)
    writer.release()
    return path


def test_frames_come_on_the_clock_of_the_video(tmp_path):
    frames = list(video_frames(write_video(tmp_path / "a.mp4").rename(tmp_path / "Zoë 100%d.mp4")))
    assert [t for t, _ in frames] == [0, 0.1, 0.2, 0.3, 0.4]
    assert [round(image[5, 50, 1] / 40) for _, image in frames] == [0, 1, 2, 3, 4]


def test_an_uneven_rate_is_kept(tmp_path):
    jpeg = encode_jpeg(np.zeros((32, 64, 3), np.uint8))
    times = [0, 0.03, 0.5, 0.54]
    foreign = matroska.header(64, 32).replace(b"referee", b"someone")  # so that FFmpeg reads it
    (tmp_path / "a.mkv").write_bytes(foreign + b"".join(matroska.cluster(t, jpeg) for t in times))
    assert [t for t, _ in video_frames(tmp_path / "a.mkv")] == times


def test_a_turned_phone_video_comes_out_upright(tmp_path):
    data = bytearray(write_video(tmp_path / "a.mp4").read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    (tmp_path / "a.mp4").write_bytes(data)
    _, image = next(video_frames(tmp_path / "a.mp4"))
    assert image.shape == (64, 32, 3)
    assert image[0].min() > 230 and image[-1].max() < 25


@pytest.mark.parametrize(("keep", "cause"), [(None, "cannot be read"), (0, "empty"), (300, "cut off")])
def test_a_bad_file_is_named_at_once(tmp_path, keep, cause):
    if keep is not None:
        (tmp_path / "bad.mp4").write_bytes(write_video(tmp_path / "a.mp4").read_bytes()[:keep])
    with pytest.raises(InputError, match=f"bad.mp4: .*{cause}"):
        video_frames(tmp_path / "bad.mp4")
