"""Finds the games: each package beside this file whose `game.py` has a `GAME`."""

import importlib.util
import pkgutil

import referee.games
from referee.games.interface import Game
from rules.errors import InputError

DEFAULT_GAME = "hands-up"


def games() -> dict[str, Game]:
    packages = (found.name for found in pkgutil.iter_modules(referee.games.__path__) if found.ispkg)
    modules = (f"referee.games.{package}.game" for package in packages)
    found = (importlib.import_module(name).GAME for name in modules if importlib.util.find_spec(name))
    return {game.name: game for game in sorted(found, key=lambda game: game.title)}


def game_named(name: str) -> Game:
    known = games()
    if name not in known:
        raise InputError(f"there is no game called {name!r:.60}; the games are {', '.join(known)}")
    return known[name]
