"""What `--source` means, and how to show it without giving a password away."""

import os
import re
from pathlib import Path
from typing import TypeAlias

from rules.errors import InputError

Source: TypeAlias = int | str | Path  # a camera number, a stream URL or PHONE, a video file

PHONE = "phone"
MAX_CAMERA = 63  # OpenCV reads the hundreds as a choice of backend
_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]+://"
_SECRET_FIELD = re.compile(r"(?i)([?&;/][\w=-]{0,80}?(?:pas\w{0,8}|pwd?|token|secret|key|auth)=)[^&]*")
# People type "@" and "/" in passwords unescaped, so everything up to the last "@" goes.
_LOGIN = re.compile(rf"^(\s*{_SCHEME})(?:[^/:]*:.*|[^/]*)@|^[^/\\:]+:(?![/\\]).*@", re.DOTALL)
# Only digits and then a slash prove that what follows the colon is a port.
_MAYBE_PASSWORD = re.compile(rf"^(\s*(?:{_SCHEME})?[^/:]*:(?!/))(.*(?=@)|(?!\d+/).*)", re.DOTALL)
_LOCAL_HOST = r"(?:[0-9.]{7,15}|\[[0-9A-Fa-f:]+\]|localhost|[\w.-]+\.(?:local|lan|home))"
_PLAINLY_A_PORT = re.compile(rf"(?i)\s*(?:{_SCHEME})?{_LOCAL_HOST}:[0-9]{{0,5}}")
_NO_SCHEME = re.compile(rf"(?:[^/\\:]+:.*@)?(?:[\w.-]{{2,}}|{_LOCAL_HOST}):[0-9]{{1,5}}(?:/.*)?")
_UP_TO_PATH = re.compile(rf"(\s*{_SCHEME}[^/?]*@|)(.*)", re.DOTALL)


def parse_source(text: str) -> Source:
    given = text.strip()
    if re.fullmatch(r"-?[0-9]{1,9}", given):
        if not 0 <= int(given) <= MAX_CAMERA:
            raise InputError(f"there is no camera {given}; cameras are numbered from 0 to {MAX_CAMERA}")
        return int(given)
    if device := re.fullmatch(r"/dev/video([0-9]{1,2})", given):
        return parse_source(device[1])
    if given.lower() == PHONE:
        return PHONE
    if scheme := re.match(_SCHEME, given):
        return scheme[0].lower() + given[scheme.end() :]  # a phone's keyboard makes it "Http://"
    return f"http://{given}" if _NO_SCHEME.fullmatch(given) and not os.path.lexists(text) else Path(text)


def split_login(url: str) -> tuple[str, str, str]:
    """The address without its login, the name and the password."""
    scheme, _, rest = url.partition("://")
    if not (login := re.match(r"([^/]*)@|(?![^/:]*:[0-9]+/)([^/:]*:.*)@", rest, re.DOTALL)):
        return url, "", ""
    name, _, password = login[0][:-1].partition(":")
    return f"{scheme}://{rest[login.end() :]}", name, password


def without_password(url: str) -> str:
    """The text without `user:password@` and without the values of fields such as `pwd=` or `token=`."""
    # Fields are sought only past a login, whose password may resemble one.
    fields_dropped = _UP_TO_PATH.sub(lambda parts: parts[1] + _SECRET_FIELD.sub(r"\1", parts[2]), url)
    return _LOGIN.sub(r"\1", fields_dropped)


def masked(typed: str) -> str:
    """An address that is still being typed, with dots for whatever may turn out to be a password."""
    if _PLAINLY_A_PORT.fullmatch(typed):
        return typed
    hidden = _MAYBE_PASSWORD.sub(lambda parts: parts[1] + "•" * len(parts[2]), typed)
    return _SECRET_FIELD.sub(lambda field: field[1] + "•" * (len(field[0]) - len(field[1])), hidden)


def source_name(source: Source) -> str:
    return f"camera {source}" if isinstance(source, int) else without_password(str(source))
