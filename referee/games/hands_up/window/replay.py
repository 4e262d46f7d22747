"""A grab in slow motion, to settle a race."""

import math
from collections.abc import Callable
from functools import partial

from pygame import FRect as Rect

from referee.games.hands_up.view import HandsUpView
from referee.play.clips import Clip, SlowMotion, decoded
from referee.play.keys import Key
from referee.play.match import Match
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import button_row
from referee.window.toolkit.names import short_names
from referee.window.toolkit.popups import Popup
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say

REPLAY = Key(("f2", "s"), "F2", later("The last grab in slow motion"))
_SPEED = 0.2
_PER_PLAYER = 206  # of the sheet's width, so that a long name fits its button


class Replay(Popup):
    """It repeats until an arrow stops it. `give_to` takes a seat."""

    def __init__(
        self, app: App, match: Match[HandsUpView], clip: Clip, give_to: Callable[[int], object] | None
    ) -> None:
        super().__init__(app)
        self._match, self._clip, self._give_to = match, clip, give_to
        self._film = SlowMotion(clip, -math.inf, _SPEED)
        self._stopped_at: int | None = None

    def key(self, name: str) -> None:
        seats = [str(seat + 1) for seat in range(len(self._match.view.players))]
        if name in ("left", "right"):
            self.scroll(1 if name == "right" else -1)
        elif name in seats and self._give_to:
            self.choose(partial(self._give_to, seats.index(name)))
        elif name in ("escape", "return", "space", *REPLAY.names):
            self.dismiss()

    def scroll(self, steps: int) -> None:
        self._stopped_at = min(max(self._index() + steps, 0), len(self._clip) - 1)

    def draw(self, canvas: Canvas) -> None:
        players = short_names(self._match.view.players)
        width = max(1000, _PER_PLAYER * len(players))
        inside, index = self.sheet(canvas, (width, 690)).inflate(-48, -32), self._index()
        title = say("Who had the diamond?") if self._give_to else say("Slow motion")
        canvas.text(title, (inside.x, inside.y + 26), 36, theme.GOLD, heavy=True, width=inside.w - 440)
        steps = [(say("Earlier"), partial(self.scroll, -1)), (say("Later"), partial(self.scroll, 1))]
        button_row(
            canvas, Rect(inside.right - 420, inside.y, 420, 48), [*steps, (say("Close"), self.dismiss)]
        )
        shown = canvas.picture(decoded(self._clip[index][1]), Rect(inside.x, inside.y + 60, inside.w, 526))
        reached = shown.x + shown.w * (index + 1) / len(self._clip)
        canvas.line([shown.bottomleft, (reached, shown.bottom)], theme.GOLD, 6)
        if self._give_to:
            for seat, place in enumerate(
                columns(Rect(inside.x, inside.bottom - 56, inside.w, 56), len(players), 8)
            ):
                give = partial(self.choose, partial(self._give_to, seat))
                button(canvas, place, f"{seat + 1} {players[seat]}", give, theme.SEATS[seat])

    def _index(self) -> int:
        t = self._match.feed.now()
        if self._film.progress(t) >= 1:
            self._film = SlowMotion(self._clip, t, _SPEED)
        return self._film.index(t) if self._stopped_at is None else self._stopped_at
