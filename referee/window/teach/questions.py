"""The picture questions whose answers let the rest of a spread be sorted."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect as Rect

from calibration.teaching.chart import Place
from calibration.teaching.finding import Found
from calibration.teaching.interview import Interview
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
from referee.words.teaching import which_is


class QuestionScreen(Screen):
    """Kinds that were named before the family went back for more cards are not asked again."""

    def __init__(self, app: App, course: Course, drawings: Sequence[Group]) -> None:
        super().__init__(app)
        self._course, self._drawings = course, drawings
        self._answers: list[dict[str, Found | None]] = []  # what each input said, by kind
        self.interview = self._interview()

    def update(self) -> None:
        if self.interview.question is None:
            self._course.lesson.named = self._named
            self.app.replace(ReviewScreen(self.app, self._course, self.interview.chart()))

    def bindings(self) -> Bindings:
        return {
            Key(("s",), "S", brief=later("skip")): partial(self._answer, None),
            Key(("backspace", "escape"), "Backspace", brief=later("back")): self._back,
        }

    def close(self) -> None:
        self._course.lesson.named = self._named

    @property
    def _named(self) -> dict[Found, Place]:
        given = {card: Place(kind) for answer in self._answers for kind, card in answer.items() if card}
        return self._course.lesson.named | given

    def _interview(self) -> Interview:
        lacking = [kind for answer in self._answers for kind, card in answer.items() if card is None]
        return Interview(self._course.faces, self._drawings, self._course.lesson.cards, self._named, lacking)

    def _answer(self, card: Found | None) -> None:
        if question := self.interview.question:
            self._answers.append({question.kind.name: card})
            self.interview = self._interview()

    def _no_specials(self) -> None:
        self._answers.append({k.name: None for k in self._course.faces.kinds if "count" not in k.attributes})
        self.interview = self._interview()

    def _back(self) -> None:
        if self._answers:
            self._answers.pop()
            self.interview = self._interview()
        else:
            self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        if (question := self.interview.question) is None:
            return
        whole, counted = canvas.rect, "count" in question.kind.attributes
        heading(canvas, which_is(question.kind.name))
        hint = say("Click one. Any colour and any number will do.") if counted else say("Click it.")
        canvas.text(hint, (20, 84), 24, theme.MUTED)
        none = Rect(whole.right - 320, 12, 300, 46)
        button(canvas, none, say("None of these"), partial(self._answer, None), size=22)
        if not counted:
            button(canvas, none.move(0, 52), say("No special cards"), self._no_specials, size=22)
        room = Rect(20, 116, whole.w - 40, whole.h - 124 - HELP_HEIGHT)
        offered = zip(question.offered, tiles(room, len(question.offered)), strict=True)
        for number, (card, rect) in enumerate(offered, 1):
            if canvas.clickable(rect, partial(self._answer, card), f"card {number}"):
                canvas.panel(rect.inflate(10, 10), theme.GOLD, 16)
            canvas.picture(portrait(card), rect, 12)
        self.draw_help_line(canvas)
