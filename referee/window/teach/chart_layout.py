"""Where a chart's places lie: a block for each kind, with its drawings across and its inks and fills down."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from pygame import FRect as Rect

from calibration.teaching.chart import Chart, Place
from rules.faces import Shown, Value

Values: TypeAlias = tuple[tuple[str, Value], ...]  # attributes, with their values

ROW_LABELS = 132  # the room for them
_TITLE, _FOOT, _GAP = 30, 24, 16  # above a block, below it and beside it
_LARGEST = 96  # from card to card
_TRAY_HEIGHT, _TRAY_WIDTH = 100, 170  # at least, below the blocks or beside them


@dataclass(frozen=True)
class Block:
    kind: str
    rows: tuple[Values, ...]
    columns: tuple[Values, ...]


class ChartLayout:
    """The cards are as large as the room allows. What they leave is the tray's."""

    def __init__(self, chart: Chart, room: Rect) -> None:
        self._chart, self.room = chart, room
        blocks = [self._block(kind.name) for kind in chart.faces.kinds]
        above, beside = Rect(room), Rect(room)
        above.h, beside.w = room.h - _TRAY_HEIGHT, room.w - _TRAY_WIDTH
        options = [
            (_lines(blocks, most), part) for most in range(len(blocks), 0, -1) for part in (above, beside)
        ]
        lines, part = max(options, key=lambda option: _pitch(*option))
        self.pitch = _pitch(lines, part)
        self.blocks: dict[Block, Rect] = {}
        top = room.y
        for line in lines:
            left, height = room.x + ROW_LABELS, len(line[0].rows) * self.pitch
            for block in line:
                self.blocks[block] = Rect(left, top + _TITLE, len(block.columns) * self.pitch, height)
                left = self.blocks[block].right + _GAP
            top += _TITLE + height + _FOOT
        self.first_in_line = [line[0] for line in lines]
        right = max(rect.right for rect in self.blocks.values()) + _GAP
        below = Rect(room.x, top, room.w, room.bottom - top)
        self.tray = below if part is above else Rect(right, room.y, room.right - right, room.h)
        self.places = {place: self._rect(place) for place in chart.places}

    def _values(self, place: Place, drawn: bool) -> Values:
        own = self._chart.faces.attributes_of(place.kind)
        return tuple((a.name, place.values[a.name]) for a in own if (a.shown is Shown.DRAWING) == drawn)

    def _block(self, kind: str) -> Block:
        places = [place for place in self._chart.places if place.kind == kind]
        rows, columns = (
            dict.fromkeys(self._values(place, drawn) for place in places) for drawn in (False, True)
        )
        return Block(kind, tuple(rows), tuple(columns))

    def _rect(self, place: Place) -> Rect:
        block, rect = next((block, rect) for block, rect in self.blocks.items() if block.kind == place.kind)
        row, column = (
            block.rows.index(self._values(place, False)),
            block.columns.index(self._values(place, True)),
        )
        return Rect(rect.x + column * self.pitch, rect.y + row * self.pitch, self.pitch - 4, self.pitch - 4)


def _lines(blocks: Sequence[Block], most: int) -> list[list[Block]]:
    """The blocks of a line share their rows."""
    runs = [list(run) for _, run in groupby(blocks, key=lambda block: block.rows)]
    return [run[first : first + most] for run in runs for first in range(0, len(run), most)]


def _pitch(lines: Sequence[Sequence[Block]], room: Rect) -> float:
    across = [
        (room.w - ROW_LABELS - _GAP * len(line)) / sum(len(block.columns) for block in line) for line in lines
    ]
    down = (room.h - (_TITLE + _FOOT) * len(lines)) / sum(len(line[0].rows) for line in lines)
    return min(*across, down, _LARGEST)
