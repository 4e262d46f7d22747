"""The sorted cards, to put right and name. Confirming learns the deck, examines it and saves it."""

import contextlib
from collections.abc import Callable
from functools import partial

from pygame import FRect as Rect

from calibration.decks.deck import check_examples
from calibration.teaching.chart import Chart
from calibration.teaching.colour_names import check_names
from calibration.teaching.shots import SPECIALS
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.teach.chart_grid import BLOCK, PITCH, SIDE, SPECIALS_TOP, ChartGrid
from referee.window.teach.course import Course
from referee.window.teach.learning import LearningScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.screen import Bindings
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.widgets import TextField, button
from referee.words.cards import colour_name, english_colour, kind_name
from referee.words.catalogue import later, say
from referee.words.teaching import step_name
from rules.errors import InputError
from rules.faces import tidy_colour
from rules.hands_up.cards import THEFT_KINDS

_NAMES = 200  # the room for the colours' fields


class ReviewScreen(LearningScreen):
    """Lies over the screen that takes the pictures. `drop_shot` lets one of four layouts be taken again."""

    def __init__(
        self, app: App, course: Course, chart: Chart, drop_shot: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(app, course)
        self._drop_shot, self.grid, self._proposed = drop_shot, ChartGrid(chart), chart.proposed_names()
        self._colours = [TextField(colour_name(name)) for name in course.lesson.colours or self._proposed]

    def click(self, at: Point) -> None:
        if not self._learning:
            self.form.focus(None)
            self.grid.press(at)

    def drag(self, at: Point) -> None:
        self.grid.drag(at)

    def release(self, at: Point) -> None:
        self.grid.release(at)

    def _own_bindings(self) -> Bindings:
        fields = self._colours + ([] if self._file else [self._name])
        return {
            Key(("return",), "Enter", brief=later("learn")): self._confirm,
            Key(("tab",), "Tab", brief=later("change a name")): partial(self.form.focus_next, fields),
            Key(("escape",), "Esc", brief=later("back")): self._back,
        }

    def help_keys(self) -> list[Key]:
        return [
            *self.bindings(),
            Key((), later("Drag"), brief=later("a card to its place"), clickable=False),
        ]

    def _back(self) -> None:
        if self.form.focused or self.grid.picked:
            self.form.focus(None)
            self.grid.picked = None
        else:
            self._redo(SPECIALS)

    def _names(self) -> tuple[str, ...]:
        try:
            return check_names([english_colour(tidy_colour(field.text)) for field in self._colours])
        except InputError:
            raise InputError(say("Give three different colour names, without ':'.")) from None

    def _confirm(self) -> None:
        examples = self.grid.chart.examples(self._names())
        try:
            check_examples(examples)
        except InputError:
            raise InputError(say("Drag the cards to their places first.")) from None
        self._learn(examples)

    def _redo(self, step: str) -> None:
        """Back to the camera."""
        self._names()
        if self._drop_shot:
            self._drop_shot(step)
        self.app.pop()

    def _note(self) -> None:
        super()._note()
        lesson = self._course.lesson
        with contextlib.suppress(InputError):  # a name is still being typed
            lesson.colours = () if self._names() == self._proposed else self._names()
        lesson.named = {
            pile.cards[0]: pile.place for pile in self.grid.chart.piles if pile.place and pile.sure
        }

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Is every card in its place?"))
        left, top = canvas.rect.centerx - 620, canvas.rect.centery - 252
        self._draw_colours(canvas, left, top)
        for block, kind in enumerate(THEFT_KINDS):
            self._draw_title(canvas, kind, left + _NAMES + block * BLOCK, top)
        canvas.text(
            kind_name("camera", 3).capitalize(), (left + _NAMES + 3 * BLOCK, top - 24), 22, width=SIDE + 20
        )
        self._draw_title(canvas, SPECIALS, left + _NAMES, top + SPECIALS_TOP)
        self._draw_naming(canvas, Rect(left + 980, top + SPECIALS_TOP, 260, 50))
        self.grid.draw(canvas, left + _NAMES, top)
        self.draw_help_line(canvas)
        self._draw_progress(canvas)

    def _draw_colours(self, canvas: Canvas, left: float, top: float) -> None:
        canvas.text(say("Colour"), (left, top - 24), 22, theme.MUTED)
        for row, (field, proposed) in enumerate(zip(self._colours, self._proposed, strict=True)):
            y = top + row * PITCH + 20
            canvas.panel(Rect(left, y, 14, 50), swatch(proposed), 7)
            self.form.draw(canvas, field, Rect(left + 20, y, _NAMES - 36, 50), say("colour"))

    def _draw_title(self, canvas: Canvas, step: str, left: float, top: float) -> None:
        canvas.text(step_name(step).capitalize(), (left, top - 24), 22, width=2 * PITCH - 8)
        if self._drop_shot:
            button(
                canvas,
                Rect(left + 2 * PITCH, top - 40, SIDE, 32),
                say("Again"),
                partial(self._redo, step),
                size=18,
            )

    def _draw_naming(self, canvas: Canvas, rect: Rect) -> None:
        self._draw_name(canvas, Rect(rect.x - 120, rect.y, rect.w + 120, rect.h))
        if not self._drop_shot:
            button(canvas, rect.move(0, 64), say("Show more cards"), partial(self._redo, SPECIALS), size=22)
        button(
            canvas,
            Rect(rect.x, rect.y + 126, rect.w, 74),
            say("Yes, learn these cards"),
            self._confirm,
            theme.GOLD,
            26,
        )
