"""The trial of a freshly taught deck on a shuffled table."""

import math
from collections import Counter
from functools import partial

from pygame import FRect as Rect

from calibration.decks.deck import Deck
from calibration.teaching.stillness import Stillness
from referee.play.keys import Key
from referee.window.screens.stage import heading, message, outline, stage
from referee.window.teach.course import Course
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.picture import Viewport
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.widgets import button, columns
from referee.words.cards import card_name
from referee.words.catalogue import later, say
from referee.words.teaching import remedy
from vision.cards.reading import SeenCard, read_table

_IN_A_LIST = 27  # cards, at most


class TrialScreen(Screen):
    def __init__(self, app: App, deck: Deck, name: str, course: Course) -> None:
        super().__init__(app)
        self._deck, self._name, self._leave = deck, name, course.leave
        self._game_follows = course.play is not None or app.screens[0] is not course.first
        self._viewport, self._stillness = Viewport(), Stillness()
        self._cards: list[SeenCard] = []

    def update(self) -> None:
        frame = self.app.camera.fresh
        if frame and self._stillness.see(frame.t, frame.image):
            self._cards = read_table(frame.image, self._deck.recogniser)
        elif not self.app.camera.status.usable:
            self._cards = []

    def bindings(self) -> Bindings:
        return {
            Key(("return",), "Enter", brief=later("play") if self._game_follows else ""): partial(
                self._leave, True
            ),
            Key(("escape",), "Esc", brief=later("stop")): partial(self._leave, False),
            Key(("backspace",), "Backspace", brief=later("back")): self.app.pop,
        }

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Try it: shuffle, and lay a dozen cards"))
        strip, panel = stage(canvas, self._viewport, self.app.camera)
        saved = say("Saved as {name}", name=self._name)
        canvas.text(saved, (panel.x, panel.y + 12), 24, theme.GOOD, heavy=True, width=panel.w)
        self._draw_cards(canvas, Rect(panel.x, panel.y + 38, panel.w, panel.h - 38 - 68))
        self._draw_tally(canvas, strip)
        back, done = columns(Rect(panel.x, panel.bottom - 56, panel.w, 56), 2)
        button(canvas, back, say("Back"), self.app.pop)
        button(
            canvas,
            done,
            say("Done: play") if self._game_follows else say("Done"),
            partial(self._leave, True),
            theme.GOLD,
        )
        self.draw_help_line(canvas)

    def _draw_cards(self, canvas: Canvas, room: Rect) -> None:
        """Each name goes beside a copy of its card: on the table, names would hide their neighbours."""
        lists = columns(room, math.ceil(len(self._cards) / _IN_A_LIST), 6)
        rows = math.ceil(len(self._cards) / max(len(lists), 1))
        for number, seen in enumerate(sorted(self._cards, key=lambda seen: str(seen.card))):
            outline(
                canvas, self._viewport, seen.shape, *((theme.GOOD, "") if seen.sure else (theme.UNSURE, "?"))
            )
            own, step = lists[number // rows], min(48, room.h / rows, lists[0].w / 5)
            thumb = canvas.picture(
                seen.crop, Rect(own.x, own.y + number % rows * step, step - 3, step - 3), 6
            )
            name = card_name(seen.card) if seen.card else say("unsure")
            ink = theme.TEXT if seen.card else theme.UNSURE
            lines = [name] if len(lists) == 1 else name.split(", ", 1)
            size = min(21, (step - 3) / len(lines))
            for row, line in enumerate(lines):
                at = (thumb.right + 8, thumb.centery + (row - (len(lines) - 1) / 2) * size)
                canvas.text(line, at, size, ink, width=own.w - step - 6)

    def _draw_tally(self, canvas: Canvas, strip: Rect) -> None:
        doubts = Counter(seen.doubt for seen in self._cards if seen.doubt)
        sure, total = len(self._cards) - doubts.total(), len(self._cards)
        tally = say("Sure of {sure} of {total}.", sure=sure, total=total)
        if not total:
            message(canvas, strip, say("Lay some cards."), "plus", theme.SKY)
        elif doubts:
            message(canvas, strip, f"{tally} {remedy(doubts.most_common()[0][0])}", "?", theme.UNSURE)
        else:
            check = say("Check the names on the right.")
            message(canvas, strip, f"{tally} {check}", "tick", theme.GOOD)
