"""What a phone is used for."""

from enum import StrEnum


class Role(StrEnum):
    """The value names its files in `pages`."""

    CAMERA = "camera"
    SCOREBOARD = "scoreboard"
