"""Which language the user wants, and which paper their printer takes."""

import os
import re

import pygame.system

from referee.words.catalogue import set_language

_LETTER_COUNTRIES = ("US", "CA", "MX", "PH", "CL", "CO", "VE", "CR", "GT", "PA", "PR", "DO", "SV", "NI", "BZ")


def speak(chosen: str | None) -> None:
    """None follows the system."""
    variable = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    system = (
        variable.split(":") if variable else [place["language"] for place in pygame.system.get_pref_locales()]
    )
    set_language([chosen, *system] if chosen else system)


def usual_paper() -> str:
    if chosen := next(filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG"))), None):
        countries = re.findall(r"_([A-Z]{2})", chosen)
    else:
        countries = [place["country"] for place in pygame.system.get_pref_locales()]
    return "letter" if countries and countries[0] in _LETTER_COUNTRIES else "a4"
