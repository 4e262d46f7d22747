"""Frames in, cards and towers out. No window and no rules of play."""

import models as _models  # noqa: F401  (sets the environment before OpenCV loads)
