"""How every way of teaching ends: the deck is named, learnt, examined and saved."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pygame import FRect as Rect

from calibration.decks import library
from calibration.decks.deck import Deck
from calibration.decks.examples import Example
from calibration.decks.names import tidy_name
from calibration.teaching.background import Background
from calibration.teaching.examination import Examination
from calibration.teaching.lesson import learn_and_examine
from referee.play.keys import Key
from referee.window.teach.course import Course
from referee.window.teach.earlier import tell_of_the_earlier_deck
from referee.window.teach.exam import ExamScreen
from referee.window.teach.parts import draw_progress
from referee.window.teach.trial import TrialScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.widgets import TextField
from referee.words.catalogue import later, say
from rules.errors import InputError


class LearningScreen(Screen):
    def __init__(self, app: App, course: Course) -> None:
        super().__init__(app)
        self._course, name = course, course.lesson.name
        self._file = name if name and library.is_path(name) else None
        self._name = TextField(name or _free_name())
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

    def bindings(self) -> Bindings:
        stop = {Key(("escape",), "Esc", brief=later("back")): self._stop_learning}
        return stop if self._learning else self._own_bindings()

    def close(self) -> None:
        self._stop_learning()
        self._note()

    def _own_bindings(self) -> Bindings:
        raise NotImplementedError

    def _note(self) -> None:
        """What has been put right stays so."""
        if not library.is_path(self._name.text):  # a typed name never becomes a path
            self._course.lesson.name = self._file or self._name.text

    def _learn(self, examples: Sequence[Example]) -> None:
        try:
            library.check_target(self._file or tidy_name(self._name.text))
        except InputError:
            self.form.focus(self._name)
            raise InputError(say("Choose another name for the deck.")) from None
        self.form.focus(None)
        self._learning = Background(partial(learn_and_examine, examples))

    def _stop_learning(self) -> None:
        if self._learning:
            self._learning.cancel()
        self._learning = None

    def _save(self, deck: Deck) -> None:
        name = self._file or tidy_name(self._name.text)
        if library.save_deck(name, deck):
            tell_of_the_earlier_deck(self.app)
        self.app.remember(deck=str(Path(name).absolute()) if self._file else library.known_name(name))
        self.app.sound("end")
        shown = Path(name).name if self._file else name
        self._note()
        if self._course.trial:
            self.app.push(TrialScreen(self.app, deck, shown, self._course))
            self._course.draft.discard()
        else:
            self.app.notify(say("Saved as {name}", name=shown))
            self._course.draft.discard()
            self._course.leave(to_play=True)

    def _draw_name(self, canvas: Canvas, field: Rect) -> None:
        name = " ".join(self._name.text.split()).casefold()
        label = say("Name (the earlier deck is kept)") if name in self._existing else say("Name")
        canvas.text(label, (field.x, field.y - 24), 22, theme.MUTED, width=field.w)
        if self._file:
            canvas.text(Path(self._file).name, field.midleft, 26, width=field.w)
        else:
            self.form.draw(canvas, self._name, field, say("Name"))

    def _draw_progress(self, canvas: Canvas) -> None:
        if self._learning:
            draw_progress(canvas, say("Learning your cards…"), self._learning.progress)


def _free_name() -> str:
    base = say("My deck")
    names = (f"{base} {number}" if number > 1 else base for number in itertools.count(1))
    return next(name for name in names if not library.known_name(name))
