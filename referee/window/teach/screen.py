"""Teaching from a shuffled box: the cards are spread out in batches, and the referee gathers them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect as Rect

from calibration import advice
from calibration.decks.deck import Progress
from calibration.teaching.background import Background
from calibration.teaching.chart import Chart, Pile, can_be_sorted, colours_in
from calibration.teaching.completion import sort_as_published
from calibration.teaching.draft import Draft
from calibration.teaching.gathering import Gathering
from calibration.teaching.shots import has_layouts
from calibration.teaching.spread import MOST_CARDS
from calibration.teaching.stillness import Stillness
from calibration.teaching.twins import join_twins
from referee.play.keys import SPACE_CAP, Key
from referee.window.screens.stage import heading, message, outline, stage
from referee.window.teach.course import Course
from referee.window.teach.layouts import LayoutScreen
from referee.window.teach.parts import draw_progress, portrait, tiles
from referee.window.teach.questions import QuestionScreen
from referee.window.teach.review import ReviewScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.picture import Viewport
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button
from referee.words.catalogue import later, say, say_counted
from referee.words.complaints import complain
from rules.errors import InputError
from rules.faces import FIRST_GAME, faces_of

_HOLD = 1.0  # seconds that the cards must lie still
_FEWEST = 3  # cards
_SMALL = 66  # picture of a card, at most


class TeachScreen(Screen):
    """`name` is a `DECK` argument. A saved deck becomes `app.settings.deck`, and `play` starts a game.

    Without a `trial`, that happens as soon as the deck is saved.
    """

    def __init__(
        self,
        app: App,
        name: str | None = None,
        play: Action | None = None,
        game: str = FIRST_GAME,
        trial: bool = True,
    ) -> None:
        super().__init__(app)
        self._draft = Draft(name, faces_of(game))
        try:
            self._draft.carry_on()
        except InputError as error:
            app.notify(str(error))
        self._course = Course(self._draft, self, play, trial)
        self._has_layouts = has_layouts(self._draft.faces)
        self._viewport, self._stillness = Viewport(), Stillness()
        self._gathering = Gathering(self._draft.spread.cards)
        self._must_ask = self._draft.cards > 0  # whether to carry on
        self._looked = False  # since the table last moved
        self._joining: Background[Callable[[], Screen]] | None = None  # it gives the next screen
        self._own_camera = app.camera.live is None
        app.camera.start()

    def update(self) -> None:
        if self._must_ask:
            self._must_ask = False
            self.app.show(self._carry_on_menu)
        elif self._joining:
            if self._joining.done:
                joining, self._joining = self._joining, None
                self.app.push(joining.result()())
        elif (frame := self.app.camera.fresh) and not self.app.popup:
            self._stillness.see(frame.t, frame.image)
            self._looked &= self._stillness.settled
            if self._stillness.still_for >= _HOLD and not self._looked:
                self._look()

    def bindings(self) -> Bindings:
        if self._joining:
            return {Key(("escape",), "Esc", brief=later("back")): self._stop_joining}
        done = {Key(("return",), "Enter", brief=later("that is all")): self._sort} if self._enough else {}
        layouts = (
            {Key(("l",), "L", brief=later("lay them in rows")): self._use_layouts}
            if self._has_layouts
            else {}
        )
        return done | {
            Key(("space",), SPACE_CAP, brief=later("use this picture")): self._look,
            **layouts,
            Key(("escape",), "Esc", brief=later("stop")): self.app.pop,
        }

    def close(self) -> None:
        self._stop_joining()
        if self._own_camera:
            self.app.camera.stop()
        try:
            self._draft.keep()
        except InputError as error:
            self.app.notify(str(error))
            complain(error)  # the window may be closing

    def _carry_on_menu(self) -> Menu:
        """Escape carries on too: only a choice throws the cards away."""
        cards = self._draft.cards
        carry_on = say_counted("Carry on with {number} card", "Carry on with {number} cards", cards)
        items: list[tuple[str, Action | None]] = [
            (say("Your last teaching was broken off."), None),
            (carry_on, self._use_layouts if self._draft.layouts.shots else lambda: None),
            (say("Throw them away, and start afresh"), self._start_afresh),
        ]
        return Menu(self.app, items, chosen=1)

    def _start_afresh(self) -> None:
        self._draft.start_afresh()
        self._gathering = Gathering(self._draft.spread.cards)

    @property
    def _enough(self) -> bool:
        return len(self._gathering.cards) >= _FEWEST

    def _look(self) -> None:
        camera = self.app.camera
        if camera.frame and camera.status.usable:
            self._looked = True
            if self._gathering.see(camera.frame.image):
                self.app.sound("valid")
                self._draft.keep()

    def _sort(self) -> None:
        cards, faces = tuple(self._gathering.cards), self._draft.faces

        def work(progress: Progress) -> Callable[[], Screen]:
            chart = sort_as_published(faces, cards, progress)
            if chart is None and can_be_sorted(faces):
                return partial(QuestionScreen, self.app, self._course, join_twins(faces, cards, progress))
            unsorted = Chart(faces, colours_in(faces), [Pile([card]) for card in cards])
            return partial(ReviewScreen, self.app, self._course, chart or unsorted)

        self._joining = Background(work)

    def _stop_joining(self) -> None:
        if self._joining:
            self._joining.cancel()
        self._joining = None

    def _use_layouts(self) -> None:
        self.app.push(LayoutScreen(self.app, replace(self._course, from_layouts=True)))

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Spread your cards face up, in any order"))
        strip, panel = stage(canvas, self._viewport, self.app.camera)
        for card in self._gathering.in_view if self._looked else ():
            spoilt = card in self._gathering.spoilt
            outline(
                canvas, self._viewport, card.shape, *((theme.UNSURE, "!") if spoilt else (theme.GOOD, ""))
            )
        message(canvas, strip, *self._status())
        cards = self._gathering.cards
        seen = say_counted("{number} card seen", "{number} cards seen", len(cards))
        canvas.text(seen, (panel.x, panel.y + 14), 30, heavy=True, width=panel.w)
        room = Rect(panel.x, panel.y + 40, panel.w, panel.h - 250)
        for card, rect in zip(cards, tiles(room, len(cards), _SMALL), strict=True):
            canvas.picture(portrait(card), rect, 5)
        canvas.paragraph(self._hint(), Rect(panel.x, room.bottom + 6, panel.w, 84), 22, theme.MUTED)
        done = Rect(panel.x, panel.bottom - 60, panel.w, 60)
        button(canvas, done, say("That is all: sort them"), self._sort if self._enough else None, theme.GOLD)
        if self._has_layouts:
            myself = Rect(done.x, done.y - 56, done.w, 46)
            button(canvas, myself, say("I will sort them myself"), self._use_layouts, size=20)
        self.draw_help_line(canvas)
        if self._joining:
            draw_progress(canvas, say("Sorting your cards…"), self._joining.progress)

    def _hint(self) -> str:
        if any(kind.other_side for kind in self._draft.faces.kinds):
            return say("Also show one card's back, and the power card: first ON, then OFF.")
        return say("Show each shape, colour and so on. You need not show every card.")

    def _status(self) -> tuple[str, str, Colour]:
        gathering = self._gathering
        if gathering.full:
            return say("That is the limit of {number} cards.", number=MOST_CARDS), "!", theme.UNSURE
        if not (self._looked and gathering.in_view):
            return say("Lay as many as fit, apart, and take your hands away."), "plus", theme.SKY
        if gathering.spoilt:
            return say("Move the marked cards into full view."), "!", theme.UNSURE
        if advice.typical_width([card.shape for card in gathering.in_view]) < advice.GOOD_WIDTH:
            return say("The cards are too small. Bring the camera closer."), "!", theme.UNSURE
        return say("Got them. Swap them for the next batch, or say that this is all."), "tick", theme.GOOD
