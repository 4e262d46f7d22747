"""The questions that still wait, and every verdict with its picture, newest first.

Any of them can be put right here. Its rows stay where they are while play goes on, so that no click
lands on another claim than was meant.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from pygame import FRect as Rect

from models.arrays import Image
from referee.games.cards.events import asking
from referee.games.cards.unanswered import Waiting
from referee.games.cards.view import CardView
from referee.games.cards.window.looks import look
from referee.games.cards.wording import points
from referee.play.keys import Key
from referee.play.match import Match
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import button_row
from referee.window.toolkit.names import short_names
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import button, columns
from referee.words.cards import card_name
from referee.words.catalogue import later, say
from rules.cards.game import Entry

LOG = Key(("l",), "L", later("Log of claims"))
_ROWS, _STEP = 5, 112


def assign(act: Callable[..., None], entry: int, seat: int) -> None:
    act("assign", entry=entry, seat=seat)


def changes(view: CardView, entry: Entry, act: Callable[..., None]) -> list[tuple[str, Action]]:
    """The ways in which the players can overrule this verdict."""
    possible = view.wording.changes(entry).items()
    return [(label, partial(act, entry=entry.index, **action)) for label, action in possible]


def answers(question: Waiting, act: Callable[..., None]) -> list[tuple[str, Action]]:
    labels = {"accept": say("Judge these")} if question.claim.cards else {}
    labels |= {"false-alarm": say("False alarm"), "no-claim": say("No claim")}
    return [
        (label, partial(act, "answer", question=question.number, answer=answer))
        for answer, label in labels.items()
    ]


def asked(view: CardView, question: Waiting) -> str:
    claim = question.claim
    who = "" if claim.seat is None else f"{short_names(view.players)[claim.seat]}: "
    return who + asking(bool(claim.cards), helpful=False)


class Log(Popup):
    def __init__(self, app: App, match: Match[CardView], act: Callable[..., None]) -> None:
        super().__init__(app)
        self._match, self._act = match, act
        self._first, self._rows = 0, self._present()
        self._picture = lru_cache(2 * _ROWS)(self._load_picture)

    def key(self, name: str) -> None:
        if name in ("escape", *LOG.names, "return", "space"):
            self.dismiss()
        self.scroll({"down": 1, "up": -1, "page down": _ROWS, "page up": -_ROWS}.get(name, 0))

    def scroll(self, steps: int) -> None:
        self._first = max(min(self._first + steps, len(self._rows) - _ROWS), 0)

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (1230, 670)).inflate(-40, -32)
        entries, now = self._rows, {_identity(row): row for row in self._present()}
        canvas.text(say("Log"), (inside.x + 4, inside.y + 28), 40, theme.GOLD, heavy=True)
        new = now.keys() - map(_identity, entries)
        more = self._first + _ROWS < len(entries)
        button_row(
            canvas,
            Rect(inside.right - 480, inside.y + 4, 480, 48),
            [
                (say("Newer"), partial(self.scroll, -_ROWS) if self._first else self._renew if new else None),
                (say("Older"), partial(self.scroll, _ROWS) if more else None),
                (say("Close"), self.dismiss),
            ],
        )
        if not entries:
            canvas.text(say("No claims yet"), inside.center, 32, theme.MUTED, "center")
        for row, was in enumerate(entries[self._first : self._first + _ROWS]):
            entry = now.get(_identity(was))
            rect = Rect(inside.x, inside.y + 72 + row * _STEP, inside.w, _STEP - 8)
            if isinstance(entry, Waiting):
                self._draw_question(canvas, rect, entry)
            elif entry:
                self._draw_entry(canvas, rect, entry)
            else:
                canvas.text(say("Settled"), rect.center, 24, theme.MUTED, "center")

    def _renew(self) -> None:
        self._rows = self._present()

    def _answer(self, question: Waiting, name: str, /, **details: object) -> None:
        """Its verdict takes its row."""
        before = self._match.view.game.log.last
        self._act(name, **details)
        if (verdict := self._match.view.game.log.last) and verdict is not before:
            self._rows = [verdict if _identity(row) == _identity(question) else row for row in self._rows]

    def _present(self) -> list[Waiting | Entry]:
        return [*reversed(self._match.view.unanswered), *reversed(self._match.view.game.log)]

    def _draw_question(self, canvas: Canvas, rect: Rect, question: Waiting) -> None:
        canvas.panel(rect, theme.NIGHT, 14)
        if question.portraits:
            pictures = Rect(rect.x + 8, rect.y + 8, 380, rect.h - 16)
            canvas.picture(np.hstack(question.portraits), pictures, 8, brighten=True)
        badge(canvas, "?", (rect.x + 418, rect.centery), 22, theme.UNSURE)
        x, title = rect.x + 450, asked(self._match.view, question)
        canvas.text(title, (x, rect.y + 26), 28, theme.UNSURE, heavy=True, width=rect.right - x - 8)
        cards = "; ".join(card_name(card) if card else "?" for card in question.claim.cards)
        canvas.text(cards, (x, rect.y + 58), 21, width=300)
        canvas.text(_note(question.claim.round, False), (x, rect.y + 85), 18, theme.MUTED)
        choices = answers(question, partial(self._answer, question))
        button_row(canvas, Rect(rect.right - 428, rect.y + 55, 420, 41), choices)

    def _draw_entry(self, canvas: Canvas, rect: Rect, entry: Entry) -> None:
        claim, view = entry.claim, self._match.view
        title, (mark, colour) = view.wording.title(entry), look(entry)
        canvas.panel(rect, theme.NIGHT, 14)
        if (picture := self._picture(entry.index, claim.t)) is not None:
            self._draw_picture(canvas, Rect(rect.x + 8, rect.y + 8, 380, rect.h - 16), picture, entry)
        badge(canvas, mark, (rect.x + 418, rect.centery), 22, colour)
        who = say("Who?") if claim.seat is None else short_names(view.players)[claim.seat]
        x, room = rect.x + 450, 376
        canvas.text(
            "  ".join(filter(None, [title, points(entry), who])),
            (x, rect.y + 26),
            28,
            colour,
            heavy=True,
            width=room,
        )
        canvas.text(view.wording.reason(entry), (x, rect.y + 58), 21, width=room)
        canvas.text(_note(entry.round, claim.assisted), (x, rect.y + 85), 18, theme.MUTED)
        amend = partial(self._act, entry=entry.index)
        controls = Rect(rect.right - 356, rect.y + 8, 348, 41)
        for seat, place in enumerate(columns(controls, len(view.players), 6)):
            own = seat == claim.seat
            label = short_names(view.players)[seat] if len(view.players) <= 3 else str(seat + 1)
            action = partial(amend, "assign", seat=None if own else seat)
            button(canvas, place, label, action, theme.SEATS[seat] if own else theme.RAISED, 20)
        button_row(canvas, controls.move(0, 47), changes(view, entry, self._act))

    def _draw_picture(self, canvas: Canvas, rect: Rect, picture: Image, entry: Entry) -> Rect:
        return canvas.picture(picture, rect, 8, brighten=True)

    def _pictures(self, index: int) -> list[Image]:
        return list(self._match.view.portraits.get(index, ()))

    def _load_picture(self, index: int, judged_at: float) -> Image | None:
        """`judged_at` keeps the cache right when an undone entry's index is used again."""
        view, store = self._match.view, self._match.store
        if pictures := self._pictures(index):
            return np.hstack(pictures)
        entry = view.game.entry(index)
        return store.picture(index) if store and entry and entry.claim.cards else None


def _identity(row: Waiting | Entry) -> tuple[float, ...]:
    """A verdict that was undone leaves its index to the next."""
    return (row.number,) if isinstance(row, Waiting) else (row.index, row.claim.t)


def _note(number: int | None, assisted: bool) -> str:
    """A game without rounds has no number."""
    if not number:
        return say("With a hint.") if assisted else ""
    return (
        say("Round {number}, with a hint", number=number)
        if assisted
        else say("Round {number}", number=number)
    )
