"""Cuts whole JPEG pictures out of a stream of bytes, whatever lies between them.

Camera apps get the boundaries and lengths of a multipart answer wrong in many ways, so those are not read.
"""

_START = b"\xff\xd8\xff"
_END, _SCAN = b"\xff\xd9", 0xDA


def take_newest(received: bytearray) -> bytes | None:
    """Removes all whole pictures from the front, and gives the last of them."""
    newest = None
    while (start := received.find(_START)) >= 0:
        del received[:start]
        scan = _past_headers(received)
        if scan is None or (end := received.find(_END, scan)) < 0:
            break
        if (next_start := received.find(_START, scan, end)) >= 0:  # this one was cut off
            del received[:next_start]
        else:
            newest = bytes(received[: end + 2])
            del received[: end + 2]
    return newest


def _past_headers(jpeg: bytearray) -> int | None:
    """Headers are skipped by their lengths, as a thumbnail in them has an end of its own."""
    at = 2
    while at + 4 <= len(jpeg):
        if jpeg[at] != 0xFF or jpeg[at + 1] == _SCAN:
            return at
        at += 1 if jpeg[at + 1] == 0xFF else 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return None
