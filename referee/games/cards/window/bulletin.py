"""All that the band shows, and what is lit on the table with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pygame import FRect as Rect

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.window.portraits import (
    HINTS_WIDTH,
    Portrait,
    draw_hints,
    draw_portraits,
    portraits_width,
)
from referee.window.toolkit.band import News, band
from referee.window.toolkit.canvas import Canvas
from rules.cards.game import Entry


@dataclass(frozen=True)
class Bulletin:
    news: News
    portraits: Sequence[Portrait] = ()
    slots: int = 0  # for portraits, if more are to come
    hints: Sequence[Sequence[Piece]] = ()
    lit: int = 0
    hinted: Sequence[Piece] = ()  # to light on the table alone, as the band shows something else
    lights: bool = False  # whether the cards of the portraits are lit on the table
    stamped: Entry | None = None  # the verdict to mark on the cards that still lie there

    @property
    def hint(self) -> Sequence[Piece]:
        """The cards to light on the table."""
        if self.lights:
            return [portrait.piece for portrait in self.portraits if portrait.piece]
        return self.hints[self.lit] if self.hints else self.hinted

    def draw(self, canvas: Canvas, rect: Rect, open_card: Callable[[Piece], None]) -> None:
        slots = max(self.slots, len(self.portraits))
        room = band(canvas, rect, self.news, HINTS_WIDTH if self.hints else portraits_width(slots), radius=0)
        draw_portraits(canvas, room, self.portraits, slots, open_card)
        if self.hints:
            draw_hints(canvas, room, self.hints, self.lit)
