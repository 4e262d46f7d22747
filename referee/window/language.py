"""Which language the user wants."""

import os

import pygame.system

from referee.words.catalogue import set_language


def speak(chosen: str | None) -> None:
    """None follows the system."""
    variable = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    system = (
        variable.split(":") if variable else [place["language"] for place in pygame.system.get_pref_locales()]
    )
    set_language([chosen, *system] if chosen else system)
