"""List, share, remove and bring back taught decks."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from calibration.decks import library
from calibration.decks.deck_file import read_contents, read_deck
from calibration.decks.earlier import earlier_decks
from calibration.decks.names import tidy_name
from referee.storage.settings import load_settings, save_settings
from referee.words.teaching import how_to_use, kept_as
from rules.errors import InputError
from rules.faces import FIRST_GAME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help="show the decks on this computer (the default)")

    remove = actions.add_parser("remove", help="put a deck away; for builtin, its corrections")
    remove.add_argument("name", metavar="NAME")
    remove.set_defaults(action=_remove)

    restore = actions.add_parser("restore", help="bring back a deck that was replaced or removed")
    restore.add_argument("name", metavar="NAME")
    restore.add_argument(
        "number", nargs="?", type=int, metavar="NUMBER", help="as listed (default: the last)"
    )
    restore.set_defaults(action=_restore)

    export = actions.add_parser("export", help="write a deck to one file, to share")
    export.add_argument("name", metavar="NAME")
    export.add_argument("file", type=Path, metavar="FILE.deck")
    export.set_defaults(action=_export)

    add = actions.add_parser("import", help="add a shared deck file to this computer's decks")
    add.add_argument("file", type=Path, metavar="FILE.deck")
    add.add_argument("name", nargs="?", metavar="NAME", help="default: the file's name")
    add.set_defaults(action=_import)
    for replacing in (export, add):
        replacing.add_argument("--replace", action="store_true", help="replace what has that name")


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _list(_: argparse.Namespace) -> None:
    names, last = library.all_decks(), load_settings()[0].deck or library.BUILTIN
    for name in names:
        mark = "*" if name.casefold() == last.casefold() else " "
        print(f"{mark} {name:{max(map(len, names))}}  {_summary(library.deck_source(name))}")
    if earlier := earlier_decks():
        print("\nEarlier decks, which `referee decks restore NAME NUMBER` brings back:")
    for deck in earlier:
        print(f"  {deck.name} {deck.number}  {deck.changed:%Y-%m-%d %H:%M}; {_summary(deck.path)}")


def _summary(path: Path) -> str:
    try:
        examples, _ = read_contents(path)
    except InputError as error:
        return str(error)
    colours = ", ".join(dict.fromkeys(example.card.colour for example in examples if example.card.colour))
    corrections = sum(example.correction for example in examples)
    faces, game = len({example.card for example in examples}), examples[0].card.faces
    title = game.game != FIRST_GAME and game.title
    parts = [title, f"{faces} faces", colours, corrections and f"{corrections} corrected"]
    return "; ".join(part for part in parts if part)


def _remove(args: argparse.Namespace) -> None:
    name = library.known_name(args.name) or args.name
    kept = library.remove_deck(name)
    if name in library.builtin_decks():
        print("Forgot the corrections to the built-in deck.", *kept_as(kept))
        return
    print(f"Removed {name}.", *kept_as(kept))
    settings, _ = load_settings()
    if settings.deck and settings.deck.casefold() == name.casefold():
        save_settings(replace(settings, deck=None))


def _restore(args: argparse.Namespace) -> None:
    wanted = tidy_name(args.name).casefold()
    named = [deck for deck in earlier_decks() if deck.name.casefold() == wanted]
    chosen = next((deck for deck in named if args.number in (None, deck.number)), None)
    if chosen is None:
        number = f" with the number {args.number}" if named else ""
        raise InputError(f"there is no earlier deck called {args.name!r}{number}; `referee decks` lists them")
    name, replaced = library.restore_deck(chosen)
    print(f"Brought back {name}.", *kept_as(replaced))


def _export(args: argparse.Namespace) -> None:
    if not library.is_path(str(args.file)):
        raise InputError(f"{args.file}: the name of a deck file must end in .deck")
    if os.path.lexists(args.file) and not args.replace:
        raise InputError(f"{args.file}: exists already; add --replace to overwrite it")
    kept = library.save_deck(str(args.file), library.load_any_deck(args.name))
    print(f"Wrote {args.file}.", *kept_as(kept))


def _import(args: argparse.Namespace) -> None:
    deck, _ = read_deck(args.file)
    name = tidy_name(args.file.stem if args.name is None else args.name)
    library.check_target(name)
    if library.known_name(name) and not args.replace:
        raise InputError(f"there is a deck called {name!r} already; give another name, or add --replace")
    kept = library.save_deck(name, deck)
    print(f"Added {name}.", *kept_as(kept), how_to_use(name, deck.faces.game))
