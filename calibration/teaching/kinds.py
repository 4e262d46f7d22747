"""Gives each drawing of a spread its kind and count, from one known card of each kind.

No drawing is decided alone: the arrangement that suits all of them best wins, and a drawing is sure
when every arrangement that puts it elsewhere is clearly worse.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from calibration.teaching.chart import COUNTS
from calibration.teaching.twins import Group, usual_share
from models.arrays import Floats, unit
from rules.faces import GameFaces, Shown

Slot: TypeAlias = tuple[str, int | None]  # a kind, and its count if it has one or that is known
_Arrangement: TypeAlias = tuple[float, tuple[Slot | None, ...]]  # its score, and each drawing's slot so far

_NATS = 12  # for a cosine of 1
_RELATED = 0.3  # cosine in kind, under which a drawing is better left out
_SAME_FACE = 0.8  # cosine, under which two drawings are unlikely to share a kind and count
_MISCOUNT = -4.0  # nats; the reader miscounts some art with great confidence
_FILLS_A_GAP = 2.0  # nats, as a box has every kind in every count
_KEPT = 150  # arrangements
_OVERFULL = 12.0  # nats, for a whole share too many
_CLEAR = 0.75  # nats, for a whole share


@dataclass(frozen=True)
class Placing:
    slot: Slot | None
    sure: bool


def place_drawings(
    faces: GameFaces, groups: Sequence[Group], known: Mapping[Group, Slot], *unnamed: str
) -> dict[Group, Placing]:
    """`known` may leave a count open. Its kinds with attributes take in other drawings, as do `unnamed`."""
    kinds = {*unnamed, *(kind for kind, _ in known.values() if faces.kind(kind).attributes)}
    likeness = _cosines(groups, "kind")
    anchors = [i for i, group in enumerate(groups) if group in known]
    order = sorted(
        range(len(groups)),
        key=lambda i: (i not in anchors, -len(groups[i].cards), -likeness[i, anchors].max(initial=0)),
    )
    ordered = [groups[i] for i in order]
    scorer = _Scorer(faces, ordered)
    beam: list[_Arrangement] = [(0.0, ())]
    for group in ordered:
        options = _options(faces, known.get(group), kinds)
        grown = [
            (score + scorer.of(slot, slots), (*slots, slot)) for score, slots in beam for slot in options
        ]
        beam = sorted(grown, key=lambda arrangement: -arrangement[0])[:_KEPT]
    best, slots = beam[0]
    dropped = (
        beam[-1][0] if len(beam) == _KEPT else -np.inf
    )  # an arrangement that was not kept may be as good
    placings, muddled = {}, _muddled(ordered, slots)
    for i, group in enumerate(ordered):
        rival = next((score for score, other in beam if other[i] != slots[i]), dropped)
        placings[group] = Placing(
            slots[i], best - rival > _CLEAR * scorer.weights[i] and slots[i] not in muddled
        )
    return placings


def _muddled(groups: Sequence[Group], slots: Sequence[Slot | None]) -> set[Slot]:
    """The reader may miscount one drawing of a kind. Two have more likely traded places, by a wrong name."""
    against = {
        slot
        for group, slot in zip(groups, slots, strict=True)
        if slot and slot[1] and group.features.up_to_three[0, slot[1] - 1] < _MISCOUNT / 2
    }
    return {slot for slot in against if any(other[0] == slot[0] for other in against - {slot})}


def _options(faces: GameFaces, known: Slot | None, kinds: set[str]) -> list[Slot | None]:
    if known is None:
        return [None, *(slot for kind in sorted(kinds) for slot in _options(faces, (kind, None), kinds))]
    kind, count = known
    return [(kind, n) for n in COUNTS] if kind in faces.kinds_with("count") and count is None else [known]


class _Scorer:
    def __init__(self, faces: GameFaces, groups: Sequence[Group]) -> None:
        share = usual_share(faces, sum(len(group.cards) for group in groups))
        self.weights = [min(len(group.cards) / share, 1) for group in groups]  # a piece has less to say
        # However few cards were shown, a drawing has room for each of its inks and fills.
        room = max(
            share, math.prod(len(a.values) or 1 for a in faces.attributes if a.shown is not Shown.DRAWING)
        )
        self._shares = [len(group.cards) / room for group in groups]
        self._kind, self._face = (_cosines(groups, part).tolist() for part in ("kind", "face"))
        self._counts = np.maximum([group.features.up_to_three[0] for group in groups], _MISCOUNT).tolist()

    def of(self, slot: Slot | None, earlier: Sequence[Slot | None]) -> float:
        """What the next drawing adds in this slot."""
        if slot is None:
            return 0.0
        i, (kind, count) = len(earlier), slot
        kin = [j for j, other in enumerate(earlier) if other and other[0] == kind]
        sharing = [j for j in kin if earlier[j] == slot]
        score = _FILLS_A_GAP + (self._counts[i][count - 1] if count else 0)
        if kin:
            cosine = sum(self._kind[i][j] * self.weights[j] for j in kin) / sum(self.weights[j] for j in kin)
            score += _NATS * (cosine - _RELATED)
        if sharing:
            score += _NATS * 2 * min(max(self._face[i][j] for j in sharing) - _SAME_FACE, 0)
            room = max(1 - sum(self._shares[j] for j in sharing), 0)
            score -= _OVERFULL * max(1 - room / self._shares[i], 0)
        return float(score * self.weights[i])


def _cosines(groups: Sequence[Group], part: str) -> Floats:
    rows = unit(np.array([getattr(group.features, part)[0] for group in groups]))
    return np.asarray(rows @ rows.T)
