"""Teaching examples from photos of a shuffled box, of which a few cards are labelled."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from calibration.advice import off_edge
from calibration.decks.deck import MAX_COLOURS
from calibration.decks.examples import Example
from calibration.parallel import on_two_cores
from calibration.teaching.chart import Chart, Pile, Place, can_be_sorted, declared_colours
from calibration.teaching.completion import learn_completed, read_close_up
from calibration.teaching.finding import Found, look
from calibration.teaching.from_labels import labelled, with_those_missed
from calibration.teaching.labels import Label, read_labels
from calibration.teaching.spread import MOST_CARDS, sort_spread
from calibration.teaching.twins import join_twins
from models.arrays import Image
from rules.errors import InputError
from rules.faces import FIRST_GAME, Card, GameFaces, faces_of
from vision.cards.reading import LONGEST_SIDE
from vision.pictures import read_picture

MOST_PICTURES = 40
_LEFT_OVER = 4  # a back, two sides of the power card and the diamond; more means a colour without a label


def examples_from_spread(
    pictures: Sequence[Path], path: Path, warn: Callable[[str], object], game: str = FIRST_GAME
) -> list[Example]:
    """Raises InputError, naming the cards that need a label, unless all could be sorted with confidence."""
    faces, labels = faces_of(game), read_labels(path, game)
    colours = _check(faces, pictures, labels, path)
    rows: dict[Found, str] = {}  # the start of the row that would label each card
    named: dict[Found, Card] = {}
    files = {row: row.path.resolve() for row in labels}
    distinct = {picture.resolve(): picture for picture in pictures}
    looks = on_two_cores(_look_at, distinct.values())
    for (file, picture), (frame, found) in zip(distinct.items(), looks, strict=True):
        own = [row for row in labels if files[row] == file]
        cards = with_those_missed(frame, found, own)
        given = labelled(frame, cards, own, path, warn)
        for card in cards:
            if card in given and (face := given[card].card):
                named[card] = face
            elif card in given or off_edge(frame, card.shape):
                continue
            x, y = card.shape.centre / frame.shape[1::-1]
            rows[card] = f"{picture},{x:.3f},{y:.3f}"
        if len(rows) > MOST_CARDS:
            looks.close()
            raise InputError(f"the pictures show more than the limit of {MOST_CARDS} cards")
    if not named:
        raise InputError(f"{path}: no row points at a card that could be found")
    if declared_colours(faces) or not can_be_sorted(faces):
        return _read_the_rest(named, rows)
    places = {card: Place.of(face, colours) for card, face in named.items()}
    chart = sort_spread(faces, join_twins(faces, list(rows)), places, max(len(colours), 1))
    _insist_on_confidence(chart, lambda pile: rows[pile.cards[0]], warn)
    return chart.examples(colours)


def _read_the_rest(named: Mapping[Found, Card], rows: Mapping[Found, str]) -> list[Example]:
    """With a deck that is learnt from the labelled cards."""
    deck = learn_completed([Example.of(face, card.close_up) for card, face in named.items()])
    names = {card: named.get(card) or read_close_up(card.close_up, deck).card for card in rows}
    _ask_for_labels([rows[card] for card, name in names.items() if name is None])
    return [Example.of(name, card.close_up) for card, name in names.items() if name]


def _ask_for_labels(rows: Sequence[str]) -> None:
    if rows:
        raise InputError(
            "nothing was saved. These cards need a label (path,x,y), or the kind `ignore`:\n  "
            + "\n  ".join(rows)
        )


def _look_at(picture: Path) -> tuple[Image, list[Found]]:
    frame = read_picture(picture, LONGEST_SIDE)
    return frame, look(frame)


def _check(faces: GameFaces, pictures: Sequence[Path], labels: Sequence[Label], path: Path) -> list[str]:
    """Gives the colours' names."""
    if len(pictures) > MOST_PICTURES:
        raise InputError(f"give at most {MOST_PICTURES} pictures, not {len(pictures)}")
    spread = {picture.resolve() for picture in pictures}
    if stray := next((label for label in labels if label.path.resolve() not in spread), None):
        raise InputError(f"{path}, line {stray.line}: {stray.path} is not among the pictures of --spread")
    cards = [label.card for label in labels if label.card]
    if lacking := [kind for kind in faces.kinds_with("count") if all(card.kind != kind for card in cards)]:
        raise InputError(f"{path}: label one card of each kind; there is no {' and no '.join(lacking)}")
    colours = list(dict.fromkeys(card.colour for card in cards if card.colour))
    if len(colours) > MAX_COLOURS:
        raise InputError(f"{path}: a deck has at most {MAX_COLOURS} colours")
    return colours


def _insist_on_confidence(chart: Chart, row_of: Callable[[Pile], str], warn: Callable[[str], object]) -> None:
    """The little that is left over beside a full chart is no playing card, or a spoilt sight of one."""
    gaps = any(chart.faces.kind(place.kind).playing and not chart.at(place) for place in chart.places)
    unsure = [
        pile
        for pile in chart.piles
        if (not pile.sure if pile.place else gaps or len(chart.tray) > _LEFT_OVER)
    ]
    _ask_for_labels([row_of(pile) for pile in unsure])
    for pile in chart.tray:
        warn(f"left out, as it is like no labelled card: {row_of(pile)}")
