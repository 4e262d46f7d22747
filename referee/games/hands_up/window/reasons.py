"""A verdict's reason in pictures, for a child who cannot read: dice, paint and the signs of the kinds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pygame import FRect as Rect

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.symbols import symbol
from referee.words.cards import colour_name
from rules.hands_up.cards import Card
from rules.hands_up.game import Entry

_RADIUS = 18


@dataclass(frozen=True)
class Sign:
    about: Literal["count", "colour", "kind"]
    value: str


def signs_of(entry: Entry, card: Card | None) -> tuple[Sign, ...]:
    """What it is about this card that decided the verdict."""
    if card is None or entry.void or entry.claim.overruled:
        return ()
    verdict = entry.verdict
    count = (Sign("count", str(card.count)),) if card.count and verdict.type == "theft" else ()
    colour = (Sign("colour", card.colour),) if card.colour and verdict.colours_count else ()
    kind = (Sign("kind", card.kind),)
    return {
        "ok": count + colour or kind,
        "counts": count,
        "colours": colour,
        "kinds": kind,
        "power-off": (Sign("kind", "no-power"),) if card.kind == "camera" else kind,
    }.get(verdict.reason, ())


def draw_signs(canvas: Canvas, rect: Rect, signs: Sequence[Sign]) -> None:
    for index, sign in enumerate(signs):
        at = (rect.centerx + (index - (len(signs) - 1) / 2) * (2 * _RADIUS + 10), rect.centery)
        if sign.about == "count":
            _draw_die(canvas, at, int(sign.value))
        elif sign.about == "colour":
            fill = swatch(sign.value)
            canvas.disc(at, _RADIUS + 2, theme.TEXT)
            canvas.disc(at, _RADIUS, fill)
            canvas.text(colour_name(sign.value)[:2], at, 15, theme.ink_on(fill), "center")
        else:
            symbol(canvas, sign.value, at, _RADIUS - 2, theme.TEXT)


def _draw_die(canvas: Canvas, at: Point, pips: int) -> None:
    canvas.panel(Rect(at[0] - _RADIUS, at[1] - _RADIUS, 2 * _RADIUS, 2 * _RADIUS), theme.TEXT, 8)
    for step in {1: (0,), 2: (-8, 8), 3: (-10, 0, 10)}[pips]:
        canvas.disc((at[0] + step, at[1] - step), 5, theme.NIGHT)
