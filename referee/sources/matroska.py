"""The video format of a recording: JPEG frames in a Matroska file, each with its own time.

OpenCV's writer knows only a fixed rate and size, and loses its last frames or the whole file in a
crash. This file is only ever appended to, so any prefix of it is a video that ordinary players show.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

_WRITER = b"table-referee recording 1"
_MAX_JPEG = 50_000_000


def _element(identifier: int, *parts: bytes | int) -> bytes:
    """Sizes and numbers always take eight bytes, which gives every field a fixed offset."""
    body = b"".join(part.to_bytes(8) if isinstance(part, int) else part for part in parts)
    return identifier.to_bytes((identifier.bit_length() + 7) // 8) + b"\1" + len(body).to_bytes(7) + body


def header(width: int, height: int) -> bytes:
    document = _element(0x1A45DFA3, _element(0x4282, b"matroska"), _element(0x4287, 2), _element(0x4285, 2))
    endless_segment = bytes.fromhex("18538067 01ffffffffffffff")
    in_milliseconds = _element(0x2AD7B1, 1_000_000)
    info = _element(0x1549A966, in_milliseconds, _element(0x4D80, _WRITER), _element(0x5741, _WRITER))
    number, uid, is_video = _element(0xD7, 1), _element(0x73C5, 1), _element(0x83, 1)
    size = _element(0xE0, _element(0xB0, width), _element(0xBA, height))
    track = _element(0xAE, number, uid, is_video, _element(0x86, b"V_MJPEG"), size)
    return document + endless_segment + info + _element(0x1654AE6B, track)


def cluster(t: float, jpeg: bytes) -> bytes:
    """One frame. Players get its time in milliseconds; the exact time rides in padding that they skip."""
    exact = _element(0xEC, struct.pack(">d", t))
    keyframe = _element(0xA3, b"\x81\0\0\x80", jpeg)
    return _element(0x1F43B675, _element(0xE7, round(t * 1000)), exact, keyframe)


HEADER_SIZE = len(header(0, 0))
_CLUSTER = struct.Struct(">4s34xd2x7s4x")  # identifier, exact time, size of the block


def is_recording(head: bytes) -> bool:
    """Whether a file that starts with these `HEADER_SIZE` bytes is ours, as we wrote it."""
    before_size = header(0, 0).index(b"\xb0\1")
    return head[:before_size] == header(0, 0)[:before_size]


def read_clusters(file: BinaryIO) -> Iterator[tuple[float, bytes]]:
    """The frames that follow the header, up to the first that a crash left incomplete."""
    while len(head := file.read(_CLUSTER.size)) == _CLUSTER.size:
        identifier, t, block = _CLUSTER.unpack(head)
        size = int.from_bytes(block) - 4
        if identifier != b"\x1f\x43\xb6\x75" or not 0 < size <= _MAX_JPEG or not 0 <= t < 1e9:
            return
        jpeg = file.read(size)
        if len(jpeg) < size:
            return
        yield t, jpeg
