"""Whether the cards of a teaching shot lie where they should, as far as an untaught reader can tell.

A real deck may show its counts and colours in ways that the reader does not know. So a card is blamed
only when it is plainly more like the cards of another place than like those of its own.
"""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from calibration.teaching.finding import Found
from calibration.teaching.grid import Cell
from calibration.teaching.shots import SPECIALS, Fault, Problem, Shot, by_colour
from models.arrays import Floats, Mask
from models.networks import Features, threshold

# Cosines between features, and differences between cosines.
_COLOUR_GAP = 0.3
_SAME_DRAWING, _KIND_GAP, _FACE_GAP = 0.95, 0.3, 0.1
_SLIGHT = 0.06  # enough where several witnesses agree
_COUNT_GAP, _LONE_COUNT_GAP = 2.5, 4.0  # nats


class Faces:
    """The cards of one placement, compared with each other and with the other shots."""

    def __init__(self, step: str, cards: dict[Cell, Found], others: Sequence[Shot]) -> None:
        self.step, self.cells, self.cards = step, list(cards), list(cards.values())
        self.rows, self.columns = np.array(self.cells).T
        self.seen = seen = _features(cards)
        self.kind, self.face, self.colour = (part @ part.T for part in (seen.kind, seen.face, seen.colour))
        self.counts = seen.up_to_three
        self.each = np.arange(len(cards))
        apart = self.each[:, None] != self.each
        self.same_row = (self.rows[:, None] == self.rows) & apart
        self.same_column = (self.columns[:, None] == self.columns) & apart
        self.others = [shot for shot in others if shot.cards and shot.step not in (step, SPECIALS)]
        # The first shot decides the order of the colours.
        palette = np.array([c.colour[0] if c else 0 * seen.colour[0] for c in by_colour(self.others[:1])])
        self.known = seen.colour @ palette.T / np.maximum(np.linalg.norm(palette, axis=1), 1e-6)

    def plausibility(self) -> float:
        """How well this turn and shift of the grid suits the faces. A difference of 0.5 is a clear one."""
        if self.step != SPECIALS:
            counts = np.maximum(self.counts[self.each, self.columns], -4).mean() / 4
            colours = _mean(self.colour[self.same_row]) - _mean(self.colour[self.same_column])
            return float(counts + colours + 0.7 * self.known[self.each, self.rows].mean())
        # Cameras are alike, and each has one of the deck's colours. The cards below them are neither.
        top = self.rows == 0
        best, own = self.known.max(axis=1)[top], self.known[self.each, self.columns][top]
        colours = np.maximum(2 * (best - 0.85), -0.3).sum() + 0.3 * (own - best).sum()
        colours -= 0.6 * (_nearest(self.colour, self.same_row)[top] > _SAME_DRAWING).sum()
        alike = (self.kind - 0.75) * self.same_row
        lone = 0.25 * (top.sum() == 1) + 0.01 * self.columns.sum()
        return float(colours + alike[top].sum() - np.maximum(alike[~top], 0).sum() / 4 - lone)

    def problems(self) -> list[Problem]:
        if self.step == SPECIALS:
            return self._special_problems()
        if self._repeats():
            return [Problem(Fault.REPEATED)]
        kinds = self._wrong_kinds()
        colours = self._wrong_colours() & ~kinds
        found = self._blame(Fault.WRONG_KIND, kinds) + self._blame(Fault.WRONG_COLOUR, colours)
        if not colours.any():
            found += self._row_problems()
        return found + self._blame(Fault.WRONG_COUNT, self._wrong_counts() & ~kinds & ~colours)

    def _blame(self, fault: Fault, wrong: Mask) -> list[Problem]:
        return [Problem(fault, tuple(self.cells[i] for i in np.flatnonzero(wrong)))] if wrong.any() else []

    def _elsewhere(self, part: str) -> Floats:
        """For each other shot and each card, the cosine to the most similar card there."""
        seen = getattr(self.seen, part)
        near = [(seen @ getattr(_features(shot.cards), part).T).max(axis=1) for shot in self.others]
        return np.array(near or [np.full(len(seen), -1.0)])

    def _repeats(self) -> bool:
        """Whether another shot is as like these cards as they are like each other."""
        # The same cards photographed again differ a little, if only by the camera's noise.
        here = np.median(_nearest(self.face, self.same_column)) - _SLIGHT / 4
        return bool(np.median(self._elsewhere("face"), axis=1).max() > max(here, _SAME_DRAWING))

    def _wrong_kinds(self) -> Mask:
        if len(self.cells) < 5:
            return np.zeros(len(self.cells), bool)
        # The second nearest too, as two strangers would vouch for each other.
        own, nearest = np.sort(self.kind, axis=1)[:, -3:-1].T
        alone = (np.median(nearest) - nearest > _KIND_GAP - _FACE_GAP) & self.same_column.any(axis=1)
        shortfall = np.median(own) - own
        leads = [
            self._elsewhere("kind").max(axis=0) - own,
            self._elsewhere("face").max(axis=0) - _nearest(self.face, self.same_column),
        ]
        # Kinds look less alike across counts, so this needs a whole column.
        apart = (shortfall > _KIND_GAP) & (self.same_column.sum(axis=1) == 2)
        return np.asarray(alone | apart | (np.min([shortfall, *leads], axis=0) > _SLIGHT))

    def _wrong_colours(self) -> Mask:
        own = _nearest(self.colour, self.same_row)
        other = _nearest(self.colour, self.rows[:, None] != self.rows)
        return np.asarray(
            self.same_row.any(axis=1) & (other > threshold("same_colour")) & (other - own > _COLOUR_GAP)
        )

    def _row_problems(self) -> list[Problem]:
        rows = sorted(set(self.rows))
        likeness = {
            (a, b): np.median(self.colour[self.rows == a][:, self.rows == b])
            for a, b in combinations(rows, 2)
        }
        for pair, alike in likeness.items():
            # Only where the third row shows that the reader can see this deck's colours at all.
            if alike > 0.97 and min(likeness.values()) < threshold("same_colour"):
                return self._blame(Fault.SAME_COLOUR, np.isin(self.rows, pair))
        return self._blame(Fault.COLOUR_ORDER, self._reordered(self.rows))

    def _reordered(self, expected: Floats) -> Mask:
        """The cards of the colours that have changed places since the first shot. -1 expects no colour."""
        moves = {}
        for colour in set(expected) - {-1}:
            known = np.median(self.known[expected == colour], axis=0)
            if known.max() > threshold("same_colour") - _COLOUR_GAP and known.max() - known[colour] > _SLIGHT:
                moves[colour] = known.argmax()
        # Other light shifts all colours one way; only the player's hand makes them trade places.
        traded = set(moves.values()) == set(moves)
        return np.isin(expected, list(moves) if traded else [])

    def _wrong_counts(self) -> Mask:
        read = self.counts.argmax(axis=1)
        lead = self.counts.max(axis=1) - self.counts[self.each, self.columns]
        other_rows = self.rows[:, None] != self.rows
        there = _nearest(self.face, other_rows & (read[:, None] == self.columns))
        wrong = (lead > _COUNT_GAP / 2) & (there - _nearest(self.face, self.same_column) > _FACE_GAP)
        # The reader miscounts a card now and then, but hardly two in one row.
        wrong &= self.same_column.any(axis=1) & ((self.same_row @ wrong) | (lead > _LONE_COUNT_GAP))
        # The same mistake in several rows leaves no odd one out, but each row still reads as 1, 2 and 3.
        for row in (self.rows == number for number in range(3)):
            moved = row & (read != self.columns)
            if sorted(read[row]) == [0, 1, 2] and (lead[moved] > _COUNT_GAP).all():
                wrong |= moved
        return np.asarray(wrong | self._traded_columns())

    def _traded_columns(self) -> Mask:
        """Pairs in a row that each look like the other's column. This works where the reader cannot count."""
        other_rows = self.rows[:, None] != self.rows
        like = np.stack([_nearest(self.face, other_rows & (self.columns == c)) for c in range(3)], axis=1)
        gain, counted = (
            part[:, self.columns] - part[self.each, self.columns][:, None] for part in (like, self.counts)
        )
        drawn = self.same_row & (gain > _FACE_GAP) & self.same_column.any(axis=1)[:, None]
        return np.asarray((drawn & drawn.T & (counted + counted.T > -1)).any(axis=1))

    def _special_problems(self) -> list[Problem]:
        top = self.rows == 0
        taught = np.minimum(self._elsewhere("kind"), self._elsewhere("face")).max(axis=0) > _SAME_DRAWING
        kinds = ~top & taught & (self.known.max(axis=1) > threshold("same_colour"))
        if top.sum() > 1:
            cameras = _nearest(self.kind, top & (self.each[:, None] != self.each))
            odd = top & (cameras < cameras.max() - _KIND_GAP)
            kinds |= odd | (~top & (cameras > _SAME_DRAWING) & ((top & ~odd).sum() < 3))
        twins = np.zeros_like(top)
        for pair in combinations(np.flatnonzero(~top), 2):
            if self.face[pair] > _SAME_DRAWING - _FACE_GAP and _same_print(*(self.cards[i] for i in pair)):
                twins[list(pair)] = True
        return (
            self._blame(Fault.WRONG_KIND, kinds)
            + self._blame(Fault.COLOUR_ORDER, self._reordered(np.where(top & ~kinds, self.columns, -1)))
            + self._blame(Fault.TWINS, twins)
        )


def _features(cards: dict[Cell, Found]) -> Features:
    return Features(np.vstack([card.features.rows for card in cards.values()]))


def _same_print(first: Found, second: Found) -> bool:
    """Whether the pixels match at some angle. The reader finds many different plain symbols alike."""
    whole, other = first.close_up.card(48), second.close_up.card(48)
    turned = (
        cv2.warpAffine(other, cv2.getRotationMatrix2D((23.5, 23.5), angle, 1), (48, 48))[8:-8, 8:-8]
        for angle in range(0, 360, 6)
    )
    return any(cv2.matchTemplate(whole, part, cv2.TM_CCOEFF_NORMED).max() > 0.95 for part in turned)


def _nearest(cosines: Floats, among: Mask) -> Floats:
    return np.asarray(np.where(among, cosines, -1).max(axis=1))


def _mean(values: Floats) -> float:
    return float(values.mean()) if values.size else 0.0
