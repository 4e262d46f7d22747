"""The parts of a stream's address that are known to be harmless. Only those are shown or stored.

Cameras take secrets anywhere: before the host, in the path, and in fields of any name. So a part counts as
harmless only if it is made of the words that cameras use for their streams, and of small numbers.
"""

import re
from typing import NamedTuple

SCHEME = r"[A-Za-z][A-Za-z0-9+.-]+://"
_LOCAL_NAME = r"localhost|[\w.-]+\.(?:local|lan|home)"
LOCAL_HOST = rf"(?:[0-9]{{1,3}}(?:\.[0-9]{{1,3}}){{3}}|\[[0-9A-Fa-f:.]+\]|{_LOCAL_NAME})"

_WORDS = """
    action amp api asf av avc axis bin cam camera capture cgi ch channel channels chn codec compression
    current default device fast feed flv format fps frame h26 hd height hevc high hls image img index isapi
    jpeg jpg live low m3u main media mjpeg mjpg monitor motion mp mpeg my onvif pcm photo picture play
    playlist png preview profile quality rate real res resolution rtsp sd sdp shot size snap snapshot src
    still stream streaming streams sub track transportmode ts type ulaw unicast video videos view web width
"""
_WORD = "|".join(sorted(_WORDS.split(), key=len, reverse=True))
# A longer number could be a PIN, unless it is plainly a picture's size.
_NUMBER = r"(?:[0-9]{3,4}x[0-9]{3,4}|1080p?|1280|1920|720p|[0-9]{1,3})(?![0-9])"
_HARMLESS = re.compile(rf"(?:{_WORD}|{_NUMBER}|[._-])*", re.IGNORECASE)
_HARMLESS_NAME = re.compile(rf"(?:{_WORD}|[_-]){{1,4}}", re.IGNORECASE)
_LONGEST_PART = 40
_HOST = r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])"
_END_OF_HOST = r"(?::[0-9]{1,5})?(?=[/?#]|$)"
_HOST_BEING_TYPED = re.compile(rf"(?i)[0-9.]*|{LOCAL_HOST}:?[0-9]{{0,5}}")


class _Address(NamedTuple):
    scheme: str
    login: str  # with its "@"
    host: str  # with its port; empty if it cannot be told from a password
    rest: str


def harmless(address: str) -> str | None:
    """The address as far as it is harmless. None if even its host is in doubt."""
    scheme, _, host, rest = _split(address)
    path, fields = _harmless_rest(rest)
    return f"{scheme}{host}{path}{'?' if fields else ''}{'&'.join(fields)}" if host else None


def without_login(address: str) -> str | None:
    """None if it is not certain where the login ends."""
    scheme, _, host, rest = _split(address)
    return f"{scheme}{host}{rest}" if host else None


def shown(address: str) -> str:
    """With an ellipsis if more than a login is left out."""
    kept = harmless(address)
    return kept if kept and kept == without_login(address) else f"{kept or _split(address).scheme}…"


def masked(typed: str) -> str:
    """An address that is still being typed, with dots for whatever may turn out to be a secret."""
    scheme, login, host, rest = _split(typed)
    if not host or not rest:
        # What looks like a host or a port so far may be the start of a password.
        login, at, host = typed.removeprefix(scheme).rpartition("@")
        name, colon, port = host.partition(":")
        if not _HOST_BEING_TYPED.fullmatch(host):
            plain = not at and re.fullmatch(r"[\w.-]*", name)
            host = name + colon + _dots(port) if plain else _dots(host)
        return scheme + _dots(login) + at + host
    path, fields = _harmless_rest(rest)
    pieces = re.split(r"([?&])", rest.removeprefix(path))
    others = "".join(piece if piece in ("?", "&", *fields) else _dots(piece) for piece in pieces)
    return scheme + _dots(login[:-1]) + login[-1:] + host + path + others


def _dots(text: str) -> str:
    return "•" * len(text)


def _split(address: str) -> _Address:
    """People type "@", "/" and "?" in passwords unescaped, so the host could follow any "@", or none."""
    scheme = found[0] if (found := re.match(rf"(?i)\s*(?:{SCHEME}|(?:https?|rtsp):/)", address)) else ""
    text = address.removeprefix(scheme)
    starts = [0, *(at.end() for at in re.finditer("@", text))]
    if re.search(r"[/?#]", text[: starts[-1]]):
        wanted = LOCAL_HOST
    else:
        wanted, starts = _HOST, starts[-1:]
    for start in starts:
        if host := re.match(wanted + _END_OF_HOST, text[start:], re.IGNORECASE):
            return _Address(scheme, text[:start], host[0], text[start + host.end() :])
    return _Address(scheme, "", "", text)


def _harmless_rest(rest: str) -> tuple[str, list[str]]:
    """The path up to its first doubtful part, and the harmless fields if the whole path is harmless."""
    path, _, query = rest.partition("?")
    parts = path.split("/")
    for count, part in enumerate(parts):
        if not _is_harmless(part):
            return "".join(f"{kept}/" for kept in parts[:count]), []
    return path, [field for field in query.split("&") if _is_harmless_field(field)]


def _is_harmless_field(field: str) -> bool:
    name, equals, value = field.partition("=")
    if not equals:
        return bool(re.fullmatch(r"[0-9]{3,4}x[0-9]{3,4}", field))  # as DroidCam takes a size
    return bool(_HARMLESS_NAME.fullmatch(name)) and _is_harmless(value)


def _is_harmless(part: str) -> bool:
    return len(part) <= _LONGEST_PART and bool(_HARMLESS.fullmatch(part))
