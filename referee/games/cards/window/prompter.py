"""What is heard without an event: who claims, the seconds of a claim, and who is to wave."""

import math

from referee.games.cards.claims.claim import OpenClaim
from referee.games.cards.view import CardView
from referee.games.cards.window.news import wave_call
from referee.window.toolkit.app import App
from referee.words.catalogue import say

_ON_THE_BEAT = 0.45  # seconds; a number that comes later would mislead


class Prompter:
    def __init__(self, app: App) -> None:
        self._app = app
        self._claim: OpenClaim | None = None
        self._seconds = 0
        self._claimant: int | None = None  # who was last called out
        self._waving: int | None = None

    def update(self, view: CardView, t: float) -> None:
        if view.waving not in (None, self._waving):
            self._app.speak(wave_call(view.players[view.waving or 0]))
        if view.claim and not view.claim.question:
            self._follow(view, view.claim, math.ceil(view.claim.seconds_left(t)))
        self._claim, self._waving = view.claim, view.waving

    def _follow(self, view: CardView, claim: OpenClaim, seconds: int) -> None:
        app, before = self._app, self._claim
        if before is None or claim.opened != before.opened:
            self._claimant, self._seconds = None, 0
            app.sound("grab")
            app.speech.hush()
        elif len(claim.named) != len(before.named):
            app.sound("tick")
        if claim.claimant not in (None, self._claimant) and len(view.players) > 1:
            self._claimant = claim.claimant
            app.speak(view.wording.claims(view.players[claim.claimant or 0]))
        if seconds != self._seconds:
            self._seconds = seconds
            app.speak(str(seconds) if seconds else say("Time!"), patience=_ON_THE_BEAT, urgent=False)
            if not seconds:
                app.sound("time")
