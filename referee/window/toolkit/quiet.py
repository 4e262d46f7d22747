"""Keeps system libraries from printing while they look for a device."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """ALSA and Wayland write lines of errors straight to the terminal, where we have one sentence to say."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # there may be no terminal
            kept = os.dup(2)
            stack.callback(os.close, kept)
            stack.callback(os.dup2, kept, 2)
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        yield
