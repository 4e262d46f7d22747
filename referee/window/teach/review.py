"""The sorted cards, to put right and name. Confirming learns the deck, examines it and saves it."""

import contextlib
import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect as Rect

from calibration.decks import library
from calibration.decks.deck import Deck, check_examples
from calibration.decks.names import tidy_name
from calibration.teaching.background import Background
from calibration.teaching.chart import Chart
from calibration.teaching.colour_names import check_names
from calibration.teaching.examination import Examination
from calibration.teaching.lesson import learn_and_examine
from calibration.teaching.shots import SPECIALS
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.teach.chart_grid import BLOCK, PITCH, SIDE, SPECIALS_TOP, ChartGrid
from referee.window.teach.course import Course
from referee.window.teach.earlier import tell_of_the_earlier_deck
from referee.window.teach.exam import ExamScreen
from referee.window.teach.parts import draw_progress
from referee.window.teach.trial import TrialScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.widgets import TextField, button
from referee.words.cards import colour_name, english_colour, kind_name
from referee.words.catalogue import later, say
from referee.words.teaching import step_name
from rules.errors import InputError
from rules.faces import tidy_colour
from rules.hands_up.cards import THEFT_KINDS

_NAMES = 200  # the room for the colours' fields


class ReviewScreen(Screen):
    """Lies over the screen that takes the pictures. `drop_shot` lets one of four layouts be taken again."""

    def __init__(
        self, app: App, course: Course, chart: Chart, drop_shot: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(app)
        self._course, self._drop_shot, lesson = course, drop_shot, course.lesson
        self.grid = ChartGrid(chart)
        self._proposed = chart.proposed_names()
        self._colours = [TextField(colour_name(name)) for name in lesson.colours or self._proposed]
        self._file = lesson.name if lesson.name and library.is_path(lesson.name) else None
        self._name = TextField(lesson.name or _free_name())
        self._existing = {name.casefold() for name in library.all_decks()}
        self._learning: Background[tuple[Deck, Examination]] | None = None

    def update(self) -> None:
        if self._learning and self._learning.done:
            learning, self._learning = self._learning, None
            deck, examination = learning.result()
            if examination.passed:
                self._save(deck)
            else:
                self.app.push(ExamScreen(self.app, examination, partial(self._save, deck)))

    def _save(self, deck: Deck) -> None:
        name = self._file or tidy_name(self._name.text)
        if library.save_deck(name, deck):
            tell_of_the_earlier_deck(self.app)
        self.app.remember(deck=str(Path(name).absolute()) if self._file else library.known_name(name))
        self.app.sound("end")
        self.app.push(
            TrialScreen(self.app, deck, Path(name).name if self._file else name, self._course.leave)
        )
        self._note()
        self._course.draft.discard()

    def click(self, at: Point) -> None:
        if not self._learning:
            self.form.focus(None)
            self.grid.press(at)

    def drag(self, at: Point) -> None:
        self.grid.drag(at)

    def release(self, at: Point) -> None:
        self.grid.release(at)

    def bindings(self) -> Bindings:
        back = Key(("escape",), "Esc", brief=later("back"))
        if self._learning:
            return {back: self._stop_learning}
        fields = self._colours + ([] if self._file else [self._name])
        return {
            Key(("return",), "Enter", brief=later("learn")): self._confirm,
            Key(("tab",), "Tab", brief=later("change a name")): partial(self.form.focus_next, fields),
            back: self._back,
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

    def close(self) -> None:
        self._stop_learning()
        self._note()

    def _stop_learning(self) -> None:
        if self._learning:
            self._learning.cancel()
        self._learning = None

    def _names(self) -> tuple[str, ...]:
        try:
            return check_names([english_colour(tidy_colour(field.text)) for field in self._colours])
        except InputError:
            raise InputError(say("Give three different colour names, without ':'.")) from None

    def _confirm(self) -> None:
        colours = self._names()
        try:
            library.check_target(self._file or tidy_name(self._name.text))
        except InputError:
            self.form.focus(self._name)
            raise InputError(say("Choose another name for the deck.")) from None
        self.form.focus(None)
        examples = self.grid.chart.examples(colours)
        try:
            check_examples(examples)
        except InputError:
            raise InputError(say("Drag the cards to their places first.")) from None
        self._learning = Background(partial(learn_and_examine, examples))

    def _redo(self, step: str) -> None:
        """Back to the camera."""
        self._names()
        if self._drop_shot:
            self._drop_shot(step)
        self.app.pop()

    def _note(self) -> None:
        """What has been put right stays so."""
        lesson = self._course.lesson
        with contextlib.suppress(InputError):  # a name is still being typed
            lesson.colours = () if self._names() == self._proposed else self._names()
        lesson.named = {
            pile.cards[0]: pile.place for pile in self.grid.chart.piles if pile.place and pile.sure
        }
        if not library.is_path(self._name.text):  # a typed name never becomes a path
            lesson.name = self._file or self._name.text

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
        if self._learning:
            draw_progress(canvas, say("Learning your cards…"), self._learning.progress)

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
        name = " ".join(self._name.text.split()).casefold()
        label = say("Name (the earlier deck is kept)") if name in self._existing else say("Name")
        field = Rect(rect.x - 120, rect.y, rect.w + 120, rect.h)
        canvas.text(label, (field.x, field.y - 24), 22, theme.MUTED, width=field.w)
        if self._file:
            canvas.text(Path(self._file).name, field.midleft, 26, width=field.w)
        else:
            self.form.draw(canvas, self._name, field, say("Name"))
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


def _free_name() -> str:
    base = say("My deck")
    names = (f"{base} {number}" if number > 1 else base for number in itertools.count(1))
    return next(name for name in names if not library.known_name(name))
