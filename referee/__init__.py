"""Commands, camera, the game in progress, window, sound and saving."""

import sys
from pathlib import Path

# `python -m referee` puts the current folder first, where a stray models.py would hide our package.
_HOME = str(Path(__file__).parent.parent)
if sys.argv[:1] == ["-m"] and sys.path[0] != _HOME:
    sys.path.append(sys.path.pop(0))

import models as _models  # noqa: E402, F401  (sets the environment before OpenCV loads)
