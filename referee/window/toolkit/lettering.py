"""Text as surfaces, in Nunito, or in a system font for scripts that Nunito lacks. Sizes are in pixels."""

import re
import unicodedata
import warnings
from functools import cache, lru_cache

import arabic_reshaper
import bidi
import pygame
import pygame.freetype

from referee.window.toolkit.display import FONTS
from referee.window.toolkit.theme import Colour

_FALLBACKS = (
    "segoeui",
    "dejavusans",
    "notosans",
    "arialunicodems",
    "notosanscjksc",
    "droidsansfallback",
    "microsoftyahei",
    "malgungothic",
    "pingfangsc",
    "nirmalaui",
)
_WORD = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"  # Hebrew, Arabic and their neighbours
_RIGHT_TO_LEFT = re.compile(f"{_WORD}(?:[ '\u200c\u200d-]+{_WORD})*")
# Many fonts lack this ligature, which is part of names such as Abdullah.
_JOINER = arabic_reshaper.ArabicReshaper({"ARABIC LIGATURE ALLAH": False})
_LEFT_TO_RIGHT_MARK = "\u200e"


@lru_cache(maxsize=400)
def render(text: str, size: int, colour: Colour, heavy: bool) -> pygame.Surface:
    # pygame refuses text without width, such as a lone joiner.
    drawn = _drawable(text) if width(text, size, heavy) else " "
    return _font_for(drawn, size, heavy).render(drawn, True, colour)


@lru_cache(maxsize=2000)
def width(text: str, size: int, heavy: bool) -> int:
    text = _drawable(text)
    return _font_for(text, size, heavy).size(text)[0]


@lru_cache(maxsize=400)
def fitted(text: str, size: int, heavy: bool, room: int) -> tuple[str, int]:
    """The text and size that fit: first smaller, down to two thirds, and then cut short."""
    smallest = max(size * 2 // 3, 1)
    while size > smallest and (wide := width(text, size, heavy)) > room:
        size = max(min(size - 1, size * room // wide), smallest)
    while len(text) > 2 and width(text, size, heavy) > room:
        text = f"{text[:-2]}…"
    return text, size


@lru_cache(maxsize=100)
def wrapped(text: str, size: int, heavy: bool, room: int) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and width(f"{lines[-1]} {word}", size, heavy) > room:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return tuple(lines)


def _drawable(text: str) -> str:
    """The letters from left to right, as SDL draws them. A file's name may hold bytes that are no text."""
    text = text.encode(errors="replace").decode()
    if not _RIGHT_TO_LEFT.search(text):
        return text
    if any(unicodedata.bidirectional(letter) == "L" for letter in text):
        # In one of our sentences, a score or a comma after a name must not move to the name's left.
        text = _RIGHT_TO_LEFT.sub(rf"\g<0>{_LEFT_TO_RIGHT_MARK}", _LEFT_TO_RIGHT_MARK + text)
    return str(bidi.get_display(_JOINER.reshape(text))).replace(_LEFT_TO_RIGHT_MARK, "")


def _font_for(text: str, size: int, heavy: bool) -> pygame.Font:
    path = str(FONTS / ("Nunito-Black.ttf" if heavy else "Nunito-Bold.ttf"))
    if not text.isascii() and _missing(path, text):
        path = min([path, *_system_fonts()], key=lambda other: _missing(other, text))
    return _font(path, max(size, 1))


@lru_cache(maxsize=48)
def _font(path: str, size: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(path, size)


def _missing(path: str, text: str) -> int:
    return _glyphs(path).get_metrics(text, size=12).count(None)  # type: ignore[arg-type]


@cache
def _glyphs(path: str) -> pygame.freetype.Font:
    pygame.freetype.init()
    return pygame.freetype.Font(path)


@cache
def _system_fonts() -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a system that cannot list its fonts
        return [path for name in _FALLBACKS if (path := pygame.font.match_font(name))]
