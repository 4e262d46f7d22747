"""What is heard while a claim is open."""

import math

from referee.games.hands_up.claims.naming import OpenClaim
from referee.window.toolkit.app import App
from referee.words.catalogue import say

_ON_THE_BEAT = 0.45  # seconds; a number that comes later would mislead


class ClaimClock:
    def __init__(self, app: App) -> None:
        self._app = app
        self._opened: float | None = None
        self._named = self._seconds = 0

    def update(self, claim: OpenClaim | None, t: float) -> None:
        if claim is None:
            self._opened = None
            return
        named, seconds = len(claim.named), math.ceil(claim.seconds_left(t))
        if claim.opened != self._opened:
            self._app.sound("grab")
        elif seconds != self._seconds:
            self._app.speak(str(seconds) if seconds else say("Time!"), patience=_ON_THE_BEAT, urgent=False)
            if not seconds:
                self._app.sound("time")
        elif named != self._named:
            self._app.sound("tick")
        self._opened, self._named, self._seconds = claim.opened, named, seconds
