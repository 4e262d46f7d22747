"""Photographed hands and table tops, read from folders that are not part of the project.

docs/models.md describes the folders and credits their makers.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Image, Points

HAND = 96  # pixels from fingertip to wrist in a cut-out
_SURFACE = 320  # pixels across a table top


@dataclass(frozen=True)
class Cutout:
    """A hand with its fingers up, cut off at the wrist, which is the picture's last row."""

    picture: Image  # BGRA
    pose: str  # point, flat, fist, pinch or other
    tip: Points


@dataclass(frozen=True)
class Photographs:
    """Either list may be empty; the scenes then use drawings alone."""

    hands: tuple[Cutout, ...] = ()
    surfaces: tuple[Image, ...] = ()

    @staticmethod
    def load(hands: Path, surfaces: Path) -> "Photographs":
        with (hands / "hands.csv").open(newline="", encoding="utf-8") as file:
            cutouts = tuple(_cutout(hands, row) for row in csv.DictReader(file))
        tops = [_read(path, cv2.IMREAD_COLOR) for path in sorted(surfaces.glob("*.jpg"))]
        size = (_SURFACE, _SURFACE)
        return Photographs(cutouts, tuple(cv2.resize(t, size, interpolation=cv2.INTER_AREA) for t in tops))

    def posed(self, pose: str) -> list[Cutout]:
        return [hand for hand in self.hands if hand.pose == pose]


NO_PHOTOGRAPHS = Photographs()


def _read(path: Path, flags: int) -> Image:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), flags))


def _cutout(folder: Path, row: dict[str, str]) -> Cutout:
    tip, wrist_y = np.array([float(row["tip_x"]), float(row["tip_y"])]), float(row["wrist_y"])
    picture = _read(folder / row["file"], cv2.IMREAD_UNCHANGED)
    # A closed hand is shorter than an open one of the same size.
    length = {"fist": 0.66, "pinch": 0.8}.get(row["pose"], 1.0)
    scale = HAND * length / wrist_y
    hand = picture[: min(int(wrist_y), len(picture) - 3)]
    small = cv2.resize(hand, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Cutout(small, row["pose"], tip * scale)
