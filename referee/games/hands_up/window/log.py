"""Every verdict with its picture, newest first. Any of them can be put right here."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from pygame import FRect as Rect

from models.arrays import Image
from referee.games.hands_up import wording
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window.looks import look
from referee.play.keys import Key
from referee.play.match import Match
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import button_row
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say
from rules.hands_up.game import Entry

LOG = Key(("l",), "L", later("Log of claims"))
_ROWS, _STEP = 5, 112


class Log(Popup):
    def __init__(self, app: App, match: Match[HandsUpView], act: Callable[..., None]) -> None:
        super().__init__(app)
        self._match, self._act = match, act
        self._first = 0
        self._picture = lru_cache(2 * _ROWS)(self._load_picture)

    def key(self, name: str) -> None:
        if name in ("escape", *LOG.names, "return", "space"):
            self.dismiss()
        self.scroll({"down": 1, "up": -1, "page down": _ROWS, "page up": -_ROWS}.get(name, 0))

    def scroll(self, steps: int) -> None:
        self._first = max(min(self._first + steps, len(self._match.view.game.log) - _ROWS), 0)

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (1230, 670)).inflate(-40, -32)
        entries = list(reversed(self._match.view.game.log))
        canvas.text(say("Log"), (inside.x + 4, inside.y + 28), 40, theme.GOLD, heavy=True)
        more = self._first + _ROWS < len(entries)
        button_row(
            canvas,
            Rect(inside.right - 480, inside.y + 4, 480, 48),
            [
                (say("Newer"), partial(self.scroll, -_ROWS) if self._first else None),
                (say("Older"), partial(self.scroll, _ROWS) if more else None),
                (say("Close"), self.dismiss),
            ],
        )
        if not entries:
            canvas.text(say("No claims yet"), inside.center, 32, theme.MUTED, "center")
        for row, entry in enumerate(entries[self._first : self._first + _ROWS]):
            self._draw_entry(canvas, Rect(inside.x, inside.y + 72 + row * _STEP, inside.w, _STEP - 8), entry)

    def _draw_entry(self, canvas: Canvas, rect: Rect, entry: Entry) -> None:
        claim, game = entry.claim, self._match.view.game
        title, (mark, colour) = wording.title(entry), look(entry)
        canvas.panel(rect, theme.NIGHT, 14)
        if claim.cards and (picture := self._picture(entry.index, claim.t)) is not None:
            canvas.picture(picture, Rect(rect.x + 10, rect.y + 8, 264, rect.h - 16), 8, brighten=True)
        badge(canvas, mark, (rect.x + 314, rect.centery), 26, colour)
        who = say("Who?") if claim.seat is None else game.players[claim.seat]
        x, room = rect.x + 354, 470
        canvas.text(
            f"{title}  {who}  {wording.points(entry)}", (x, rect.y + 26), 28, colour, heavy=True, width=room
        )
        canvas.text(wording.reason(entry), (x, rect.y + 58), 21, width=room)
        note = (
            say("Round {number}, with a hint", number=entry.round)
            if claim.assisted
            else say("Round {number}", number=entry.round)
        )
        canvas.text(note, (x, rect.y + 85), 18, theme.MUTED)
        amend = partial(self._act, entry=entry.index)
        controls = Rect(rect.right - 356, rect.y + 8, 348, 41)
        for seat, place in enumerate(columns(controls, len(game.players), 6)):
            own = seat == claim.seat
            label = game.players[seat] if len(game.players) <= 4 else str(seat + 1)
            action = partial(amend, "assign", seat=None if own else seat)
            button(canvas, place, label, action, theme.SEATS[seat] if own else theme.RAISED, 20)
        changes = [
            (label, partial(amend, "overrule", valid=result == "valid"))
            for result, label in (
                ("valid", say("Make valid")),
                ("false-alarm", say("Reject")),
            )
            if claim.result != result
        ]
        if claim.bonus and (claim.result, claim.type) == ("valid", "theft") and not entry.power:
            label = say("Drop bonus") if claim.bonus_taken else say("Add bonus")
            changes.append((label, partial(amend, "bonus", taken=not claim.bonus_taken)))
        button_row(canvas, controls.move(0, 47), changes)

    def _load_picture(self, index: int, judged_at: float) -> Image | None:
        """`judged_at` keeps the cache right when an undone entry's index is used again."""
        if portraits := self._match.view.portraits.get(index):
            return np.hstack(portraits)
        return self._match.store.picture(index) if self._match.store else None
