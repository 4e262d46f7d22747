"""Teach a deck: in the window, or from photos."""

import argparse
from functools import partial
from pathlib import Path

from tqdm import tqdm

from calibration.decks.examples import Example
from calibration.decks.library import check_target, is_path, save_deck
from calibration.teaching.chart import Chart, declared_colours
from calibration.teaching.colour_names import check_names
from calibration.teaching.from_labels import examples_from_labels
from calibration.teaching.from_photos import shots_from_photos
from calibration.teaching.from_spread import examples_from_spread
from calibration.teaching.lesson import learn_and_examine
from calibration.teaching.shots import Shot, chart_of, has_layouts, propose_colours, steps_of
from referee.commands import options
from referee.commands.card_game import add_card_game
from referee.words.complaints import complain
from referee.words.teaching import describe, failures, how_to_use, kept_as, missing_faces, step_name
from rules.errors import InputError
from rules.faces import GameFaces, faces_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", metavar="DECK", help="a name for the deck, or a path ending in .deck")
    add_card_game(parser)
    given = parser.add_mutually_exclusive_group()
    options.add_source(given)
    given.add_argument(
        "--photos",
        nargs="+",
        action=options.Expanded,
        type=Path,
        metavar="IMAGE",
        help="thieves, fingerprints and diamonds (a row for each colour, counts 1 to 3 from the left), then "
        "any specials (the cameras; below them Lights Out, a card back and the power card). SET: squiggles, "
        "ovals and diamonds, laid the same way, in any shading",
    )
    given.add_argument(
        "--labels",
        type=Path,
        metavar="FILE.csv",
        help="rows of path,x,y,kind,colour,count (SET: and shading)",
    )
    parser.add_argument(
        "--spread",
        nargs="+",
        action=options.Expanded,
        type=Path,
        metavar="IMAGE",
        help="the cards face up in any order; --labels then names one of each kind, and each colour once",
    )
    options.add_listen(parser)
    options.add_language(parser)
    photos = parser.add_argument_group("with --photos")
    photos.add_argument(
        "--colours",
        "--colors",
        metavar="A,B,C",
        help="the rows' colour names, from the top (default: proposed)",
    )
    photos.add_argument(
        "--power",
        type=str.lower,
        choices=("on", "off"),
        help="the side that the power card shows (default: on)",
    )
    photos.add_argument("--insist", action="store_true", help="use photos that look wrong to the checks")


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    if args.spread:
        examples = examples_from_spread(args.spread, args.labels, complain, args.game)
    elif args.labels:
        examples = examples_from_labels(args.labels, complain, args.game)
    elif args.photos:
        examples = _from_photos(args)
    else:
        return _in_window(args)
    with tqdm(total=100, desc="Learning", bar_format="{l_bar}{bar}", mininterval=0.4, leave=False) as bar:
        deck, examination = learn_and_examine(
            examples, lambda done, total: bar.update(100 * done // total - bar.n)
        )
    if not examination.passed:
        complain("\n".join(failures(examination)))
    for line in kept_as(save_deck(args.deck, deck)):
        print(line)
    faces = len({example.card for example in examples})
    print(f"Taught {faces} faces from {len(examples)} cards. Colours: {', '.join(deck.colours) or 'none'}.")
    if len(deck.examples) > len(examples):
        print("They are like the built-in deck's cards, which supply the other faces.")
    print(f"Saved {'to' if is_path(args.deck) else 'as'} {args.deck}. {how_to_use(args.deck, args.game)}")
    return 0


def _check_flags(args: argparse.Namespace) -> None:
    check_target(args.deck)
    faces = faces_of(args.game)
    if args.photos and not has_layouts(faces):
        raise InputError(f"--photos takes rows of colours by counts; teach {faces.title} with --labels")
    if args.power and not any(kind.other_side for kind in faces.kinds):
        raise InputError(f"--power: {faces.title} has no power card")
    if not args.photos and (args.colours is not None or args.power or args.insist):
        raise InputError("--colours, --power and --insist go with --photos")
    if args.spread and not args.labels:
        raise InputError(
            "--spread needs --labels, naming one card of each kind and each colour at least once"
        )


def _from_photos(args: argparse.Namespace) -> list[Example]:
    faces = faces_of(args.game)
    chosen = _chosen_colours(faces, args.colours)
    shots = shots_from_photos(faces, args.photos, args.insist)
    # From one shot only, as the others may have their rows in another order.
    colours = chosen or propose_colours(
        faces, [next((shot for shot in shots if not shot.problems), shots[0])]
    )
    redo = []
    for path, shot in zip(args.photos, shots, strict=True):
        if shot.turns and all(problem.cells for problem in shot.problems):  # rows are named as turned back
            complain(f"{path}: read as lying {'upside down' if shot.turns == 2 else 'on its side'}")
        for problem in shot.problems:
            complain(f"{path} ({step_name(shot.step)}): {describe(problem, shot.step, colours)}")
        if shot.problems and not (args.insist and shot.cards):
            redo.append(str(path))
        else:
            _remark(faces, path, shot, colours)
    if redo:
        advice = "" if args.insist else "; if the checks are mistaken, add --insist"
        raise InputError(f"nothing was saved. Redo {', '.join(redo)}{advice}")
    if len(shots) < len(steps_of(faces)):
        complain("no photo of the special cards: cameras and Lights Out will be unsure")
    return _examples(chart_of(faces, shots, args.power == "off", colours), declared_colours(faces) or colours)


def _chosen_colours(faces: GameFaces, given: str | None) -> tuple[str, ...] | None:
    try:
        chosen, declared = None if given is None else check_names(given.split(",")), declared_colours(faces)
        if chosen and declared and set(chosen) != set(declared):
            raise InputError(f"give {', '.join(declared)}, in the order of the rows")
    except InputError as error:
        raise InputError(f"--colours {given!r:.140}: {error}") from None
    return chosen


def _examples(chart: Chart, colours: tuple[str, ...]) -> list[Example]:
    for pile in chart.piles:
        if pile.place and not pile.sure:
            complain(f"left out, as its fill is unclear: perhaps {pile.place.card(chart.faces, colours)}")
            chart.move(pile, None)
    return chart.examples(colours)


def _remark(faces: GameFaces, path: Path, shot: Shot, colours: tuple[str, ...]) -> None:
    if shot.strays:
        complain(f"{path}: cards outside the rows were left out: {len(shot.strays)}")
    if shot.missing:
        complain(f"{path}: going on without {missing_faces(faces, shot, colours)}")


def _in_window(args: argparse.Namespace) -> int:
    # Imported here, so that teaching from files does not wait for the window's code.
    from referee.lobby.entrance import play_taught_deck
    from referee.window.teach.screen import TeachScreen
    from referee.window.toolkit.app import App, NoDisplayError

    try:
        app = App(args.source, args.language, listen=args.listen)
    except NoDisplayError as error:
        raise InputError(f"{error}; teach from pictures instead, with --labels or --photos") from None
    app.run(TeachScreen(app, args.deck, partial(play_taught_deck, app, args.game), args.game))
    return 0
