"""Every verdict with its picture, newest first. Any of them can be put right here."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from pygame import FRect as Rect

from models.arrays import Image
from referee.games.hands_up import wording
from referee.games.hands_up.session import HandsUpSession
from referee.storage.saves import GameStore
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import button_row
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import say
from rules.hands_up.game import Entry

_ROWS, _STEP = 5, 112


class Log(Popup):
    def __init__(
        self, app: App, session: HandsUpSession, store: GameStore | None, act: Callable[..., None]
    ) -> None:
        super().__init__(app)
        self._session, self._store, self._act = session, store, act
        self._first = 0
        self._picture = lru_cache(2 * _ROWS)(self._load_picture)

    def key(self, name: str) -> None:
        if name in ("escape", "l", "return", "space"):
            self.dismiss()
        self.scroll({"down": 1, "up": -1, "page down": _ROWS, "page up": -_ROWS}.get(name, 0))

    def scroll(self, steps: int) -> None:
        self._first = max(min(self._first + steps, len(self._session.ledger.game.log) - _ROWS), 0)

    def draw(self, canvas: Canvas) -> None:
        inside = self.sheet(canvas, (1230, 670)).inflate(-40, -32)
        entries = self._session.ledger.game.log[::-1]
        canvas.text(say("Log", "Logboek"), (inside.x + 4, inside.y + 28), 40, theme.GOLD, heavy=True)
        more = self._first + _ROWS < len(entries)
        button_row(
            canvas,
            Rect(inside.right - 480, inside.y + 4, 480, 48),
            [
                (say("Newer", "Nieuwer"), partial(self.scroll, -_ROWS) if self._first else None),
                (say("Older", "Ouder"), partial(self.scroll, _ROWS) if more else None),
                (say("Close", "Sluiten"), self.dismiss),
            ],
        )
        if not entries:
            canvas.text(say("No claims yet", "Nog geen claims"), inside.center, 32, theme.MUTED, "center")
        for row, entry in enumerate(entries[self._first : self._first + _ROWS]):
            self._draw_entry(canvas, Rect(inside.x, inside.y + 72 + row * _STEP, inside.w, _STEP - 8), entry)

    def _draw_entry(self, canvas: Canvas, rect: Rect, entry: Entry) -> None:
        claim, game = entry.claim, self._session.ledger.game
        ruling = self._session.judging.rulings.get(entry.index)
        title, mark, colour = wording.look(entry)
        canvas.panel(rect, theme.NIGHT, 14)
        if claim.cards and (picture := self._picture(entry.index, claim.t)) is not None:
            canvas.picture(picture, Rect(rect.x + 10, rect.y + 8, 264, rect.h - 16), 8, brighten=True)
        badge(canvas, mark, (rect.x + 314, rect.centery), 26, colour)
        who = say("Who?", "Wie?") if claim.seat is None else game.players[claim.seat]
        x, room = rect.x + 354, 470
        canvas.text(
            f"{title}  {who}  {wording.points(entry)}", (x, rect.y + 26), 28, colour, heavy=True, width=room
        )
        canvas.text(
            wording.reason(entry, ruling.verdict if ruling else None), (x, rect.y + 58), 21, width=room
        )
        note = (
            f"{say('Round', 'Ronde')} {entry.round}" + say(", with a hint", ", met een hint") * claim.assisted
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
                ("valid", say("Make valid", "Goedkeuren")),
                ("false-alarm", say("Reject", "Afkeuren")),
            )
            if claim.result != result
        ]
        if claim.bonus and (claim.result, claim.type) == ("valid", "theft") and not game.power:
            label = say("Drop bonus", "Bonus eraf") if claim.bonus_taken else say("Add bonus", "Bonus erbij")
            changes.append((label, partial(amend, "bonus", taken=not claim.bonus_taken)))
        button_row(canvas, controls.move(0, 47), changes)

    def _load_picture(self, index: int, judged_at: float) -> Image | None:
        """`judged_at` keeps the cache right when an undone entry's index is used again."""
        if ruling := self._session.judging.rulings.get(index):
            return np.hstack(ruling.portraits) if ruling.portraits else None
        return self._store.picture(index) if self._store else None
