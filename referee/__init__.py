"""Commands, camera, the game in progress, window, sound and saving."""

import models as _models  # noqa: F401  (sets the environment before OpenCV loads)
