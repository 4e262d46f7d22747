"""Texts are written in English where they are used, and looked up in `catalogues/LANGUAGE.po`."""

import gettext
import io
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polib

CATALOGUES = Path(__file__).parent / "catalogues"
LANGUAGES = tuple(sorted(path.stem for path in CATALOGUES.glob("*.po")))
ENGLISH = "en"

_language = ENGLISH


def set_language(preferred: Iterable[str]) -> None:
    """Speak the first of these (such as "nl_BE") that has a catalogue, or else English."""
    global _language
    _language = next((name[:2] for name in preferred if name[:2] in LANGUAGES), ENGLISH)


def language() -> str:
    return _language


def next_language() -> str:
    return LANGUAGES[(LANGUAGES.index(_language) + 1) % len(LANGUAGES)]


def next_language_name() -> str:
    """In that language itself, for someone who cannot read the present one."""
    return catalogue(next_language()).gettext(later("English"))


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """Compiled as it is read, so that no binary copy can fall behind its source."""
    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(CATALOGUES / f"{code}.po")).to_binary()))


def say(english: str, /, **fields: object) -> str:
    """Call it while drawing, not at import: the language can change. Users' text goes in `fields`."""
    text = catalogue(_language).gettext(english) if english else ""
    return text.format(**fields) if fields else text


def say_counted(one: str, many: str, number: int, /, **fields: object) -> str:
    return catalogue(_language).ngettext(one, many, number).format(number=number, **fields)


def later(english: str) -> str:
    """Marks a text for the catalogues. It is given to `say` when it is shown."""
    return english


def listed(parts: Iterable[str]) -> str:
    """Such as "Ann, Bo and Cas"."""
    *others, last = list(parts) or [""]
    return say("{others} and {last}", others=", ".join(others), last=last) if others else last
