"""A chart on the screen, where cards are dragged right, or swapped with two clicks."""

import math

from pygame import FRect as Rect

from calibration.teaching.chart import Chart, Pile, Place
from referee.window.teach.parts import portrait
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.symbols import badge
from referee.words.cards import kind_name
from referee.words.catalogue import say
from rules.hands_up.cards import COLOURED_KINDS, KINDS

SIDE, PITCH, BLOCK = 90, 95, 310  # a card, from card to card, and from kind to kind
SPECIALS_TOP = 3 * PITCH + 68
_TRAY_SIDE, _IN_THE_TRAY = 62, 11
_DRAGGED = 8  # further than this, a click is a drag


class ChartGrid:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.picked: Pile | None = None
        self.rects: dict[Place, Rect] = {}
        self._tray, self._in_tray = Rect(0, 0, 0, 0), list[tuple[Pile, Rect]]()
        self._pressed_at: Point | None = None
        self._held_at: Point | None = None

    def press(self, at: Point) -> None:
        if self.picked:
            self._drop(at)
        else:
            place = self._place_at(at)
            in_tray = (pile for pile, rect in self._in_tray if rect.collidepoint(at))
            self.picked, self._pressed_at = self.chart.at(place) if place else next(in_tray, None), at

    def drag(self, at: Point) -> None:
        if self.picked and self._pressed_at and math.dist(at, self._pressed_at) > _DRAGGED:
            self._held_at = at

    def release(self, at: Point) -> None:
        if self._pressed_at and math.dist(at, self._pressed_at) > _DRAGGED:
            self._drop(at)
        self._pressed_at = self._held_at = None

    def _place_at(self, at: Point) -> Place | None:
        return next((place for place, rect in self.rects.items() if rect.collidepoint(at)), None)

    def _drop(self, at: Point) -> None:
        place = self._place_at(at)
        if self.picked and (place or self._tray.collidepoint(at)):
            self.chart.move(self.picked, place)
        self.picked = None

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        for place in self.chart.places:
            self.rects[place] = rect = _rect(place).move(left, top)
            self._draw_pile(canvas, self.chart.at(place), rect)
            if place.colour in (None, self.chart.colours - 1) and place.kind != "camera":
                label = str(place.count) if place.count else kind_name(place.kind)
                canvas.text(label, (rect.centerx, rect.bottom + 13), 18, theme.MUTED, "center", width=PITCH)
        self._draw_tray(canvas, Rect(left, top + SPECIALS_TOP + SIDE + 36, 2 * BLOCK + 120, _TRAY_SIDE + 12))
        if self.picked and self._held_at:
            canvas.picture(
                portrait(self.picked.cards[0]), Rect(0, 0, SIDE, SIDE).move_to(center=self._held_at), 10
            )

    def _draw_tray(self, canvas: Canvas, rect: Rect) -> None:
        self._tray, tray = rect, self.chart.tray
        canvas.panel(rect, theme.PANEL, 12)
        label = say("Not placed: {number}", number=len(tray)) if tray else say("Left out")
        canvas.text(
            label,
            (rect.x - 14, rect.centery),
            22,
            theme.UNSURE if tray else theme.MUTED,
            "midright",
            width=180,
        )
        self._in_tray = [
            (pile, Rect(rect.x + 6 + i * (_TRAY_SIDE + 4), rect.y + 6, _TRAY_SIDE, _TRAY_SIDE))
            for i, pile in enumerate(tray[:_IN_THE_TRAY])
        ]
        for pile, own in self._in_tray:
            self._draw_pile(canvas, pile, own)

    def _draw_pile(self, canvas: Canvas, pile: Pile | None, rect: Rect) -> None:
        if pile:
            canvas.picture(portrait(pile.cards[0]), rect, 10)
        else:
            canvas.panel(rect, theme.PANEL, 10)
            canvas.text(say("none"), rect.center, 18, theme.MUTED, "center")
        if pile and pile is self.picked:
            canvas.panel(rect.inflate(6, 6), theme.GOLD, 13, border=4)
        elif rect.collidepoint(canvas.mouse):
            canvas.panel(rect.inflate(6, 6), theme.TEXT, 13, border=4)
        if pile and pile.place and not pile.sure:
            badge(canvas, "?", (rect.x + 12, rect.y + 12), 15, theme.UNSURE)


def _rect(place: Place) -> Rect:
    kind = KINDS.index(place.kind)
    if place.colour is None:
        return Rect((kind - len(COLOURED_KINDS)) * (PITCH + 16), SPECIALS_TOP, SIDE, SIDE)
    return Rect(kind * BLOCK + ((place.count or 1) - 1) * PITCH, place.colour * PITCH, SIDE, SIDE)
