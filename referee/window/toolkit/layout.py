"""Where the parts of a game's screen stand, and what a phone shows of them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from pygame import FRect as Rect

from models.arrays import Image
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button, columns

_BAND, _SIDE, _MARGIN = 130, 232, 10  # these leave the picture two thirds of the smallest canvas


@dataclass(frozen=True)
class Layout:
    picture: Rect
    heading: Rect
    scores: Rect
    buttons: Rect
    band: Rect

    @staticmethod
    def of(whole: Rect) -> "Layout":
        picture = Rect(0, 0, whole.w - _SIDE, whole.h - _BAND)
        heading = Rect(picture.right + _MARGIN, _MARGIN - 2, _SIDE - 2 * _MARGIN, 38)
        buttons = Rect(heading.x, picture.bottom - _MARGIN - 40, heading.w, 40)
        scores = Rect(heading.x, heading.bottom + 6, heading.w, buttons.y - heading.bottom - 8)
        return Layout(picture, heading, scores, buttons, Rect(0, picture.bottom, whole.w, _BAND))


@dataclass(frozen=True)
class Standing:
    """One player's line."""

    seat: int
    name: str
    score: int
    note: str = ""
    mark: str = ""  # a symbol in place of the seat's number
    lit: bool = False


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


def button_row(canvas: Canvas, rect: Rect, buttons: Sequence[tuple[str, Action | None]]) -> None:
    for place, (label, action) in zip(columns(rect, len(buttons), 8), buttons, strict=True):
        button(canvas, place, label, action, size=20)


def tag(
    canvas: Canvas, text: str, corner: tuple[float, float], colour: Colour, action: Action | None = None
) -> Rect:
    """A short state, such as that this is the demo, with its top right at `corner`."""
    rect = Rect(0, 0, canvas.text_width(text, 19, True) + 22, 36)
    rect.topright = corner
    button(canvas, rect, text, action or (lambda: None), colour, 19)
    return rect
