"""From a picture to a teaching shot, with the list of what to redo."""

from collections.abc import Callable, Sequence

import numpy as np

from calibration import advice
from calibration.face_checks import Faces
from calibration.grid import COLUMNS, Cell, Placement, placements
from calibration.shots import SPECIALS, Fault, Found, Problem, Shot, cells_of, rows_of
from models.arrays import Image
from vision.flatten import CloseUp
from vision.reading import find_cards

MIN_WIDTH = 40  # pixels across a card's shortest extent
_MOST_CARDS = 30
_TURNED = 0.4  # how much better the faces must suit a turned layout than the upright one
_COVERED = 2.0  # the reader's logit


def look(frame: Image) -> list[Found]:
    return [Found(shape, features, CloseUp.of(frame, shape)) for shape, features in find_cards(frame)]


def sort_shot(frame: Image, found: Sequence[Found], step: str, others: Sequence[Shot]) -> Shot:
    """`others` are the shots already accepted, in the order of the steps."""
    if not found:
        dark = advice.Advice.TOO_DARK in advice.advise(frame, [])
        return Shot(step, {}, problems=(Problem(Fault.TOO_DARK if dark else Fault.TOO_FEW),))
    if len(found) > _MOST_CARDS:
        return Shot(step, {}, tuple(found), problems=(Problem(Fault.EXTRA),))
    options = placements([card.shape for card in found], rows_of(step))

    def cards_of(placement: Placement) -> dict[Cell, Found]:
        return {cell: found[i] for cell, i in placement.cells.items()}

    best = max(
        options, key=lambda p: Faces(step, cards_of(p), others).plausibility() - _TURNED * (p.turns > 0)
    )
    cards = cards_of(best)
    if step == SPECIALS and _mirrored(best, others):
        cards = {
            (row, COLUMNS - 1 - column if row else column): card for (row, column), card in cards.items()
        }
    # A spoilt picture or a muddled grid makes the faces look wrong too, so only the cause is named.
    problems = (
        _picture_problems(cards)
        or _grid_problems(step, best, options)
        or _card_problems(frame, cards)
        or Faces(step, cards, others).problems()
    )
    return Shot(step, cards, tuple(found[i] for i in best.strays), best.turns, tuple(problems))


def _mirrored(specials: Placement, others: Sequence[Shot]) -> bool:
    """A mirrored 3 x 3 passes for an upside-down one. Cameras that lie on top after three of those tell."""
    upright = specials.turns == 0 and len({row for row, _ in specials.cells}) == 2
    return upright and bool(others) and all(shot.turns == 2 for shot in others if shot.step != SPECIALS)


def _picture_problems(cards: dict[Cell, Found]) -> list[Problem]:
    crops = [card.close_up.card(96) for card in cards.values()]
    if advice.too_dark(crops):
        return [Problem(Fault.TOO_DARK)]
    if advice.typical_width([card.shape for card in cards.values()]) < MIN_WIDTH:
        return [Problem(Fault.TOO_SMALL)]
    return [Problem(Fault.BLURRED)] if advice.blurred(crops) else []


def _grid_problems(step: str, best: Placement, options: Sequence[Placement]) -> list[Problem]:
    gaps = [cell for cell in cells_of(step) if cell not in best.cells]
    beside_gap = any(np.abs(spot - gap).max() < 0.9 for spot in best.strays.values() for gap in gaps)
    if beside_gap or (gaps and len(best.strays) > 2):
        return [Problem(Fault.UNTIDY)]
    if len({frozenset(option.cells.values()) for option in options}) > 1:
        return [Problem(Fault.EXTRA)]
    # Nobody loses a whole row or column of faces, twins and all.
    rows, columns = (set(numbers) for numbers in zip(*best.cells, strict=True))
    if step != SPECIALS and (len(gaps) > 3 or len(rows) < 3 or len(columns) < COLUMNS):
        return [Problem(Fault.TOO_FEW)]
    return []


def _card_problems(frame: Image, cards: dict[Cell, Found]) -> list[Problem]:
    tests: dict[Fault, Callable[[Found], bool]] = {
        Fault.OFF_EDGE: lambda card: advice.off_edge(frame, card.shape),
        Fault.GLARE: lambda card: advice.glares(card.features),
        Fault.COVERED: lambda card: card.features.faults[0, 1] > _COVERED,
    }
    blamed = {
        fault: tuple(cell for cell, card in cards.items() if test(card)) for fault, test in tests.items()
    }
    return [Problem(fault, cells) for fault, cells in blamed.items() if cells]
