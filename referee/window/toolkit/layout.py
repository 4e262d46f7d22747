"""The parts that the screens of all games have in common: picture, scores and a band for the news."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from pygame import FRect as Rect

from models.arrays import Image
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.symbols import badge, symbol
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import HELP_HEIGHT, button, columns

_MARGIN, _BAND, _SIDE = 14, 168, 392


@dataclass(frozen=True)
class Layout:
    picture: Rect
    heading: Rect
    scores: Rect
    buttons: Rect
    band: Rect

    @staticmethod
    def of(whole: Rect) -> "Layout":
        band = Rect(_MARGIN, whole.h - HELP_HEIGHT - _BAND, whole.w - 2 * _MARGIN, _BAND)
        picture = Rect(_MARGIN, _MARGIN, band.w - _SIDE - _MARGIN, band.y - 2 * _MARGIN)
        x = picture.right + _MARGIN
        scores = Rect(x, picture.y + 54, _SIDE, picture.h - 54 - 52)
        return Layout(
            picture, Rect(x, picture.y, _SIDE, 44), scores, Rect(x, picture.bottom - 44, _SIDE, 44), band
        )


@dataclass(frozen=True)
class Standing:
    """One player's line."""

    seat: int
    name: str
    score: int
    note: str = ""
    mark: str = ""  # a symbol in place of the seat's number
    lit: bool = False


def scoreboard(
    canvas: Canvas, rect: Rect, standings: Sequence[Standing], pick: Callable[[int], object] | None = None
) -> float:
    """Gives the y below the last line."""
    step = min(100, rect.h / len(standings))
    for place, player in enumerate(standings):
        seat, row = player.seat, Rect(rect.x, rect.y + place * step, rect.w, step - 6)
        over = pick and canvas.clickable(row, partial(pick, seat), player.name)
        canvas.panel(row, theme.RAISED if over or player.lit else theme.PANEL, 14)
        if player.lit:
            canvas.panel(row, theme.GOLD, 14, border=3)
        radius, locked = min(row.h * 0.36, 25), player.mark == "lock"
        colour = theme.BAD if locked else theme.GOLD if player.mark else theme.SEATS[seat]
        badge(canvas, player.mark or str(seat + 1), (row.x + 12 + radius, row.centery), radius, colour)
        score = canvas.text(
            str(player.score), (row.right - 16, row.centery), row.h * 0.76, theme.TEXT, "midright", heavy=True
        )
        x, size = row.x + 22 + 2 * radius, min(row.h * (0.44 if player.note else 0.56), 38)
        room, ink = score.x - x - 8, theme.MUTED if locked else theme.TEXT
        canvas.text(
            player.name, (x, row.centery - (row.h * 0.17 if player.note else 0)), size, ink, width=room
        )
        if player.note:
            canvas.text(
                player.note, (x, row.centery + row.h * 0.26), max(size * 0.56, 15), theme.MUTED, width=room
            )
    return rect.y + len(standings) * step


@dataclass(frozen=True)
class News:
    """What the band says. Any colour but `theme.PANEL` fills the band, to be seen across the table."""

    headline: str
    detail: str = ""
    advice: str = ""
    mark: str = "diamond"
    colour: Colour = theme.PANEL
    clock: float | None = None  # how much of the ring around the mark is drawn
    buttons: Sequence[tuple[str, Action]] = ()  # a phone leaves out a key in brackets at a label's end
    # A phone has no keys and no mouse, so a line that speaks of those is given again for it.
    phone_detail: str | None = None
    phone_advice: str | None = None


@dataclass(frozen=True)
class Submenu:
    """A button that opens more buttons, on that phone alone. So each of them takes a deliberate step."""

    label: str
    items: Sequence["Item"]
    cards: Sequence[Image] = ()
    about: Hashable = None  # if given, the items hold while this stays the same, whatever else happens


Item: TypeAlias = tuple[str, Action] | Submenu


@dataclass(frozen=True)
class OwnUp:
    """Makes each player's row a button that says "That was me"."""

    about: Hashable  # the same for a claim and for its verdict, so that a tap between the two counts
    give_to: Callable[[int], object]  # takes the seat


@dataclass(frozen=True)
class Board:
    """What a phone shows of a screen, and what it can do there."""

    heading: str  # such as the round
    standings: Sequence[Standing]
    news: News
    cards: Sequence[Image] = ()  # that the news is about; the same arrays for as long as they are shown
    warning: str = ""  # what is wrong with the camera's view
    position: object = None  # another object after each step of the game; a press from before then is refused
    subject: Hashable = None  # what else the band's buttons are about, such as which cards
    buttons: Sequence[Item] = ()  # beside those of the band
    number: Callable[[int], object] | None = None  # takes the answer, if the news asks for a number
    waiting: Sequence[Submenu] = ()  # what the band has moved on from, and the players must still settle
    own_up: OwnUp | None = None
    moves: Mapping[int, Submenu] = field(default_factory=dict)  # by seat: what else a tap on a row opens
    undo: Action | None = None
    redo: Action | None = None
    more: Sequence[Item] = ()


def band(canvas: Canvas, rect: Rect, news: News, reserved: float = 0) -> None:
    """`reserved` units at the right are left for the caller."""
    plain = news.colour == theme.PANEL
    canvas.panel(rect, news.colour, 22)
    centre, ink = (rect.x + 82, rect.centery), theme.ink_on(news.colour)
    canvas.disc(centre, 60, theme.NIGHT)
    symbol(canvas, news.mark, centre, 33, theme.GOLD if plain else news.colour)
    if news.clock is not None:
        canvas.ring(centre, 54, theme.GOLD if plain else theme.TEXT, 8, news.clock)
    right = rect.right - reserved - 16
    if news.buttons:
        right -= 250
        step = min(72, (rect.h - 16) / len(news.buttons))
        top = rect.centery - step * len(news.buttons) / 2 + 4
        for index, (label, action) in enumerate(news.buttons):
            fill = theme.NIGHT if not plain else theme.RAISED if index else theme.GOLD
            button(canvas, Rect(right + 10, top + index * step, 240, step - 8), label, action, fill)
    x = rect.x + 162
    lines = [(news.headline, 60), (news.detail, 30), (news.advice, 24)]
    y = rect.centery - sum(size * 1.24 for text, size in lines if text) / 2 - 2
    for index, (text, size) in enumerate(lines):
        if text:
            colour = theme.MUTED if plain and index == 2 else ink
            canvas.text(text, (x, y + size * 0.62), size, colour, heavy=index == 0, width=right - x - 6)
            y += size * 1.24


def draw_heading(
    canvas: Canvas, rect: Rect, text: str, switches: Sequence[tuple[str, bool, Action]] = ()
) -> None:
    """The round, and at its right the things that are on or off."""
    right = rect.right
    for label, state, action in switches:
        right = tag(canvas, label, (right, rect.y + 4), theme.SKY if state else theme.RAISED, action).x - 6
    canvas.text(text, (rect.x + 4, rect.centery), 30, heavy=True, width=right - rect.x - 8)


def button_row(canvas: Canvas, rect: Rect, buttons: Sequence[tuple[str, Action | None]]) -> None:
    for place, (label, action) in zip(columns(rect, len(buttons), 8), buttons, strict=True):
        button(canvas, place, label, action, size=20)


def tag(
    canvas: Canvas, text: str, corner: tuple[float, float], colour: Colour, action: Action | None = None
) -> Rect:
    """A short state, such as whether hints are on, with its top right at `corner`."""
    rect = Rect(0, 0, canvas.text_width(text, 19, True) + 22, 36)
    rect.topright = corner
    button(canvas, rect, text, action or (lambda: None), colour, 19)
    return rect
