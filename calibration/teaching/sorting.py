"""From a picture to a teaching shot, with the list of what to redo."""

from collections.abc import Iterator, Sequence
from itertools import compress

import cv2
import numpy as np

from calibration import advice
from calibration.teaching.face_checks import Faces
from calibration.teaching.finding import Found
from calibration.teaching.grid import COLUMNS, Cell, Placement, placements
from calibration.teaching.shots import SPECIALS, Fault, Problem, Shot, cells_of, colour_at, rows_of
from models.arrays import Image

MIN_WIDTH = 40  # pixels across a card's shortest extent
_MOST_CARDS = 30
_SPECK = 0.45  # of the size of the large cards
_TURNED = 0.4  # how much better the faces must suit a turned layout than the upright one
_RIVAL = 0.25  # other cards that suit the layout this nearly as well leave us unsure which are meant
_COVERED, _ABOVE_USUAL = 2.0, 6.0  # the reader's logit; busy art raises it for every card


def sort_shot(frame: Image, found: Sequence[Found], step: str, others: Sequence[Shot]) -> Shot:
    """`others` are the shots already accepted, in the order of the steps."""
    if not found:
        dark = advice.Advice.TOO_DARK in advice.advise(frame, [])
        return Shot(step, {}, problems=(Problem(Fault.TOO_DARK if dark else Fault.TOO_FEW),))
    # Dots on a cloth can pass for cards, and they make a tidier grid than any player.
    least = _SPECK * sorted(card.shape.size for card in found)[-3:][0]
    found = [card for card in found if card.shape.size >= least]
    if len(found) > _MOST_CARDS:
        return Shot(step, {}, tuple(found), problems=(Problem(Fault.EXTRA),))
    options = placements([card.shape for card in found], rows_of(step))

    def cards_of(placement: Placement) -> dict[Cell, Found]:
        return {cell: found[i] for cell, i in placement.cells.items()}

    scores = [Faces(step, cards_of(p), others).plausibility() - (_TURNED if p.turns else 0) for p in options]
    best = options[int(np.argmax(scores))]
    rivals = [option for option, score in zip(options, scores, strict=True) if score > max(scores) - _RIVAL]
    cards = cards_of(best)
    if step == SPECIALS and _mirrored(best, others):
        cards = {
            (row, COLUMNS - 1 - column if row else column): card for (row, column), card in cards.items()
        }
    # A spoilt picture or a muddled grid makes the faces look wrong too, so only the cause is named.
    problems = (
        _picture_problems(cards)
        or _grid_problems(step, best, rivals)
        or _card_problems(frame, step, cards)
        or Faces(step, cards, others).problems()
    )
    return Shot(step, cards, tuple(found[i] for i in best.strays), best.turns, tuple(problems))


def covered(cards: Sequence[Found]) -> list[Found]:
    logits = [card.features.faults[0, 1] for card in cards]
    limit = max(_COVERED, np.median(logits or [0]) + _ABOVE_USUAL)
    return [card for card, logit in zip(cards, logits, strict=True) if logit > limit]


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


def _grid_problems(step: str, best: Placement, rivals: Sequence[Placement]) -> list[Problem]:
    gaps = [cell for cell in cells_of(step) if cell not in best.cells]
    beside_gap = any(np.abs(spot - gap).max() < 0.9 for spot in best.strays.values() for gap in gaps)
    if beside_gap or (gaps and len(best.strays) > 2):
        return [Problem(Fault.UNTIDY)]
    if len({frozenset(option.cells.values()) for option in rivals}) > 1:
        return [Problem(Fault.EXTRA)]
    # Nobody loses a whole row or column of faces, twins and all.
    rows, columns = (set(numbers) for numbers in zip(*best.cells, strict=True))
    if step != SPECIALS and (len(gaps) > 3 or len(rows) < 3 or len(columns) < COLUMNS):
        return [Problem(Fault.TOO_FEW)]
    return []


def _card_problems(frame: Image, step: str, cards: dict[Cell, Found]) -> list[Problem]:
    under = covered(list(cards.values()))
    blamed = {
        Fault.OFF_EDGE: [cell for cell, card in cards.items() if advice.off_edge(frame, card.shape)],
        Fault.GLARE: sorted([*_glaring(step, cards), *_washed_out(frame, step, cards)]),
        Fault.COVERED: [cell for cell, card in cards.items() if card in under],
    }
    return [Problem(fault, tuple(cells)) for fault, cells in blamed.items() if cells]


def _glaring(step: str, cards: dict[Cell, Found]) -> Iterator[Cell]:
    # Only cards of one kind can be compared: a back may well be white.
    alike = [cell for cell in cards if colour_at(step, cell) is not None]
    for group in [alike, *([cell] for cell in cards if cell not in alike)]:
        crops = [cards[cell].close_up.card(48) for cell in group]
        features = [cards[cell].features for cell in group]
        yield from compress(group, advice.glaring(crops, features, one_kind=True))


def _washed_out(frame: Image, step: str, cards: dict[Cell, Found]) -> Iterator[Cell]:
    """The gaps that hold a white spot: glare can hide a card altogether, and that card is not lost."""
    known = np.array([(*cell, 1) for cell in cards])
    gaps = [cell for cell in cells_of(step) if cell not in cards]
    if not gaps or np.linalg.matrix_rank(known) < 3 or _clipped(frame[::8, ::8]) > 0.25:
        return
    lattice = np.linalg.lstsq(known, [card.shape.centre for card in cards.values()], rcond=None)[0]
    side = round(advice.typical_width([card.shape for card in cards.values()]) * 0.7)
    for gap in gaps:
        if _clipped(cv2.getRectSubPix(frame, (side, side), (np.array([*gap, 1]) @ lattice).tolist())) > 0.25:
            yield gap


def _clipped(picture: Image) -> float:
    return float((picture.min(axis=2) >= advice.CLIPPED).mean())
