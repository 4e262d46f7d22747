"""The teaching shots: which face lies where, and what can be wrong with one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

import numpy as np

from calibration.teaching.chart import Chart, Pile, Place, can_be_sorted, colours_in, declared_colours
from calibration.teaching.colour_names import NAMES, propose_names
from calibration.teaching.fills import with_fill
from calibration.teaching.finding import Found
from calibration.teaching.grid import COLUMNS, Cell
from models.arrays import Floats
from models.networks import Features
from rules.faces import Card, GameFaces, Shown

SPECIALS = "specials"


class Fault(StrEnum):
    TOO_DARK = "too-dark"
    TOO_FEW = "too-few"
    EXTRA = "extra"
    UNTIDY = "untidy"
    TOO_SMALL = "too-small"
    BLURRED = "blurred"
    OFF_EDGE = "off-edge"
    GLARE = "glare"
    COVERED = "covered"
    REPEATED = "repeated"  # the kind of another shot
    WRONG_KIND = "wrong-kind"
    COLOUR_ORDER = "colour-order"
    SAME_COLOUR = "same-colour"
    WRONG_COLOUR = "wrong-colour"
    WRONG_COUNT = "wrong-count"
    TWINS = "twins"


@dataclass(frozen=True)
class Problem:
    fault: Fault
    cells: tuple[Cell, ...] = ()  # the cards to blame, if it is not the whole shot


@dataclass(frozen=True, eq=False)
class Shot:
    """A picture sorted into a step's layout. To insist on it is to use it despite its problems."""

    step: str
    cards: dict[Cell, Found]
    strays: tuple[Found, ...] = ()
    turns: int = 0  # quarter turns between the layout and the picture
    problems: tuple[Problem, ...] = ()

    @property
    def missing(self) -> list[Cell]:
        return [cell for cell in cells_of(self.step) if cell not in self.cards]


def has_layouts(faces: GameFaces) -> bool:
    """Whether each kind that has counts can be laid as three colours by three counts."""
    coloured = set(faces.kinds_with("count")) <= set(faces.kinds_with("colour"))
    return can_be_sorted(faces) and coloured and colours_in(faces) == COLUMNS


def steps_of(faces: GameFaces) -> tuple[str, ...]:
    """A shot for each kind that has counts, and one for the rest if they fill its two rows."""
    rest = [kind.attributes for kind in faces.kinds if "count" not in kind.attributes]
    return (*faces.kinds_with("count"), *[SPECIALS] * (("colour",) in rest and rest.count(()) >= COLUMNS))


def rows_of(step: str) -> int:
    return 2 if step == SPECIALS else 3


def cells_of(step: str) -> list[Cell]:
    return list(product(range(rows_of(step)), range(COLUMNS)))


def colour_at(step: str, cell: Cell) -> int | None:
    """Which of the deck's three colours belongs in a cell."""
    row, column = cell
    return row if step != SPECIALS else None if row else column


def place_at(faces: GameFaces, step: str, cell: Cell, turned_over: bool = False) -> Place:
    row, column = cell
    if step != SPECIALS:
        return Place(step, row, column + 1)
    if row == 0:
        return Place(next(kind.name for kind in faces.kinds if kind.attributes == ("colour",)), column)
    plain = [kind for kind in faces.kinds if not kind.attributes][column]
    return Place(plain.other_side if turned_over and plain.other_side else plain.name)


def face_at(faces: GameFaces, step: str, cell: Cell, colours: Sequence[str]) -> Card:
    """Any fill will do in a layout, so this has the first."""
    place = place_at(faces, step, cell)
    fills = [(own.name, own.values[0]) for own in faces.attributes_of(place.kind) if own.shown is Shown.FILL]
    return replace(place, further=tuple(fills)).card(faces, colours)


def by_colour(shots: Sequence[Shot]) -> list[Features | None]:
    """For each of the three colours, the typical features of its cards; None if there are none."""
    groups: list[list[Floats]] = [[], [], []]
    for shot in shots:
        for cell, card in shot.cards.items():
            if (colour := colour_at(shot.step, cell)) is not None:
                groups[colour].append(card.features.rows[0])
    return [Features(np.median(group, axis=0)[None]) if group else None for group in groups]


def chart_of(
    faces: GameFaces, shots: Sequence[Shot], turned_over: bool = False, rows: Sequence[str] = ()
) -> Chart:
    """`turned_over`: a card with two telling sides shows its second. `rows` names the rows' colours."""
    chart, declared = Chart(faces, colours_in(faces)), declared_colours(faces)
    numbers = [declared.index(name) for name in rows or propose_colours(faces, shots)] if declared else []
    for shot in shots:
        for cell, card in shot.cards.items():
            place = place_at(faces, shot.step, cell, turned_over)
            if numbers and place.colour is not None:
                place = replace(place, colour=numbers[place.colour])
            chart.piles.append(Pile([card], *with_fill(faces, place, card)))
    return chart


def propose_colours(faces: GameFaces, shots: Sequence[Shot]) -> tuple[str, ...]:
    cards = [(colour_at(shot.step, cell), card) for shot in shots for cell, card in shot.cards.items()]
    rows = [[card for own, card in cards if own == colour] for colour in range(3)]
    return propose_names(rows, declared_colours(faces) or NAMES)
