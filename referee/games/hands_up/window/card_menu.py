"""The right-click on a card: correct it, teach the correction, take it back, or leave the card out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pygame import FRect as Rect

from referee.games.hands_up.claims import portrait
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.wording import cause_and_cure
from referee.window.screens.game import Items
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.popups import Menu, Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import card_name, colour_name, kind_name, say
from rules.hands_up.cards import COLOURED_KINDS, COUNTS, KINDS, THEFT_KINDS, Card
from vision.tracking.tracks import Sight, Track


def card_menu(app: App, session: HandsUpSession, track: Track, at: Point, act: Callable[..., None]) -> Menu:
    """`act` sends an action about this card."""
    reading, card = track.reading, track.card
    title = card_name(card) if card else cause_and_cure(reading.doubt) if reading.doubt else ""

    def correct(to: Card | None, keep: bool) -> None:
        act("correct", card=to and str(to), keep=keep)

    def pick() -> None:
        app.popup = CardPicker(app, track, session.deck.colours, correct)

    items: Items = [(title, None), (say("Correct this card…", "Deze kaart verbeteren…"), pick)]
    if track.correction and not session.is_kept(track):
        items.append(
            (say("Remember the correction", "De verbetering onthouden"), partial(correct, card, True))
        )
    if track.correction:
        items.append(
            (say("Take the correction back", "De verbetering terugnemen"), partial(correct, None, False))
        )
    if track.sight is not Sight.GONE and (card is None or card.playing):
        ignored = track in session.centre.ignored
        label = (
            say("Count it: it is in play", "Meetellen: hij doet mee")
            if ignored
            else say("Ignore it: it is not in play", "Negeren: hij doet niet mee")
        )
        items.append((label, partial(act, "include", central=ignored)))
    return Menu(app, items, at)


class CardPicker(Popup):
    def __init__(
        self, app: App, track: Track, colours: Sequence[str], correct: Callable[[Card, bool], None]
    ) -> None:
        super().__init__(app)
        self._picture, self._colours, self._correct = portrait(track), colours, correct
        guess = track.reading.guess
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
        canvas.text(
            say("Which card is this?", "Welke kaart is dit?"), inside.topleft, 40, theme.GOLD, "topleft", True
        )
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
        button(canvas, cancel, say("Cancel", "Annuleren"), self.dismiss)
        button(canvas, once, say("Just this once", "Alleen deze keer"), actions[0])
        button(canvas, keep, say("Correct and remember", "Verbeter en onthoud"), actions[1], theme.GOLD)
