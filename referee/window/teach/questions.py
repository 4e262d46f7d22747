"""A picture question for each kind of card. The answers let the rest of a spread be sorted."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect as Rect

from calibration.teaching.chart import Place
from calibration.teaching.finding import Found
from calibration.teaching.spread import candidates, sort_spread
from calibration.teaching.twins import Group
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.teach.course import Course
from referee.window.teach.parts import portrait, tiles
from referee.window.teach.review import ReviewScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.widgets import HELP_HEIGHT, button
from referee.words.catalogue import later, say
from rules.hands_up.cards import FACES, KINDS, THEFT_KINDS

_QUESTIONS = {
    "thief": later("Which is a thief?"),
    "fingerprint": later("Which is a fingerprint?"),
    "diamond": later("Which is a diamond?"),
    "camera": later("Which is a camera?"),
    "lights-out": later("Which is Lights Out?"),
    "back": later("Which is the back of a card?"),
    "power-on": later("Which is the power card, ON?"),
    "power-off": later("Which is the power card, OFF?"),
}


class QuestionScreen(Screen):
    """Kinds that were named before the family went back for more cards are not asked again."""

    def __init__(self, app: App, course: Course, drawings: Sequence[Group]) -> None:
        super().__init__(app)
        self._course, self._drawings = course, drawings
        known = {place.kind for place in course.lesson.named.values()}
        self._kinds = [kind for kind in KINDS if kind not in known]
        self._answers: list[Found | None] = []
        self._offered = self._candidates()

    def update(self) -> None:
        if len(self._answers) == len(self._kinds) or not self._offered:
            chart = sort_spread(FACES, self._drawings, self._named)
            self.app.replace(ReviewScreen(self.app, self._course, chart))

    def bindings(self) -> Bindings:
        return {
            Key(("s",), "S", brief=later("skip")): partial(self._answer, None),
            Key(("backspace", "escape"), "Backspace", brief=later("back")): self._back,
        }

    def close(self) -> None:
        self._course.lesson.named = self._named

    @property
    def _named(self) -> dict[Found, Place]:
        answers = zip(self._answers, self._kinds, strict=False)
        return self._course.lesson.named | {card: Place(kind) for card, kind in answers if card}

    def _candidates(self) -> list[Found]:
        sorting = any(kind in THEFT_KINDS for kind in self._kinds[len(self._answers) :])
        return candidates(FACES, self._drawings, self._named, unsorted_only=not sorting)

    def _answer(self, card: Found | None) -> None:
        if len(self._answers) < len(self._kinds):
            self._answers.append(card)
            self._offered = self._candidates()

    def _back(self) -> None:
        if self._answers:
            self._answers.pop()
            self._offered = self._candidates()
        else:
            self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        if len(self._answers) == len(self._kinds) or not self._offered:
            return
        kind, whole = self._kinds[len(self._answers)], canvas.rect
        heading(canvas, say(_QUESTIONS[kind]))
        hint = (
            say("Click one. Any colour and any number will do.") if kind in THEFT_KINDS else say("Click it.")
        )
        canvas.text(hint, (20, 84), 24, theme.MUTED)
        button(
            canvas, Rect(whole.right - 320, 16, 300, 56), say("None of these"), partial(self._answer, None)
        )
        room = Rect(20, 112, whole.w - 40, whole.h - 120 - HELP_HEIGHT)
        for number, (card, rect) in enumerate(
            zip(self._offered, tiles(room, len(self._offered)), strict=True), 1
        ):
            if canvas.clickable(rect, partial(self._answer, card), f"card {number}"):
                canvas.panel(rect.inflate(10, 10), theme.GOLD, 16)
            canvas.picture(portrait(card), rect, 12)
        self.draw_help_line(canvas)
