"""Writes a file where the user asked for one, without losing what was there."""

import itertools
import os
import shutil
from pathlib import Path

from calibration.files import write_atomically
from rules.errors import InputError


def write_keeping(path: Path, data: bytes) -> Path | None:
    """Gives the copy, such as `NAME.earlier.pdf`, if the path held other contents."""
    kept = None
    try:
        if path.is_file() and (path.stat().st_size != len(data) or path.read_bytes() != data):
            marks = ("earlier" if number == 1 else f"earlier-{number}" for number in itertools.count(1))
            copies = (path.with_name(f"{path.stem}.{mark}{path.suffix}") for mark in marks)
            kept = next(copy for copy in copies if not os.path.lexists(copy))
            shutil.copy2(path, kept)
    except OSError as error:
        raise InputError(f"{path}: was left as it is, as no copy can be kept: {error}") from None
    write_atomically(path, data)
    return kept
