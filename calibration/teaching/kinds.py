"""Gives each drawing of a spread its kind and count, from one known card of each kind.

No drawing is decided alone: the arrangement that suits all of them best wins, and a drawing is sure
when every arrangement that puts it elsewhere is clearly worse.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from calibration.teaching.chart import COUNTS
from calibration.teaching.twins import Group
from models.arrays import Floats, unit
from rules.faces import GameFaces

Slot: TypeAlias = tuple[str, int | None]  # a kind, and its count if it has one or that is known
_Arrangement: TypeAlias = tuple[float, tuple[Slot | None, ...]]  # its score, and each drawing's slot so far

_NATS = 12  # for a cosine of 1
_RELATED = 0.3  # cosine in kind, under which a drawing is better left out
_SAME_FACE = 0.8  # cosine, under which two drawings are unlikely to share a kind and count
_MISCOUNT = -4.0  # nats; the reader miscounts some art with great confidence
_FILLS_A_GAP = 2.0  # nats, as a box has every kind in every count
_KEPT = 150  # arrangements
_CLEAR = 1.5  # nats


@dataclass(frozen=True)
class Placing:
    slot: Slot | None
    sure: bool


def place_drawings(
    faces: GameFaces, groups: Sequence[Group], known: Mapping[Group, Slot]
) -> dict[Group, Placing]:
    """`known` may leave a count open. Only coloured kinds take in other drawings."""
    kinds = {kind for kind, _ in known.values() if kind in faces.kinds_with("colour")}
    likeness = _cosines(groups, "kind")
    anchors = [i for i, group in enumerate(groups) if group in known]
    order = sorted(range(len(groups)), key=lambda i: (i not in anchors, -likeness[i, anchors].max(initial=0)))
    ordered = [groups[i] for i in order]
    scorer = _Scorer(ordered)
    beam: list[_Arrangement] = [(0.0, ())]
    for group in ordered:
        options = _options(faces, known.get(group), kinds)
        grown = [
            (score + scorer.of(slot, slots), (*slots, slot)) for score, slots in beam for slot in options
        ]
        beam = sorted(grown, key=lambda arrangement: -arrangement[0])[:_KEPT]
    best, slots = beam[0]
    return {
        group: Placing(slots[i], all(best - score > _CLEAR for score, other in beam if other[i] != slots[i]))
        for i, group in enumerate(ordered)
    }


def _options(faces: GameFaces, known: Slot | None, kinds: set[str]) -> list[Slot | None]:
    if known is None:
        return [None, *(slot for kind in sorted(kinds) for slot in _options(faces, (kind, None), kinds))]
    kind, count = known
    return [(kind, n) for n in COUNTS] if kind in faces.kinds_with("count") and count is None else [known]


class _Scorer:
    def __init__(self, groups: Sequence[Group]) -> None:
        self._kind, self._face = (_cosines(groups, part).tolist() for part in ("kind", "face"))
        self._counts = np.maximum([group.features.up_to_three[0] for group in groups], _MISCOUNT).tolist()

    def of(self, slot: Slot | None, earlier: Sequence[Slot | None]) -> float:
        """What the next drawing adds in this slot."""
        if slot is None:
            return 0.0
        i, (kind, count) = len(earlier), slot
        kin = [self._kind[i][j] for j, other in enumerate(earlier) if other and other[0] == kind]
        sharing = [self._face[i][j] for j, other in enumerate(earlier) if other == slot]
        score = _NATS * (sum(kin) / len(kin) - _RELATED) if kin else 0.0
        score += _NATS * 2 * min(max(sharing) - _SAME_FACE, 0) if sharing else _FILLS_A_GAP
        return float(score + (self._counts[i][count - 1] if count else 0))


def _cosines(groups: Sequence[Group], part: str) -> Floats:
    rows = unit(np.array([getattr(group.features, part)[0] for group in groups]))
    return np.asarray(rows @ rows.T)
