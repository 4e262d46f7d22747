"""What `--source` means, and how to show it without giving a password away."""

import os
import re
from pathlib import Path
from typing import TypeAlias

from referee.sources.addresses import LOCAL_HOST, SCHEME, shown
from rules.errors import InputError

Source: TypeAlias = int | str | Path  # a camera number, a stream URL or PHONE, a video file

PHONE = "phone"
MAX_CAMERA = 63  # OpenCV reads the hundreds as a choice of backend
_PORT = r":[0-9]{1,5}"
# An address without a scheme has a login, a port, or a host that no file is called after.
_NO_SCHEME = re.compile(
    rf"(?:[^/\\:]+:(?![/\\]).*@[\w.-]+|(?:[^/\\:]+:.*@)?{LOCAL_HOST}|[\w.-]{{2,}}(?={_PORT}))(?:{_PORT})?(?:[/?].*)?",
    re.IGNORECASE,
)
_ADDRESS_LIKE = re.compile(r"[?=]|^\s*[^/\\:]{2,}:(?:/|.*@)")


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
    if scheme := re.match(SCHEME, given):
        return scheme[0].lower() + given[scheme.end() :]  # a phone's keyboard makes it "Http://"
    return f"http://{given}" if _NO_SCHEME.fullmatch(given) and not os.path.lexists(text) else Path(text)


def split_login(url: str) -> tuple[str, str, str]:
    """The address without its login, the name and the password."""
    scheme, _, rest = url.partition("://")
    if not (login := re.match(r"([^/]*)@|(?![^/:]*:[0-9]+/)([^/:]*:.*)@", rest, re.DOTALL)):
        return url, "", ""
    name, _, password = login[0][:-1].partition(":")
    return f"{scheme}://{rest[login.end() :]}", name, password


def source_name(source: Source) -> str:
    """Safe to show, also if a mistyped address was taken for a file."""
    if isinstance(source, int):
        return f"camera {source}"
    name = str(source)
    return shown(name) if _ADDRESS_LIKE.search(name) and not os.path.lexists(name) else name
