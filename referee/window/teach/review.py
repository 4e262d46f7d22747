"""The sorted cards, to confirm and name. Confirming learns the deck and saves it."""

import itertools
from functools import lru_cache, partial
from pathlib import Path

from pygame import FRect as Rect

from calibration.decks import library
from calibration.teaching.colour_names import check_names
from calibration.teaching.finding import Found
from calibration.teaching.lesson import Learning, Lesson, Place
from calibration.teaching.shots import SPECIALS, examples_from, face_at, propose_colours
from models.arrays import Image
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.teach.layout import inks
from referee.window.teach.trial import TrialScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.widgets import TextField, button
from referee.words.cards import colour_name, english_colour, kind_name
from referee.words.catalogue import later, say
from referee.words.teaching import step_name
from rules.errors import InputError
from rules.hands_up.cards import THEFT_KINDS, tidy_colour

_SIDE, _PITCH, _BLOCK, _NAMES = 96, 101, 316, 196  # a card, from card to card, from kind to kind, the fields


class ReviewScreen(Screen):
    """Lies over `shooting`, the screen that takes the shots: redoing one goes back to it."""

    def __init__(self, app: App, lesson: Lesson, shooting: Screen) -> None:
        super().__init__(app)
        self._lesson, self._shooting = lesson, shooting
        self._proposed = propose_colours(lesson.in_order())
        self._inks = inks(lesson.in_order())
        self._colours = [TextField(colour_name(name)) for name in lesson.colours or self._proposed]
        self._file = lesson.name if lesson.name and library.is_path(lesson.name) else None
        self._name = TextField(lesson.name or _free_name())
        self._existing = {name.casefold() for name in library.list_decks()}
        self._picked: Place | None = None
        self._learning: Learning | None = None

    def update(self) -> None:
        if self._learning and self._learning.done:
            learning, self._learning = self._learning, None
            deck, name = learning.deck(), self._file or library.tidy_name(self._name.text)
            path = library.save_deck(name, deck)
            self.app.remember(deck=str(path.absolute()) if self._file else library.known_name(name))
            self.app.sound("end")
            self.app.push(TrialScreen(self.app, deck, Path(name).name if self._file else name, self._finish))

    def bindings(self) -> Bindings:
        back = Key(("escape",), "Esc", brief=later("back"))
        if self._learning:
            return {back: self.close}
        fields = self._colours + ([] if self._file else [self._name])
        return {
            Key(("return",), "Enter", brief=later("learn")): self._confirm,
            Key(("tab",), "Tab", brief=later("change a name")): partial(self.form.focus_next, fields),
            back: self._back,
        }

    def help_keys(self) -> list[Key]:
        return [
            *self.bindings(),
            Key((), later("Click"), brief=later("two cards to swap them"), clickable=False),
        ]

    def _back(self) -> None:
        if self.form.focused or self._picked:
            self.form.focus(None)
            self._picked = None
        else:
            self._redo(SPECIALS)

    def close(self) -> None:
        if self._learning:
            self._learning.cancel()
        self._learning = None

    def _finish(self) -> None:
        while self._shooting in self.app.screens:
            self.app.pop()

    def _names(self) -> tuple[str, ...]:
        try:
            return check_names([english_colour(tidy_colour(field.text)) for field in self._colours])
        except InputError:
            raise InputError(say("Give three different colour names, without ':'.")) from None

    def _confirm(self) -> None:
        colours = self._names()
        try:
            library.check_target(self._file or library.tidy_name(self._name.text))
        except InputError:
            self.form.focus(self._name)
            raise InputError(say("Choose another name for the deck.")) from None
        self.form.focus(None)
        self._learning = Learning(examples_from(self._lesson.in_order(), colours, self._lesson.power_on))

    def _redo(self, step: str) -> None:
        names = self._names()
        self._lesson.colours = () if names == self._proposed else names
        if not library.is_path(self._name.text):  # a typed name never becomes a path
            self._lesson.name = self._file or self._name.text
        del self._lesson.shots[step]
        self.app.pop()

    def _pick(self, place: Place) -> None:
        self.form.focus(None)
        if self._picked:
            self._lesson.swap(self._picked, place)
        self._picked = None if self._picked else place

    def _flip_power(self) -> None:
        self._lesson.power_on = not self._lesson.power_on

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Is every card in its place?"))
        left, top = canvas.rect.centerx - 620, canvas.rect.centery - 236
        self._draw_colours(canvas, left, top)
        self._draw_specials(canvas, left + _NAMES, top + 3 * _PITCH + 66)
        right = Rect(left + _NAMES + 2 * _BLOCK, top + 3 * _PITCH + 66, _BLOCK + _SIDE, 50)
        name = " ".join(self._name.text.split()).casefold()
        label = say("Name (replaces the deck with this name)") if name in self._existing else say("Name")
        canvas.text(label, (right.x, right.y - 20), 22, theme.MUTED, width=right.w)
        if self._file:
            canvas.text(Path(self._file).name, right.midleft, 26, width=right.w)
        else:
            self.form.draw(canvas, self._name, right, say("Name"))
        go = Rect(right.x, right.y + 66, right.w, 64)
        button(canvas, go, say("Yes, learn these cards"), self._confirm, theme.GOLD, 28)
        self.draw_help_line(canvas)
        if self._learning:
            self._draw_progress(canvas, self._learning.progress)

    def _draw_colours(self, canvas: Canvas, left: float, top: float) -> None:
        canvas.text(say("Colour"), (left, top - 30), 22, theme.MUTED)
        for block, kind in enumerate(THEFT_KINDS):
            x = left + _NAMES + block * _BLOCK
            self._draw_title(canvas, kind, x, top)
            for row, column in itertools.product(range(3), repeat=2):
                self._draw_card(canvas, (kind, (row, column)), x + column * _PITCH, top + row * _PITCH)
            for column in range(3):
                at = (x + column * _PITCH + _SIDE / 2, top + 3 * _PITCH + 8)
                canvas.text(str(column + 1), at, 18, theme.MUTED, "center")
        x = left + _NAMES + 3 * _BLOCK
        canvas.text(kind_name("camera", 3).capitalize(), (x, top - 30), 22, width=_SIDE)
        for row, (field, ink) in enumerate(zip(self._colours, self._inks, strict=True)):
            y = top + row * _PITCH
            canvas.panel(Rect(left, y + 23, 14, 50), ink, 7)
            self.form.draw(canvas, field, Rect(left + 20, y + 23, _NAMES - 36, 50), say("colour"))
            self._draw_card(canvas, (SPECIALS, (0, row)), x, y)

    def _draw_specials(self, canvas: Canvas, left: float, top: float) -> None:
        self._draw_title(canvas, SPECIALS, left, top + 8)
        for column in range(3):
            x, face = left + column * _PITCH, face_at(SPECIALS, (1, column), (), self._lesson.power_on)
            self._draw_card(canvas, (SPECIALS, (1, column)), x, top + 8)
            at = (x + _SIDE / 2, top + _SIDE + 22)
            canvas.text(kind_name(face.kind), at, 18, theme.MUTED, "center", width=_SIDE)
        if self._lesson.card_at((SPECIALS, (1, 2))):
            label = say("No, it shows OFF") if self._lesson.power_on else say("No, it shows ON")
            button(canvas, Rect(left + _BLOCK - 6, top + 34, 200, 44), label, self._flip_power, size=20)

    def _draw_title(self, canvas: Canvas, step: str, left: float, top: float) -> None:
        canvas.text(step_name(step).capitalize(), (left, top - 30), 22, width=_BLOCK - 124)
        rect = Rect(left + 2 * _PITCH, top - 46, _SIDE, 34)
        button(canvas, rect, say("Again"), partial(self._redo, step), size=18)

    def _draw_card(self, canvas: Canvas, place: Place, left: float, top: float) -> None:
        rect = Rect(left, top, _SIDE, _SIDE)
        over = canvas.clickable(rect, partial(self._pick, place), f"{place[0]} {place[1]}")
        if card := self._lesson.card_at(place):
            canvas.picture(_portrait(card), rect, 10)
        else:
            canvas.panel(rect, theme.PANEL, 10)
            canvas.text(say("none"), rect.center, 18, theme.MUTED, "center")
        if over or place == self._picked:
            canvas.panel(
                rect.inflate(6, 6), theme.GOLD if place == self._picked else theme.TEXT, 13, border=4
            )

    def _draw_progress(self, canvas: Canvas, part: float) -> None:
        canvas.spots = []
        canvas.panel(canvas.rect, theme.faded(theme.NIGHT, 200), 0)
        sheet = Rect(0, 0, 640, 170).move_to(center=canvas.rect.center)
        canvas.panel(sheet)
        text = say("Learning your cards…")
        canvas.text(text, (sheet.centerx, sheet.y + 54), 32, anchor="center", heavy=True)
        bar = Rect(sheet.x + 40, sheet.y + 104, sheet.w - 80, 24)
        canvas.panel(bar, theme.NIGHT, 12)
        canvas.panel(Rect(bar.topleft, (max(24, bar.w * part), bar.h)), theme.GOLD, 12)


@lru_cache(maxsize=40)
def _portrait(card: Found) -> Image:
    return card.close_up.card(128)


def _free_name() -> str:
    base = say("My deck")
    names = (f"{base} {number}" if number > 1 else base for number in itertools.count(1))
    return next(name for name in names if not library.known_name(name))
