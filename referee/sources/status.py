"""How a source of frames is doing."""

from enum import Enum

from referee.words.catalogue import later


class Status(Enum):
    """The value says it in English, after the source's name."""

    OPENING = later("opening")
    LIVE = "live"
    STALLED = later("the picture has stopped or is frozen")
    LOST = later("connection lost; reconnecting")
    ENDED = later("the video has ended; holding its last frame")
    UNREADABLE = later("the rest of the video cannot be read")

    UNAVAILABLE = later("not found, or in use by another program")
    NEEDS_PERMISSION = later("no permission: join the group 'video', then log in again")
    BLOCKED_BY_MACOS = later("allow your terminal in System Settings > Privacy & Security > Camera")
    BLOCKED_BY_WINDOWS = later(
        "in use by another program, or off for desktop apps in Settings > Privacy & security > Camera"
    )

    NO_ANSWER = later("no answer; start the camera's app, on the same Wi-Fi as this laptop")
    NEEDS_PASSWORD = later("needs the right name and password (401): type name:password@ before the address")
    UNKNOWN_LOGIN = later("asks for an unknown kind of login; set it to Basic, or to Digest with MD5")
    UNTRUSTED = later("its certificate is self-signed or not valid; use its http:// address")
    NO_PICTURE = later("answers, but with no picture; check the address, and close other viewers")
    NEEDS_FFMPEG = later("this system cannot play such a stream; use its MJPEG address, or choose Phone")

    NO_PHONE = later("waiting for the phone; F7 shows the code")
    PHONE_LOST = later("connection lost; unlock the phone and show its page, or press F7 for the code")

    @property
    def usable(self) -> bool:
        """Whether the last frame may be judged from."""
        return self in (Status.LIVE, Status.ENDED)


class OpeningError(Exception):
    """A camera or stream did not open, for a known cause."""

    def __init__(self, status: Status) -> None:
        super().__init__(status.value)
        self.status = status
