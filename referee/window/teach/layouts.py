"""Teaching from layouts that the family sorts themselves."""

from dataclasses import replace
from functools import partial

from pygame import FRect as Rect

from calibration.teaching.finding import Found, look
from calibration.teaching.shots import SPECIALS, Fault, Shot, chart_of, propose_colours, steps_of
from calibration.teaching.sorting import sort_shot
from calibration.teaching.stillness import SETTLED, Stillness, still_shows
from models.arrays import Image
from referee.play.keys import SPACE_CAP, Key
from referee.window.screens.stage import heading, message, outline, stage
from referee.window.teach.course import Course
from referee.window.teach.example_layout import ExampleLayout, layout_hint
from referee.window.teach.review import ReviewScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.picture import Viewport
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, say
from referee.words.teaching import describe, missing_faces, step_name

_HOLD = 1.2  # seconds that a good layout must lie still


class LayoutScreen(Screen):
    def __init__(self, app: App, course: Course) -> None:
        super().__init__(app)
        self._course, self._faces, self._steps = course, course.faces, steps_of(course.faces)
        self._example = ExampleLayout(course.faces)
        # By step, in the order of taking. The lesson keeps a shot that is dropped here until it is replaced.
        self.shots = dict(course.lesson.shots)
        self._viewport, self._stillness = Viewport(), Stillness()
        self._found: list[Found] = []
        self._shot: Shot | None = None  # of the table as it last lay still
        self._current = False  # nothing has moved since `_shot`
        self._taken: Shot | None = None  # the last one accepted
        self._unchanged = False  # the table still shows that one
        self._example.take_inks(self._in_order[:1])

    @property
    def _step(self) -> str:
        return next((step for step in self._steps if step not in self.shots), self._steps[-1])

    @property
    def _in_order(self) -> list[Shot]:
        return list(self.shots.values())

    @property
    def _usable(self) -> Shot | None:
        """The shot that the user may insist on."""
        live = self._current and self.app.camera.status.usable
        return self._shot if live and self._shot and self._shot.cards else None

    @property
    def _good(self) -> bool:
        shot = self._usable
        return shot is not None and not (shot.problems or shot.missing or self._unchanged)

    def update(self) -> None:
        frame = self.app.camera.fresh
        if self._review_if_complete() or frame is None:
            return
        due = self._stillness.see(frame.t, frame.image, [card.shape for card in self._found])
        self._current &= self._stillness.settled
        if self._stillness.settled and (due or self._shot is None):
            self._examine(frame.image)
            self._current = True
        elif due:
            self._found = look(frame.image)
        if self._good and self._stillness.still_for >= _HOLD:
            self._take()

    def bindings(self) -> Bindings:
        skip = {Key(("s",), "S", brief=later("skip")): self._skip} if self._step == SPECIALS else {}
        return {
            Key(("space", "return"), SPACE_CAP, brief=later("use this picture")): self._take,
            Key(("backspace",), "Backspace", brief=later("previous step")): self._back,
            **skip,
            Key(("escape",), "Esc", brief=later("back")): self.app.pop,
        }

    def uncovered(self) -> None:
        self._start_afresh()

    def _examine(self, image: Image) -> Shot:
        self._found = look(image)
        self._shot = sort_shot(image, self._found, self._step, self._in_order)
        self._unchanged = self._taken is not None and still_shows(image, self._taken.cards.values())
        return self._shot

    def _take(self) -> None:
        shot, camera = self._usable, self.app.camera
        if shot is None and camera.frame and camera.status.usable:
            # A camera in someone's hand never settles. Whatever is wrong is shown before it is accepted.
            shown, shot = self._shot, self._examine(camera.frame.image)
            wrong = (shot.problems, shot.missing)
            if not shot.cards or (any(wrong) and (shown is None or wrong != (shown.problems, shown.missing))):
                return
        # Space pressed just after the shot took itself must not teach the same cards again.
        if shot and not (self._unchanged and self._taken and self._taken.step != shot.step):
            self._taken, self._unchanged = shot, True
            self._accept(shot)

    def _accept(self, shot: Shot) -> None:
        self.app.sound("valid")
        self.shots[shot.step] = self._course.lesson.shots[shot.step] = shot
        self._start_afresh()
        self._review_if_complete()
        self._course.draft.keep()

    def _review_if_complete(self) -> bool:
        if complete := len(self.shots) == len(self._steps):
            chart = chart_of(self._faces, self._in_order)
            self.app.push(ReviewScreen(self.app, self._course, chart, self.shots.pop))
        return complete

    def _rename(self, shot: Shot, kind: str) -> None:
        del self.shots[shot.step], self._course.lesson.shots[shot.step]
        self.shots[kind] = self._course.lesson.shots[kind] = self._taken = replace(shot, step=kind)
        self._start_afresh()

    def _skip(self) -> None:
        self._accept(Shot(SPECIALS, {}))

    def _back(self) -> None:
        if self.shots:
            self.shots.popitem()
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._shot, self._current = None, False
        self._example.take_inks(self._in_order[:1])

    def draw(self, canvas: Canvas) -> None:
        step = self._step
        heading(canvas, say("Lay out the {cards}", cards=step_name(step)))
        strip, panel = stage(canvas, self._viewport, self.app.camera)
        if self.app.camera.status.usable:
            self._draw_cards(canvas)
        message(canvas, strip, *self._status())
        if self._good:
            part = (self._stillness.still_for - SETTLED) / (_HOLD - SETTLED)
            canvas.ring((strip.x + 46, strip.centery), 35, theme.GOOD, 5, part)
        self._draw_steps(canvas, panel)
        shot = None if self._unchanged else self._shot
        wrong = [cell for problem in shot.problems[:1] for cell in problem.cells] if shot else []
        gaps = shot.missing if shot and not shot.problems else []
        grid = Rect(panel.x, panel.y + 56, panel.w, panel.w)
        self._example.draw(canvas, grid, step, wrong + gaps)
        top = grid.bottom - (72 if step == SPECIALS else -14)
        canvas.paragraph(layout_hint(self._faces, step, not self.shots), Rect(panel.x, top, panel.w, 110), 22)
        self._draw_buttons(canvas, panel)

    def _draw_steps(self, canvas: Canvas, panel: Rect) -> None:
        pitch, y = (panel.w - 36) / max(len(self._steps) - 1, 1), panel.y + 18
        canvas.line([(panel.x + 18, y), (panel.right - 18, y)], theme.RAISED, 4)
        for number, step in enumerate(self._steps):
            done = step in self.shots
            colour = theme.GOOD if done else theme.GOLD if step == self._step else theme.RAISED
            badge(canvas, "tick" if done else str(number + 1), (panel.x + 18 + number * pitch, y), 18, colour)

    def _draw_cards(self, canvas: Canvas) -> None:
        shot = self._usable
        if shot is None or self._unchanged or any(not problem.cells for problem in shot.problems):
            for card in self._found:
                outline(canvas, self._viewport, card.shape, theme.SKY)
            return
        wrong = [cell for problem in shot.problems[:1] for cell in problem.cells]
        for cell, card in shot.cards.items():
            look_of = (theme.UNSURE, "!") if cell in wrong else (theme.GOOD, "")
            outline(canvas, self._viewport, card.shape, *look_of)
        for card in shot.strays:
            outline(canvas, self._viewport, card.shape, theme.MUTED, "cross")

    def _status(self) -> tuple[str, str, Colour]:
        shot, number = self._shot, str(self._steps.index(self._step) + 1)
        if self._unchanged and self._taken and self._taken.step != self._step:
            text = say(
                "Got the {old}. Swap them for the {new}.",
                old=step_name(self._taken.step),
                new=step_name(self._step),
            )
            return text, "tick", theme.GOOD
        if self._unchanged:
            text = say("These lie as before. Change them, or press space to take them again.")
            return text, number, theme.SKY
        if self._good:
            return say("That is it. Hold still…"), "tick", theme.GOOD
        if shot:
            colours = self._course.lesson.colours or propose_colours(
                self._faces, self._in_order[:1] or [shot]
            )
            laying = not shot.cards and shot.problems[0].fault is Fault.TOO_FEW
            if shot.problems and not laying:
                return describe(shot.problems[0], shot.step, colours), "!", theme.UNSURE
            if shot.missing and not laying:
                text = say(
                    "Missing: {cards}. If it does lie there, try a plain cloth underneath.",
                    cards=missing_faces(self._faces, shot, colours),
                )
                return text, "?", theme.UNSURE
        text = say("Copy the layout and take your hands away. The picture takes itself.")
        return text, number, theme.SKY

    def _draw_buttons(self, canvas: Canvas, panel: Rect) -> None:
        shot, rect = self._usable, Rect(panel.x, panel.bottom - 56, panel.w, 56)
        if shot and not self._unchanged and shot.problems:
            button(canvas, rect, say("It is right: use it"), self._take)
        elif shot and not self._unchanged and shot.missing:
            lost = say("It is lost: go on") if len(shot.missing) == 1 else say("I lack those: go on")
            button(canvas, rect, lost, self._take, theme.GOLD)
        elif self._unchanged and (taken := self._taken) and self.shots.get(taken.step) is taken:
            others = [kind for kind in self._faces.kinds_with("count") if kind not in self.shots]
            for place, kind in zip(columns(rect, len(others), 8), others, strict=True):
                button(
                    canvas,
                    place,
                    say("No, {cards}", cards=step_name(kind)),
                    partial(self._rename, taken, kind),
                    size=20,
                )
        if self._step == SPECIALS:
            skip = say("No special cards")
            button(canvas, rect.move(0, -68), skip, self._skip)
        self.draw_help_line(canvas)
