"""The cards in a teaching picture, each cut out along its own edge.

The finder's outline is good enough to read by, but bold art pulls it askew, and a taught picture that
lacks a corner would fail every later sight of that card.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Image, Mask, Points
from models.networks import CROP, Features, run_reader, threshold
from vision import finder
from vision.cards.choice import same_outline
from vision.cards.drawing import Drawing, Sighting
from vision.cards.pool import find_closely
from vision.cards.reading import find_cards, is_card
from vision.cards.snap import snap
from vision.flatten import CORNERS, MARGIN, CloseUp, Shape, flatten, from_crop, shifted
from vision.outlines import fit_outline

_SIDE = 160  # pixels across the picture in which a card's edge is traced
_NEAR, _FAR = (
    1.7,
    3.2,
)  # half card widths that it spans each way; far if the finder may have marked one symbol
_STEPS = (0.5, 0.3, 0.18, 0.1, 0.055)  # of the logarithm across an edge; the boldest is tried first
_CLEAN_CUT = 0.955  # overlap between what the table leaves free and a perfect card
_KEPT = 0.6  # of the finder's outline must lie within the new one
_WITHIN = 0.93  # of the finder's outline; a cut that stays inside this all round has followed the print
_ENOUGH_WITNESSES = 3  # cards that agree on their size
_GROWTH = 1.25  # in size, at most, where they do
_RIM = (1.06, 1.45)  # times that a rim makes a card larger; a shadow adds less, and a mat more
_SAME_SIZE = 0.11  # in logarithms, for each side; a slanted view changes a neighbour's by less
_IN_AND_OUT, _SAME_EDGE = (0.92, 1.12), 0.15  # in half cards
_NEIGHBOURS, _ATTEMPTS = 6, 6
_SMALLEST, _SIZES_TRIED = 30, 12  # pixels across a card of unknown size, and steps down to that
_SPECK = np.ones((7, 7), np.uint8)


@dataclass(frozen=True, eq=False)
class Found:
    """A card in a teaching picture."""

    shape: Shape
    features: Features
    close_up: CloseUp

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(Sighting.of(self.close_up))

    def likeness(self, other: "Found") -> float:
        """In drawing and colour, to the reader."""
        own, others = self.features, other.features
        return float(own.face[0] @ others.face[0] + own.colour[0] @ others.colour[0])


def look(frame: Image) -> list[Found]:
    marked = [shape for shape, _ in find_cards(frame)]
    cut = [_cut_out(frame, shape, len(marked) >= _ENOUGH_WITNESSES) for shape in marked]
    shapes = [_like_its_neighbours(frame, shape, cut) for shape in cut]
    # Where the finder marked each symbol of a card, each of them has grown to that card.
    distinct = [s for i, s in enumerate(shapes) if all(other.reach(s.centre) > 0.5 for other in shapes[:i])]
    return _found(frame, distinct)


def look_at(frame: Image, point: Points, known: Sequence[Shape]) -> Found | None:
    """A card that was missed, where someone says that one lies."""
    if nearest := min(known, key=lambda other: math.dist(other.centre, point), default=None):
        start, usual = nearest.moved(shifted(*(point - nearest.centre))), _usual_sides(point, known)
        shape = _anew(frame, start, usual) or _of_any_size(frame, point, known) or _stack(frame, start, usual)
    else:
        shape = _of_any_size(frame, point, known)
    return _found(frame, [shape])[0] if shape else None


def _stack(frame: Image, start: Shape, usual: Floats) -> Shape | None:
    """It is askew and too thick for a card. Its sides are real if they are found from within and without."""
    starts = (start.adjusted(np.diag([zoom, zoom, 1])) for zoom in _IN_AND_OUT)
    inner, outer = (snap(frame, snap(frame, near, 0), 0) for near in starts)
    found = start.square and same_outline(inner, outer, _SAME_EDGE) and _misfit(inner, usual) < 2 * _SAME_SIZE
    return inner if found and _is_card(frame, inner) else None


def _of_any_size(frame: Image, point: Points, known: Sequence[Shape]) -> Shape | None:
    """The largest card around a point, as a card outranks its symbols. What holds other cards is a mat."""
    for size in np.geomspace(min(frame.shape[:2]), _SMALLEST, _SIZES_TRIED):
        start = Shape(shifted(*point) @ np.diag([size / 2, size / 2, 1]), square=True)
        for shape in _outlines_near(frame, start):
            alone = all(shape.reach(other.centre) > 1 for other in known)
            in_view = ((shape.outline() > 0) & (shape.outline() < frame.shape[1::-1])).all()
            if alone and in_view and shape.reach(point) < 1 and _is_card(frame, shape):
                return shape
    return None


def _outlines_near(frame: Image, start: Shape) -> Iterator[Shape]:
    """By the table around it, or else by the finder, which needs less contrast."""
    if traced := _whole(frame, start.adjusted(np.diag([_KEPT, _KEPT, 1])), size_known=False):
        yield traced
    reach = _NEAR * start.size
    corners = np.clip([start.centre - reach, start.centre + reach], 0, frame.shape[1::-1])
    left, top, right, bottom = corners.ravel().astype(int).tolist()
    marks = finder.mark(frame, finder.BEST_SIZE / start.size, window=(left, top, right, bottom))
    for shape, strength in marks.cards():
        if strength > threshold("clear_outline") and shape.size > start.size * _KEPT:
            yield _cut_out(frame, snap(frame, shape, strength), size_known=True)


def _is_card(frame: Image, shape: Shape) -> bool:
    return is_card(run_reader([flatten(frame, shape, CROP)]).rows[0])


def _found(frame: Image, shapes: list[Shape]) -> list[Found]:
    rows = run_reader([flatten(frame, shape, CROP) for shape in shapes]).rows
    return [
        Found(shape, Features(row[None]), CloseUp.of(frame, shape))
        for shape, row in zip(shapes, rows, strict=True)
    ]


def _cut_out(frame: Image, shape: Shape, size_known: bool) -> Shape:
    whole = _whole(frame, shape, size_known)
    if whole is None or all(shape.reach(point) < _WITHIN for point in whole.outline()):
        return shape
    if whole.size < _GROWTH * shape.size:
        return whole
    return whole if _is_card(frame, whole) else shape


def _like_its_neighbours(frame: Image, shape: Shape, cards: list[Shape]) -> Shape:
    """The cards of a deck are one size, so an outline that differs has cut its card or taken in table."""
    others = [other for other in cards if other is not shape]
    if len(others) < _ENOUGH_WITNESSES:
        return shape
    usual = _usual_sides(shape.centre, others)
    if _misfit(shape, usual) < _SAME_SIZE:
        return shape
    zoom = math.sqrt(usual.prod()) / shape.size
    return _anew(frame, shape.adjusted(np.diag([zoom, zoom, 1])), usual) or shape


def _anew(frame: Image, start: Shape, usual: Floats) -> Shape | None:
    """The first outline near `start` that has the `usual` sides."""

    def tried() -> Iterator[Shape | None]:
        yield _whole(frame, start, size_known=False)
        for attempt in range(_ATTEMPTS):
            for found, _ in find_closely(frame, start, attempt):
                yield from (_whole(frame, found, size_known=True), found)

    return next((shape for shape in tried() if shape and _misfit(shape, usual) < _SAME_SIZE), None)


def _usual_sides(at: Points, others: Sequence[Shape]) -> Floats:
    near = sorted(others, key=lambda other: math.dist(other.centre, at))[:_NEIGHBOURS]
    return np.asarray(np.median([other.sides for other in near], axis=0))


def _misfit(shape: Shape, usual: Floats) -> float:
    """Of its sides against the usual ones, and against each other."""
    sides = np.linalg.norm(shape.place(CORNERS) - shape.place(np.roll(CORNERS, 1, axis=0)), axis=1)
    taper = np.log(sides[:2] / sides[2:]) if shape.square else []
    return float(np.abs([*np.log(shape.sides / usual), *taper]).max())


def _whole(frame: Image, shape: Shape, size_known: bool) -> Shape | None:
    """None where the table does not set the card off, or another card touches it.

    A printed disc or frame is often bolder than the card's own edge, so a wider cut goes before a bolder one.
    """
    for span in (_NEAR,) if size_known else (_NEAR, _FAR):
        cuts = _clean_cuts(frame, shape, span)
        cuts = [cut for cut in cuts if not size_known or cut.size < _GROWTH * shape.size]
        if cuts:
            widest = max(cut.size for cut in cuts if cut.size < _RIM[1] * cuts[0].size)
            return next(cut for cut in cuts if cut.size * _RIM[0] > widest)
    return None


def _clean_cuts(frame: Image, shape: Shape, span: float) -> list[Shape]:
    """The closed outlines round the middle of this one, the boldest first."""
    around = shape.adjusted(np.diag([span / MARGIN, span / MARGIN, 1]))
    steps, cuts = _steps(flatten(frame, around, _SIDE)), []
    for blob in filter(np.any, (_left_dry(steps > step) for step in _STEPS)):
        fits = [fit_outline(blob, square) for square in ((True, False) if span == _FAR else (shape.square,))]
        traced, overlap = max(filter(None, fits), key=lambda fit: fit[1], default=(shape, 0.0))
        traced = traced.moved(around.matrix @ from_crop(_SIDE))
        if overlap > _CLEAN_CUT and all(traced.reach(point) < 1 for point in shape.outline(_KEPT)):
            cuts.append(traced)
    return cuts


def _steps(picture: Image) -> Floats:
    logs = cv2.GaussianBlur(cv2.log(picture + np.float32(25)), (3, 3), 0)
    return np.asarray(cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2))


def _left_dry(walls: Mask) -> Mask:
    """What stays dry at the middle, when the picture is flooded from its rim up to these walls."""
    flooded = cv2.copyMakeBorder(walls.astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(flooded, None, (0, 0), (2,))
    dry = cv2.morphologyEx((flooded[1:-1, 1:-1] != 2).astype(np.uint8), cv2.MORPH_OPEN, _SPECK)
    # A wall stands on both sides of its edge.
    _, labels = cv2.connectedComponents(cv2.erode(dry, np.ones((3, 3), np.uint8)))
    middle = labels[_SIDE // 2, _SIDE // 2]
    return np.asarray((labels == middle) & (middle > 0), np.uint8)
