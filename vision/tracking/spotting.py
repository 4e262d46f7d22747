"""Finds cards that no track accounts for: by the finder's marks, and by what has changed on the table."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Mask, Window
from models.networks import threshold
from vision import finder
from vision.cards.reading import SeenCard, read_closely, read_shapes
from vision.cards.search import usual_size
from vision.cards.snap import snap
from vision.flatten import Shape, shifted, zoom
from vision.look import onto
from vision.observation import State
from vision.outlines import fit_outline
from vision.tracking.attention import SMALLEST_NEWS
from vision.tracking.cards import Cards
from vision.tracking.evidence import Evidence
from vision.tracking.tracks import ON_IT, footprint

_MOST_VAGUE = 2  # outlines in one look
_A_CARD = (0.5, 1.7)  # of a card's area; its middle may be all that shows, or its shadow show too
_FINE, _CARD_SHAPED = 4, 0.75  # times that a change is enlarged for its outline, and how well that must fit
_SPECK = np.ones((3, 3), np.uint8)


class Spotter:
    def __init__(self, cards: Cards) -> None:
        self._cards = cards
        self._attempt = 0  # so that the next close look is another one

    def marked(self, evidence: Evidence, parts: Sequence[Window | None], scale: float) -> Evidence:
        """With what the finder marks in these parts. None is the whole picture."""
        picture, arrivals = evidence.picture, self._cards.arrivals
        there = [track for track in self._cards.lying if track.state is State.THERE]
        shapes: dict[Shape, float] = {}
        cores, read = evidence.cores, []
        for window in parts:
            marks = finder.mark(picture.frame, scale, self._cards.recogniser.square, window)
            cores |= onto(marks.core > 0, marks.to_frame, picture.scale, cores.shape)
            known = [track.shape.centre for track in there if window or track.seen.checked]
            found = {s: v for s, v in marks.cards(known) if _whole(s, window, picture.frame.shape)}
            new = {shape: strength for shape, strength in found.items() if arrivals.is_new(shape)}
            clear = {s: strength for s, strength in new.items() if strength > threshold("readable_outline")}
            shapes |= clear
            vague = [s for s in (new if window else found) if s not in clear and self._worth_finding_anew(s)]
            read += self._found_anew(vague, evidence)
            if window is None:
                read += self._faint(marks, evidence, list(shapes))
        return replace(evidence, shapes=shapes, read=read)

    def with_unmarked(self, evidence: Evidence, news: Mask, card_size: float) -> Evidence:
        """With the cards among the `news` that the finder missed. A change as large as one has its shape."""
        if cv2.countNonZero(news) < SMALLEST_NEWS * (card_size * evidence.picture.scale) ** 2:
            return evidence
        shapes = [s for s in self._changes(evidence, news, card_size) if self._may_be_a_card(s, evidence)]
        return replace(evidence, read=[*evidence.read, *self._found_anew(shapes, evidence)])

    def _changes(self, evidence: Evidence, news: Mask, card_size: float) -> list[Shape]:
        picture = evidence.picture
        unexplained = evidence.changed & (1 - self._cards.cover(picture, [State.THERE, State.HIDDEN], 1))
        for shape in (*evidence.shapes, *(seen.shape for seen in evidence.read)):
            footprint(picture, shape, 1.2).fill(unexplained, 0)
        solid = cv2.morphologyEx(
            cv2.morphologyEx(unexplained, cv2.MORPH_CLOSE, _SPECK), cv2.MORPH_OPEN, _SPECK
        )
        shapes = []
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            hull = cv2.convexHull(outline)
            sized = _A_CARD[0] < cv2.contourArea(hull) / (card_size * picture.scale) ** 2 < _A_CARD[1]
            if not sized or not news[y : y + height, x : x + width].any():
                continue
            blob = np.zeros(((height + 2) * _FINE, (width + 2) * _FINE), np.uint8)
            cv2.fillConvexPoly(blob, (hull - [x - 1, y - 1]) * _FINE + _FINE // 2, (1,))
            fitted = fit_outline(blob, self._cards.recogniser.square)
            if fitted and fitted[1] > _CARD_SHAPED:
                shapes.append(
                    fitted[0].moved(zoom(1 / picture.scale) @ shifted(x - 1, y - 1) @ zoom(1 / _FINE))
                )
        return shapes

    def _may_be_a_card(self, shape: Shape, evidence: Evidence) -> bool:
        """A card that has left is a change of that size too."""
        place = footprint(evidence.picture, shape, ON_IT)
        new = self._cards.arrivals.is_new(shape) and evidence.clear_at(shape)
        return new and not evidence.as_when_bare(place, np.ones_like(evidence.changed))

    def _worth_finding_anew(self, shape: Shape) -> bool:
        arrivals, sure = self._cards.arrivals, [t.shape for t in self._cards.lying if t.seen.sure]
        return bool(arrivals.unread_at(shape)) or (arrivals.is_new(shape) and usual_size(shape, sure, True))

    def _found_anew(self, vague: list[Shape], evidence: Evidence) -> list[SeenCard]:
        """As in a photo, a vague outline is read as it is, and then gets a closer look. They take turns."""
        frame, recogniser = evidence.picture.best, self._cards.recogniser
        free = list(filter(evidence.clear_at, vague))
        if not free:
            return []
        self._attempt += 1
        first = self._attempt * _MOST_VAGUE % len(free)
        shapes = [snap(frame, s, _CARD_SHAPED) for s in (free[first:] + free[:first])[:_MOST_VAGUE]]
        read = (
            seen if seen.sure else read_closely(frame, seen.shape, recogniser, self._attempt)
            for seen in read_shapes(frame, shapes, recogniser)
        )
        return [seen for seen in read if seen and seen.sure]

    def _faint(self, marks: finder.Marks, evidence: Evidence, found: list[Shape]) -> list[SeenCard]:
        """As in a photo, a faint mark is a card if it matches a taught picture."""
        known = [track.shape for track in self._cards.lying] + found
        faint = [
            (s, v)
            for s, v in marks.faint_cards(known)
            if self._cards.arrivals.is_new(s) and evidence.clear_at(s)
        ]
        shapes = [snap(evidence.picture.best, shape, strength) for shape, strength in faint]
        read = read_shapes(evidence.picture.best, shapes, self._cards.recogniser) if shapes else []
        return [seen for seen in read if seen.sure]


def _whole(shape: Shape, window: Window | None, frame_shape: tuple[int, ...]) -> bool:
    """Whether the window's edge leaves a shape whole. The picture's own edge may cut it."""
    if window is None:
        return True
    outline = shape.outline(0.9).clip(0, frame_shape[1::-1])
    return bool((outline >= window[:2]).all() and (outline <= window[2:]).all())
