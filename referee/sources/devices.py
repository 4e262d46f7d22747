"""The cameras that the system knows, by name. Listing them switches none on."""

import sys

import cv2

from referee.sources.names import MAX_CAMERA

_FAILURES = (ImportError, OSError, RuntimeError, ValueError)


def backends() -> list[int]:
    # DirectShow first: Media Foundation takes seconds to open, and again for each setting.
    known = {
        "win32": [cv2.CAP_DSHOW, cv2.CAP_MSMF],
        "linux": [cv2.CAP_V4L2],
        "darwin": [cv2.CAP_AVFOUNDATION],
    }
    return known.get(sys.platform, [cv2.CAP_ANY])


def list_cameras(backend: int | None = None) -> dict[int, str]:
    """Names by number, the likeliest first. Each backend numbers them in its own way.

    Empty if the system cannot list them; a camera may then still open by its number.
    """
    try:
        return _listed(backend)
    except _FAILURES:
        return {}


def listing_problem() -> str | None:
    try:
        _listed(None)
    except _FAILURES as error:
        return f"the cameras cannot be listed by name: {error}"
    return None


def _listed(backend: int | None) -> dict[int, str]:
    from cv2_enumerate_cameras import enumerate_cameras  # slow to load on macOS

    found = enumerate_cameras(backends()[0] if backend is None else backend)
    names = {camera.index: _tidy(camera.name) for camera in found if camera.index <= MAX_CAMERA}
    # A virtual camera shows nothing but a logo until its program runs.
    return dict(sorted(names.items(), key=lambda camera: ("virtual" in camera[1].lower(), camera[0])))


def _tidy(name: str | None) -> str:
    """Linux repeats a name until 31 characters are full: "Integrated Camera: Integrated C"."""
    first, _, rest = (name or "").strip().partition(": ")
    return first if first.startswith(rest) else f"{first}: {rest}"
