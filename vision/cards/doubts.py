"""Why a card is unsure."""

from enum import StrEnum

import cv2
import numpy as np

from models.arrays import Mask, Points
from models.networks import CROP, threshold
from vision.cards.comparison import Comparison
from vision.cards.drawing import Sighting
from vision.cards.faces import LOOSEST, Face
from vision.cards.ink import nearly_black
from vision.cards.recogniser import Candidate
from vision.flatten import from_crop

_SMALL = 40  # pixels across the card's shortest extent
_WASHED_OUT = 235  # level of all three channels
_MOSTLY = 0.75  # of the taught edges still show
_PART = 0.4  # of the worst difference marks the spoilt part


class Doubt(StrEnum):
    """Each is something that a player can put right."""

    TOO_SMALL = "too-small"
    GLARE = "glare"
    COVERED = "covered"
    TOO_DARK = "too-dark"
    BLURRED = "blurred"
    CLOSE_CALL = "close-call"
    COLOUR = "colour"
    NO_COLOUR = "no-colour"
    FILL = "shading"
    TWIN = "twin"  # another card reads alike, in a deck that has each face once
    FOREIGN = "not-of-this-deck"


def cause(seen: Sighting, laid: Comparison, face: Face, proposed: Candidate) -> Doubt:
    """Of a card that fits no taught picture. `laid` is its best comparison, with `face`."""
    _, covered, glare = proposed.faults
    spoilt = _spoilt_part(laid)
    washed_out = np.mean(laid.crop[spoilt].min(axis=1) > _WASHED_OUT) > 0.5 if spoilt.any() else False
    if glare > max(covered, threshold("glare_suspected")) or (washed_out and laid.only_lacks(face.limit)):
        return Doubt.GLARE
    # The reader takes busy art for a thumb. A real one comes from outside, and leaves the rest alone.
    intrudes = laid.difference > LOOSEST and (laid.within[spoilt] < 0.9).any() and laid.intact > _MOSTLY
    if covered > (threshold("cover_suspected") if intrudes else threshold("cover_plain")):
        return Doubt.COVERED
    if seen.original.sides[1] < _SMALL:
        return Doubt.TOO_SMALL
    if nearly_black(seen.crop):
        return Doubt.TOO_DARK
    if proposed.alike and laid.edges.crispness < 0.75 * face.drawing.taught.edges.crispness:
        return Doubt.BLURRED
    return Doubt.FOREIGN


def _spoilt_part(laid: Comparison) -> Mask:
    return laid.differences > _PART * laid.difference


def spot(seen: Sighting, laid: Comparison) -> Points | None:
    """The outline of the part that differs, in the card's own coordinates."""
    pixels = cv2.findNonZero(_spoilt_part(laid).astype(np.uint8))
    if pixels is None:
        return None
    to_card = np.linalg.inv(seen.shape.matrix) @ laid.shape.matrix @ from_crop(CROP)
    hull = cv2.convexHull(pixels).astype(np.float64).reshape(-1, 1, 2)
    return np.asarray(cv2.perspectiveTransform(hull, to_card)[:, 0].clip(-1, 1))
