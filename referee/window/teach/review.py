"""The sorted cards, to put right and name. Confirming learns the deck, examines it and saves it."""

import contextlib
from collections.abc import Callable
from functools import partial

from pygame import FRect as Rect

from calibration.decks.deck import check_examples
from calibration.teaching.chart import Chart, declared_colours
from calibration.teaching.colour_names import check_names
from calibration.teaching.shots import steps_of
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.teach.chart_grid import ChartGrid
from referee.window.teach.course import Course
from referee.window.teach.learning import LearningScreen
from referee.window.teach.parts import portrait
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings
from referee.window.toolkit.swatches import swatch
from referee.window.toolkit.widgets import HELP_HEIGHT, TextField, button
from referee.words.cards import card_name, colour_name, english_colour
from referee.words.catalogue import later, say, say_counted
from referee.words.teaching import step_name
from rules.errors import InputError
from rules.faces import tidy_colour

_PANEL, _FIELD, _CLOSE_UP = 290, 50, 170


class ReviewScreen(LearningScreen):
    """Lies over the screen that takes the pictures. `drop_shot` lets one of the layouts be taken again."""

    def __init__(
        self, app: App, course: Course, chart: Chart, drop_shot: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(app, course)
        self._placed = [pile for pile in chart.piles if pile.place]  # by the sorting
        chart.amend(course.lesson.named, course.lesson.left_out)
        self._drop_shot, self.grid, self._proposed = drop_shot, ChartGrid(chart), chart.proposed_names()
        open_names = () if declared_colours(chart.faces) else course.lesson.colours or self._proposed
        self._colours = [TextField(colour_name(name)) for name in open_names]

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
        tab = Key(("tab",), "Tab", brief=later("change a name"))
        return {
            Key(("return",), "Enter", brief=later("learn")): self._confirm,
            **({tab: partial(self.form.focus_next, fields)} if fields else {}),
            Key(("escape",), "Esc", brief=later("back")): self._back,
        }

    def help_keys(self) -> list[Key]:
        return list(self.bindings())

    def _back(self) -> None:
        if self.form.focused or self.grid.picked:
            self.form.focus(None)
            self.grid.picked = None
        else:
            self._redo()

    def _names(self) -> tuple[str, ...]:
        try:
            typed = [english_colour(tidy_colour(field.text)) for field in self._colours]
            return check_names(typed) if typed else self._proposed
        except InputError:
            raise InputError(say("Give three different colour names, without ':'.")) from None

    @property
    def _names_so_far(self) -> tuple[str, ...]:
        try:
            return self._names()
        except InputError:
            return self._proposed

    def _confirm(self) -> None:
        examples = self.grid.chart.examples(self._names())
        try:
            check_examples(examples)
        except InputError:
            raise InputError(say("Drag the cards to their places first.")) from None
        self._learn(examples)

    def _redo(self, step: str | None = None) -> None:
        """Back to the camera, for this layout or else the last."""
        self._names()
        if self._drop_shot:
            self._drop_shot(step or steps_of(self.grid.chart.faces)[-1])
        self.app.pop()

    def _offer_steps(self) -> None:
        steps = steps_of(self.grid.chart.faces)
        self.app.show(
            lambda: Menu(self.app, [(step_name(s).capitalize(), partial(self._redo, s)) for s in steps])
        )

    def _note(self) -> None:
        super()._note()
        lesson, piles = self._course.lesson, self.grid.chart.piles
        with contextlib.suppress(InputError):  # a name is still being typed
            lesson.colours = () if self._names() == self._proposed else self._names()
        lesson.named = {pile.cards[0]: pile.place for pile in piles if pile.place and pile.sure}
        lesson.left_out = {card for pile in self._placed if not pile.place for card in pile.cards}

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Is every card in its place?"))
        panel = Rect(canvas.rect.right - _PANEL - 16, 16, _PANEL, canvas.rect.h - 16 - HELP_HEIGHT)
        room = Rect(20, 104, panel.x - 36, panel.bottom - 104)
        hint, ink = self._hint()
        canvas.text(hint, (room.x, 80), 24, ink, width=room.w)
        canvas.panel(panel)
        self._draw_close_up(canvas, panel.inflate(-32, -32))
        self._draw_naming(canvas, panel.inflate(-32, -32))
        self.grid.draw(canvas, room, self._names_so_far)
        self.draw_help_line(canvas)
        self._draw_progress(canvas)

    def _hint(self) -> tuple[str, theme.Colour]:
        chart = self.grid.chart
        if guesses := sum(not pile.sure for pile in chart.piles if pile.place):
            text = say_counted(
                "{number} card has a ?, as it is a guess. If it is in the wrong place, drag it.",
                "{number} cards have a ?, as they are guesses. Drag any that is in the wrong place.",
                guesses,
            )
            return text, theme.UNSURE
        if len(chart.tray) == len(chart.piles):
            return say("Drag the cards to their places first."), theme.UNSURE
        if not chart.faces.twins and not all(map(chart.at, chart.places)):
            return say("Drag any card that is in the wrong place. You need not fill the gaps."), theme.MUTED
        return say("Drag any card that is in the wrong place."), theme.MUTED

    def _draw_close_up(self, canvas: Canvas, room: Rect) -> None:
        rect = Rect(0, 0, _CLOSE_UP, _CLOSE_UP).move_to(midtop=room.midtop)
        pile = self.grid.picked or self.grid.pile_at(canvas.mouse)
        if pile:
            canvas.picture(portrait(pile.cards[0]), rect, 14)
        else:
            canvas.panel(rect, theme.NIGHT, 14)
            hint = say("Point at a card to see it larger.")
            canvas.paragraph(hint, rect.inflate(-24, -90), 20, theme.MUTED, centred=True)
        if place := self.grid.place_at(canvas.mouse):
            name = card_name(place.card(self.grid.chart.faces, self._names_so_far))
            canvas.text(name, (room.centerx, rect.bottom + 18), 20, anchor="center", width=room.w)

    def _draw_naming(self, canvas: Canvas, room: Rect) -> None:
        learn = Rect(room.x, room.bottom - 64, room.w, 64)
        button(canvas, learn, say("Yes, learn these cards"), self._confirm, theme.GOLD, 26)
        more = Rect(room.x, learn.y - 54, room.w, 44)
        if self._drop_shot:
            button(canvas, more, say("Lay some again…"), self._offer_steps, size=22)
        else:
            button(canvas, more, say("Show more cards"), self._redo, size=22)
        self._draw_name(canvas, Rect(room.x, more.y - 60, room.w, _FIELD - 4))
        top = more.y - 104 - _FIELD * len(self._colours)
        if self._colours:
            canvas.text(say("Colour"), (room.x, top - 18), 22, theme.MUTED)
        for row, (field, proposed) in enumerate(zip(self._colours, self._proposed, strict=False)):
            rect = Rect(room.x + 20, top + row * _FIELD, room.w - 20, _FIELD - 6)
            canvas.panel(Rect(room.x, rect.y, 14, rect.h), swatch(proposed), 7)
            self.form.draw(canvas, field, rect, say("colour"))
