"""The right-click on a card: correct it, teach the correction, take it back, or leave the card out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.cards.centre.pieces import Piece, Place
from referee.games.cards.doubts import cause_and_cure
from referee.games.cards.view import CardView
from referee.window.screens.game import Items
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.popups import Menu, Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.cards import card_name, kind_name, value_name
from referee.words.catalogue import say
from rules.faces import Card, GameFaces, Value

_KINDS_IN_A_ROW, _ROW = 4, 70


def card_menu(app: App, view: CardView, piece: Piece, at: Point, act: Callable[..., None]) -> Popup:
    """`act` sends an action about this card."""
    reading, card = piece.reading, piece.card
    title = card_name(card) if card else cause_and_cure(reading.doubt) if reading.doubt else ""

    def correct(to: Card | None, keep: bool) -> None:
        act("correct", card=to and str(to), keep=keep)

    def pick() -> None:
        app.popup = CardPicker(app, piece, view.game.rules.faces, view.colours, correct)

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
    """A row of buttons for each attribute that the game declares."""

    def __init__(
        self,
        app: App,
        piece: Piece,
        faces: GameFaces,
        colours: Sequence[str],
        correct: Callable[[Card, bool], None],
    ) -> None:
        super().__init__(app)
        self._picture, self._faces, self._colours, self._correct = piece.portrait(), faces, colours, correct
        guess = piece.reading.guess
        self._chosen: dict[str, Value] = (
            {"kind": guess.kind, **guess.values} if guess else {"kind": faces.kinds[0].name}
        )

    @property
    def _card(self) -> Card | None:
        kind = str(self._chosen["kind"])
        values = {name: self._chosen.get(name) for name in self._faces.kind(kind).attributes}
        return None if None in values.values() else self._faces.card(kind, values)

    def _rows(self) -> list[tuple[str, Mapping[Any, str]]]:
        """Each attribute with its values and their names. One that the chosen kind lacks has an empty row."""
        kinds, own = self._faces.kinds, self._faces.attributes_of(str(self._chosen["kind"]))
        rows: list[tuple[str, Mapping[Any, str]]] = [
            ("kind", {kind.name: kind_name(kind.name) for kind in kinds[first : first + _KINDS_IN_A_ROW]})
            for first in range(0, len(kinds), _KINDS_IN_A_ROW)
        ]
        for attribute in self._faces.attributes:
            values = (attribute.values or self._colours) if attribute in own else ()
            rows.append((attribute.name, {value: value_name(value) for value in values}))
        return rows

    def draw(self, canvas: Canvas) -> None:
        rows = self._rows()
        inside = self.sheet(canvas, (1060, 220 + _ROW * max(len(rows), 4))).inflate(-56, -48)
        canvas.text(say("Which card is this?"), inside.topleft, 40, theme.GOLD, "topleft", True)
        canvas.picture(self._picture, Rect(inside.x, inside.y + 76, 272, 272), 20, brighten=True)
        for number, (attribute, names) in enumerate(rows):
            row = Rect(inside.x + 296, inside.y + 76 + number * _ROW, inside.w - 296, 56)
            for place, (value, name) in zip(columns(row, len(names), 8), names.items(), strict=True):
                colour = theme.TEXT if self._chosen.get(attribute) == value else theme.RAISED
                button(canvas, place, name, partial(self._chosen.__setitem__, attribute, value), colour)
        cancel, once, keep = columns(Rect(inside.x, inside.bottom - 64, inside.w, 64), 3)
        card = self._card
        actions = [
            partial(self.choose, partial(self._correct, card, kept)) if card else None
            for kept in (False, True)
        ]
        button(canvas, cancel, say("Cancel"), self.dismiss)
        button(canvas, once, say("Just this once"), actions[0])
        button(canvas, keep, say("Correct and remember"), actions[1], theme.GOLD)
