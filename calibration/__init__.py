"""Teaching a deck, the deck file, camera advice and printing."""

import models as _models  # noqa: F401  (sets the environment before OpenCV loads)
