"""What is wrong with the camera's view of the table, in terms that a player can act on."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import TypeVar

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.networks import CROP, Features
from vision.flatten import MARGIN, Shape, flatten

GOOD_WIDTH = 48  # pixels across a card's shortest extent
MOST_SLANT = 55  # degrees from overhead
CLIPPED = 245  # in all three channels
_MOST_OBLONG = 1.7  # a card's length over its width
_PERSPECTIVE = 0.09  # the share by which the table comes nearer for each card width down the picture
_DARK = 55  # the brightest part of a card, 0-255
_GLARE = 1.0  # the reader's logit
_BLUR = 0.021  # the spread of an edge, in card widths
_Kind = TypeVar("_Kind")


class Advice(StrEnum):
    """In the order in which they are best put right."""

    TOO_DARK = "too-dark"
    NOTHING_FOUND = "nothing-found"
    TOO_FAR = "too-far"
    TOO_SLANTED = "too-slanted"
    GLARE = "glare"
    OFF_EDGE = "off-edge"


def in_area(
    frame: Image, cards: Sequence[tuple[Shape, Features]], area: tuple[float, float, float, float] | None
) -> list[tuple[Shape, Features]]:
    """The cards inside the play area: left, top, right and bottom, in fractions."""
    if area is None:
        return list(cards)
    start, end = np.reshape(area, (2, 2)) * frame.shape[1::-1]
    return [card for card in cards if (start <= card[0].centre).all() and (card[0].centre <= end).all()]


def advise(frame: Image, cards: Sequence[tuple[Shape, Features]]) -> list[Advice]:
    """Nothing if all is well. `cards` come from `find_cards`."""
    shapes = [shape for shape, _ in cards]
    if not shapes:
        return [Advice.TOO_DARK if _brightest(frame[::8, ::8]) < _DARK else Advice.NOTHING_FOUND]
    crops = [flatten(frame, shape, CROP) for shape in shapes]
    applies = {
        Advice.TOO_DARK: too_dark(crops),
        Advice.TOO_FAR: typical_width(shapes) < GOOD_WIDTH,
        Advice.TOO_SLANTED: too_slanted(shapes),
        Advice.GLARE: any(glaring(crops, [features for _, features in cards])),
        Advice.OFF_EDGE: any(off_edge(frame, shape) for shape in shapes),
    }
    return [advice for advice in Advice if applies.get(advice)]


def typical_width(shapes: Sequence[Shape]) -> float:
    return float(np.median([shape.sides[1] for shape in shapes]))


def typical_stretch(shapes: Sequence[Shape]) -> Floats:
    """The symmetric matrix that takes a card one unit across to its usual look in the picture."""
    axes = [shape.place(np.eye(2) / 2) - shape.place(-np.eye(2) / 2) for shape in shapes]
    squares, directions = np.linalg.eigh(np.mean([4 * axis.T @ axis for axis in axes], axis=0))
    return np.asarray(directions * np.sqrt(squares) @ directions.T)


def too_slanted(shapes: Sequence[Shape]) -> bool:
    (width, _), (_, height) = typical_stretch(shapes)
    limit = width * np.cos(np.radians(MOST_SLANT))
    if height >= limit or not shapes[0].square or height * _MOST_OBLONG < limit:
        return bool(height < limit)
    # Oblong cards on their sides look squashed from overhead too, but then the far ones are no smaller.
    down = np.array([shape.centre[1] for shape in shapes]) / width
    down -= down.mean()
    nearness = np.log([shape.size for shape in shapes]) * 2 / 3
    return bool(down @ nearness / (down @ down + 0.05) > _PERSPECTIVE)


def agreed(looks: Collection[list[_Kind]], kinds: Iterable[_Kind]) -> list[_Kind]:
    """What most of the last looks agree on, so that a passing hand makes no flicker."""
    return [kind for kind in kinds if 2 * sum(kind in look for look in looks) > len(looks)]


def too_dark(crops: Sequence[Image]) -> bool:
    return bool(np.percentile([_brightest(crop) for crop in crops], 75) < _DARK)


def glaring(crops: Sequence[Image], features: Sequence[Features], one_kind: bool = False) -> list[bool]:
    """For each card: the reader sees glare, or it is washed out in a way that the others are not."""
    found = np.array([card.faults[0, 2] > _GLARE for card in features], bool)
    if len(crops) > 2:
        inset = len(crops[0]) // 5
        whiteness = np.array([crop[inset:-inset, inset:-inset].min(axis=2).ravel() for crop in crops])
        clipped, pale = (whiteness >= CLIPPED).mean(axis=1), (whiteness > 170).mean(axis=1)
        ink, paper = np.percentile(whiteness, (2, 98), axis=1)
        faded = ink / np.maximum(paper, 1)
        usual = -3 if len(crops) > 5 else -2  # three cards that look alike are a colour, not glare
        if one_kind:  # or white ink would be glare
            found |= clipped > 0.04 + 2 * np.sort(pale)[usual]
        found |= (paper >= CLIPPED) & (faded > np.sort(faded)[usual] + 0.25)
    return list(map(bool, found))


def off_edge(frame: Image, shape: Shape) -> bool:
    # The finder outlines only what it sees, so a cut-off card seems to end at the edge.
    outline = shape.outline()
    outline += (outline - outline.mean(axis=0)) * (MARGIN - 1)
    return bool((outline < 0).any() or (outline > frame.shape[1::-1]).any())


def blurred(crops: Sequence[Image]) -> bool:
    return bool(np.median([_edge_spread(crop) for crop in crops]) > _BLUR)


def _brightest(picture: Image) -> float:
    # Nearly the maximum, so that a dark deck's ink still counts as light.
    return float(np.percentile(picture.max(axis=2), 98))


def _edge_spread(crop: Image) -> float:
    """Blurring flattens a sharp edge far more than a soft one, whatever the art and the light."""
    extra = len(crop) / 40
    picture = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 0.6)  # or noise would pass for sharpness
    softer = cv2.GaussianBlur(picture, (0, 0), extra)
    spreads = []
    for step in ((0, 1), (1, 0), (1, 1), (1, -1)):  # a shaken camera blurs in one direction only
        before, after = (
            np.percentile(np.abs(p - np.roll(p, step, (0, 1)))[1:-1, 1:-1], 99.5) for p in (picture, softer)
        )
        spreads.append(extra / np.sqrt(max((before / (after + 1e-6)) ** 2 - 1, 0.01)))
    return float(max(spreads) / len(crop))
