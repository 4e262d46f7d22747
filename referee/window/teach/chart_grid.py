"""A chart on the screen, where cards are dragged right, or swapped with two clicks."""

import math
from collections.abc import Sequence

from pygame import FRect as Rect

from calibration.teaching.chart import Chart, Pile, Place
from referee.window.teach.chart_layout import ROW_LABELS, Block, ChartLayout, Values
from referee.window.teach.parts import portrait, tiles
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.symbols import badge
from referee.words.cards import kind_name, value_name
from referee.words.catalogue import say

_DRAGGED = 8  # further than this, a click is a drag
_IN_THE_TRAY = 72  # a card, at most


class ChartGrid:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.picked: Pile | None = None
        self.rects: dict[Place, Rect] = {}
        self.in_tray: dict[Pile, Rect] = {}
        self._layout: ChartLayout | None = None
        self._pressed_at: Point | None = None
        self._held_at: Point | None = None

    def press(self, at: Point) -> None:
        if self.picked:
            self._drop(at)
        else:
            self.picked, self._pressed_at = self.pile_at(at), at

    def drag(self, at: Point) -> None:
        if self.picked and self._pressed_at and math.dist(at, self._pressed_at) > _DRAGGED:
            self._held_at = at

    def release(self, at: Point) -> None:
        if self._pressed_at and math.dist(at, self._pressed_at) > _DRAGGED:
            self._drop(at)
        self._pressed_at = self._held_at = None

    def place_at(self, at: Point) -> Place | None:
        return next((place for place, rect in self.rects.items() if rect.collidepoint(at)), None)

    def pile_at(self, at: Point) -> Pile | None:
        if place := self.place_at(at):
            return self.chart.at(place)
        return next((pile for pile, rect in self.in_tray.items() if rect.collidepoint(at)), None)

    def _drop(self, at: Point) -> None:
        place = self.place_at(at)
        if self.picked and self._layout and (place or self._layout.tray.collidepoint(at)):
            self.chart.move(self.picked, place)
        self.picked = None

    def draw(self, canvas: Canvas, room: Rect, colours: Sequence[str]) -> None:
        if self._layout is None or self._layout.room != room:
            self._layout = ChartLayout(self.chart, room)
        layout, self.rects = self._layout, self._layout.places
        for block in layout.blocks:
            _draw_labels(canvas, layout, block, colours)
        for place, rect in self.rects.items():
            self._draw_pile(canvas, self.chart.at(place), rect)
        self._draw_tray(canvas, layout.tray)
        if self.picked and self._held_at:
            held = Rect(0, 0, layout.pitch, layout.pitch).move_to(center=self._held_at)
            canvas.picture(portrait(self.picked.cards[0]), held, 10)

    def _draw_tray(self, canvas: Canvas, rect: Rect) -> None:
        tray = self.chart.tray
        canvas.panel(rect, theme.PANEL, 12)
        top = rect.inflate(-24, -12)
        if tray:
            canvas.paragraph(say("Left out: {number}", number=len(tray)), top, 20, theme.UNSURE)
        else:
            canvas.paragraph(say("To leave a card out, drag it here"), top, 20, theme.MUTED)
        room = Rect(rect.x + 6, rect.y + 32, rect.w - 12, rect.h - 36)
        self.in_tray = dict(zip(tray, tiles(room, len(tray), _IN_THE_TRAY), strict=True))
        for pile, own in self.in_tray.items():
            self._draw_pile(canvas, pile, own)

    def _draw_pile(self, canvas: Canvas, pile: Pile | None, rect: Rect) -> None:
        if pile:
            canvas.picture(portrait(pile.cards[0]), rect, 8)
        else:
            canvas.panel(rect, theme.PANEL, 8)
        if pile and pile is self.picked:
            canvas.panel(rect.inflate(6, 6), theme.GOLD, 11, border=4)
        elif rect.collidepoint(canvas.mouse):
            canvas.panel(rect.inflate(6, 6), theme.TEXT, 11, border=4)
        if pile and pile.place and not pile.sure:
            badge(canvas, "?", (rect.x + 10, rect.y + 10), 13, theme.UNSURE)


def _draw_labels(canvas: Canvas, layout: ChartLayout, block: Block, colours: Sequence[str]) -> None:
    def words(values: Values) -> str:
        return ", ".join(
            value_name(colours[int(value)] if own == "colour" else value) for own, value in values
        )

    rect, pitch = layout.blocks[block], layout.pitch
    title = kind_name(block.kind, len(block.rows) * len(block.columns))
    canvas.text(title[0].upper() + title[1:], (rect.x, rect.y - 16), 20, width=rect.w + 8)
    for number, column in enumerate(block.columns):
        at = (rect.x + (number + 0.5) * pitch - 2, rect.bottom + 8)
        canvas.text(words(column), at, 18, theme.MUTED, "center", width=pitch - 4)
    for number, row in enumerate(block.rows if block in layout.first_in_line else ()):
        at = (rect.x - 10, rect.y + (number + 0.5) * pitch - 2)
        canvas.text(words(row), at, 20, theme.MUTED, "midright", width=ROW_LABELS - 10)
