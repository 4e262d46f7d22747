"""The right-click on a card: correct it, teach the correction, take it back, or leave the card out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.doubts import cause_and_cure
from referee.games.hands_up.view import HandsUpView
from referee.window.screens.game import Items
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.popups import Menu, Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.cards import card_name, colour_name, kind_name
from referee.words.catalogue import say
from rules.hands_up.cards import COLOURED_KINDS, COUNTS, KINDS, THEFT_KINDS, Card


def card_menu(app: App, view: HandsUpView, piece: Piece, at: Point, act: Callable[..., None]) -> Popup:
    """`act` sends an action about this card."""
    reading, card = piece.reading, piece.card
    title = card_name(card) if card else cause_and_cure(reading.doubt) if reading.doubt else ""

    def correct(to: Card | None, keep: bool) -> None:
        act("correct", card=to and str(to), keep=keep)

    def pick() -> None:
        app.popup = CardPicker(app, piece, view.colours, correct)

    items: Items = [(title, None), (say("Correct this card…"), pick)]
    if piece.correction and not view.game.corrections[piece.number].keep:
        items.append((say("Remember the correction"), partial(correct, card, True)))
    if piece.correction:
        items.append((say("Take the correction back"), partial(correct, None, False)))
    if piece.place in (Place.CENTRE, Place.ASIDE) and (card is None or card.playing):
        ignored = piece.place is Place.ASIDE
        label = say("Count it: it is in play") if ignored else say("Ignore it: it is not in play")
        items.append((label, partial(act, "include", central=ignored)))
    if card is None and reading.guess and reading.rival:
        candidates = {name: view.picture_of(name) for name in (reading.guess, reading.rival)}
        return CloseCall(app, piece, candidates, partial(correct, keep=False), Menu(app, items, at))
    return Menu(app, items, at)


class CloseCall(Popup):
    """The card, between the taught pictures of the two that it may be. A lost card has no picture."""

    def __init__(
        self,
        app: App,
        piece: Piece,
        candidates: Mapping[Card, Image | None],
        correct: Callable[[Card], None],
        more: Menu,
    ) -> None:
        super().__init__(app)
        self._picture, self._candidates, self._correct, self._more = (
            piece.portrait(),
            candidates,
            correct,
            more,
        )

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (960, 520)).inflate(-56, -48)
        canvas.text(say("Which card is this?"), inside.midtop, 40, theme.GOLD, "midtop", True)
        left, middle, right = columns(Rect(inside.x, inside.y + 70, inside.w, 320), 3, 24)
        canvas.picture(self._picture, middle.inflate(-70, -70).move(0, -20), 20, brighten=True)
        for place, (card, picture) in zip((left, right), self._candidates.items(), strict=True):
            over = canvas.clickable(
                place, partial(self.choose, partial(self._correct, card)), card_name(card)
            )
            canvas.panel(place, theme.lighter(theme.RAISED) if over else theme.RAISED)
            if picture is not None:
                canvas.picture(
                    picture, Rect(place.x + 16, place.y + 14, place.w - 32, 250), 16, brighten=True
                )
            canvas.text(
                card_name(card), (place.centerx, place.bottom - 28), 24, anchor="center", width=place.w - 16
            )
        neither = Rect(middle.x, inside.bottom - 60, middle.w, 60)
        button(canvas, neither, say("Neither"), partial(setattr, self.app, "popup", self._more))


class CardPicker(Popup):
    def __init__(
        self, app: App, piece: Piece, colours: Sequence[str], correct: Callable[[Card, bool], None]
    ) -> None:
        super().__init__(app)
        self._picture, self._colours, self._correct = piece.portrait(), colours, correct
        guess = piece.reading.guess
        self._chosen: dict[str, Any] = (
            vars(guess).copy() if guess else {"kind": "thief", "colour": None, "count": None}
        )

    @property
    def _card(self) -> Card | None:
        kind, colour, count = (self._chosen[name] for name in ("kind", "colour", "count"))
        if (kind in COLOURED_KINDS and not colour) or (kind in THEFT_KINDS and not count):
            return None
        return Card(kind, colour if kind in COLOURED_KINDS else None, count if kind in THEFT_KINDS else None)

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (1060, 500)).inflate(-56, -48)
        canvas.text(say("Which card is this?"), inside.topleft, 40, theme.GOLD, "topleft", True)
        canvas.picture(self._picture, Rect(inside.x, inside.y + 76, 272, 272), 20, brighten=True)
        kind = self._chosen["kind"]
        rows: list[tuple[str, Sequence[Any], Callable[[Any], str], float]] = [
            ("kind", KINDS[:4], kind_name, 76),
            ("kind", KINDS[4:], kind_name, 138),
            ("colour", self._colours if kind in COLOURED_KINDS else (), colour_name, 216),
            ("count", COUNTS if kind in THEFT_KINDS else (), str, 294),
        ]
        for attribute, values, name, y in rows:
            places = columns(Rect(inside.x + 296, inside.y + y, inside.w - 296, 54), len(values), 8)
            for place, value in zip(places, values, strict=True):
                colour = theme.TEXT if self._chosen[attribute] == value else theme.RAISED
                button(
                    canvas, place, name(value), partial(self._chosen.__setitem__, attribute, value), colour
                )
        cancel, once, keep = columns(Rect(inside.x, inside.bottom - 64, inside.w, 64), 3)
        card = self._card
        actions = [
            partial(self.choose, partial(self._correct, card, kept)) if card else None
            for kept in (False, True)
        ]
        button(canvas, cancel, say("Cancel"), self.dismiss)
        button(canvas, once, say("Just this once"), actions[0])
        button(canvas, keep, say("Correct and remember"), actions[1], theme.GOLD)
