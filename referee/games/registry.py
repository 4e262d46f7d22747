"""Finds the games: each package beside this file whose `game.py` has a `GAME`."""

import importlib
import pkgutil

import referee.games
from referee.games.interface import Game
from rules.errors import InputError

DEFAULT_GAME = "hands-up"


def games() -> dict[str, Game]:
    packages = sorted(found.name for found in pkgutil.iter_modules(referee.games.__path__) if found.ispkg)
    found = (importlib.import_module(f"referee.games.{package}.game").GAME for package in packages)
    return {game.name: game for game in found}


def game_named(name: str) -> Game:
    known = games()
    if name not in known:
        raise InputError(f"there is no game called {name!r:.60}; the games are {', '.join(known)}")
    return known[name]
