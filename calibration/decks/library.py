"""The decks on this laptop, by name. None is replaced or removed without a copy being kept."""

import contextlib
import os
from pathlib import Path

from calibration.decks.deck import Deck, Progress
from calibration.decks.deck_file import NewerDeckError, game_of, read_contents, read_deck, write_deck
from calibration.decks.earlier import EarlierDeck, keep_copy
from calibration.decks.names import MAX_NAME, name_in, stem_of, tidy_name
from calibration.decks.names import is_path as is_path
from calibration.files import DamagedError, home, set_aside
from rules.errors import InputError
from rules.faces import FIRST_GAME, card_games, faces_of
from rules.text import showable

BUILTIN = "builtin"
BUILTIN_FILE = Path(__file__).with_name("builtin.deck")
_OF_A_FILE = " (file)"


def builtin_name(game: str) -> str:
    return BUILTIN if game == FIRST_GAME else f"{BUILTIN}-{game}"


def builtin_file(game: str) -> Path:
    return BUILTIN_FILE.with_stem(builtin_name(game))


def builtin_decks() -> dict[str, str]:
    """The game of each deck that comes with the program."""
    return {builtin_name(game): game for game in card_games() if builtin_file(game).exists()}


def known_name(text: str) -> str | None:
    """The listed deck that has this name, in any letter case."""
    name = tidy_name(text).casefold()
    return next((other for other in all_decks() if other.casefold() == name), None)


def check_target(deck: str) -> None:
    """Raises InputError unless a new deck may be saved under this `DECK` argument."""
    if not is_path(deck) and (name := known_name(deck)) in builtin_decks():
        raise InputError(f"{name!r} is a deck that comes with the program; choose another name")


def deck_path(deck: str) -> Path:
    """The file for a `DECK` argument. For `builtin`, that is the user's corrected copy."""
    return Path(deck) if is_path(deck) else _folder() / _file_name(_listed_name(deck))


def deck_source(deck: str) -> Path:
    """The file that it is read from."""
    path = deck_path(deck)
    game = None if is_path(deck) or os.path.lexists(path) else builtin_decks().get(_listed_name(deck))
    return builtin_file(game) if game else path


def all_decks() -> list[str]:
    """Of any game: the built-in ones first, then the taught ones."""
    names = {name for path in _folder().glob("*.deck") if (name := name_in(path.stem))}
    return [*builtin_decks(), *sorted(names.difference(builtin_decks()), key=str.casefold)]


def list_decks(game: str = FIRST_GAME) -> list[str]:
    """The decks of one game, and those that are too damaged to say."""
    return [name for name in all_decks() if game_of(deck_source(name)) in (game, None)]


def load_deck(deck: str, progress: Progress | None = None, game: str = FIRST_GAME) -> Deck:
    """A deck of this game, whose own built-in deck `builtin` then means.

    `progress` is called only if the deck must be learnt again for a newer reader.
    """
    loaded = load_any_deck(_for_game(deck, game), progress)
    if loaded.faces.game != game:
        raise InputError(f"the deck {deck!r} is for {loaded.faces.title}, not for {faces_of(game).title}")
    return loaded


def load_any_deck(deck: str, progress: Progress | None = None) -> Deck:
    path = deck_source(deck)
    if is_path(deck) or path != deck_path(deck):
        return read_deck(path, progress)[0]
    if not os.path.lexists(path):
        raise InputError(f"there is no deck called {deck!r}; the decks are: {', '.join(all_decks())}")
    try:
        loaded, relearnt = read_deck(path, progress)
    except DamagedError as error:
        raise InputError(f"deck {deck!r}: {error}; it was set aside as {set_aside(path).name}") from None
    except NewerDeckError as error:
        raise NewerDeckError(f"deck {deck!r}: {error}") from None
    if relearnt:
        with contextlib.suppress(InputError):  # on a read-only disk it is just learnt again next time
            write_deck(path, loaded)
    return loaded


def save_deck(deck: str, taught: Deck) -> EarlierDeck | None:
    """Gives the copy of the deck that it replaces, unless the new one has all of its examples.

    A damaged file is set aside, and one from a newer version is refused.
    """
    deck = _for_game(deck, taught.faces.game)
    path, kept = deck_path(deck), None
    if os.path.lexists(path):
        try:
            if not set(taught.examples).issuperset(read_contents(path)[0]):
                kept = keep_copy(path, _name_of_file(path) if is_path(deck) else _listed_name(deck))
        except DamagedError:
            set_aside(path)
    write_deck(path, taught)
    return kept


def remove_deck(deck: str) -> EarlierDeck | None:
    """Gives the copy that is kept. Of a built-in deck, only the corrections are removed."""
    name = _listed_name(deck)  # only ever one of our own files
    path = deck_path(name)
    if not os.path.lexists(path):
        if name in builtin_decks():
            return None
        raise InputError(f"there is no deck called {deck!r}")
    kept = keep_copy(path, name)
    _delete(path, name)
    return kept


def restore_deck(earlier: EarlierDeck) -> tuple[str, EarlierDeck | None]:
    """The name that it has again, and the copy of the deck that had this name meanwhile."""
    replaced = save_deck(earlier.name, read_deck(earlier.path)[0])
    _delete(earlier.path, earlier.name)
    return _listed_name(earlier.name), replaced


def _delete(path: Path, name: str) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise InputError(f"deck {name!r} cannot be removed: {error.strerror}") from None


def _for_game(deck: str, game: str) -> str:
    return builtin_name(game) if not is_path(deck) and tidy_name(deck).casefold() == BUILTIN else deck


def _listed_name(deck: str) -> str:
    return known_name(deck) or tidy_name(deck)


def _name_of_file(path: Path) -> str:
    """A deck that was known by its path comes back under a name."""
    stem = "".join(letter if showable(letter) else " " for letter in path.stem)
    return tidy_name(stem.encode()[: MAX_NAME - len(_OF_A_FILE)].decode(errors="ignore") + _OF_A_FILE)


def _file_name(name: str) -> str:
    return f"{stem_of(name)}.deck"


def _folder() -> Path:
    return home() / "decks"
