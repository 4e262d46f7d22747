"""The faces that a freshly learnt deck could not read back. Nothing has been saved yet."""

from pygame import FRect as Rect

from calibration.decks.examples import Example
from calibration.teaching.examination import Examination
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import button, columns
from referee.words.cards import card_name
from referee.words.catalogue import later, say
from referee.words.teaching import CONFUSED_REMEDY, UNREAD_REMEDY, tally

_SIDE, _ROW, _SHOWN = 136, 250, 6  # a picture, from row to row, and pictures in a row


class ExamScreen(Screen):
    def __init__(self, app: App, examination: Examination, save: Action) -> None:
        super().__init__(app)
        self._examination, self._save = examination, save
        paired = [example for pair in examination.confused for example in pair]
        rows = [(CONFUSED_REMEDY, paired, True), (UNREAD_REMEDY, list(examination.unread), False)]
        self._rows = [row for row in rows if row[1]]
        shown = [example for _, examples, _ in self._rows for example in examples[:_SHOWN]]
        self._pictures = {example: example.close_up().card(160) for example in shown}

    def bindings(self) -> Bindings:
        return {Key(("escape", "backspace", "return"), "Esc", brief=later("back")): self.app.pop}

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, tally(self._examination))
        left, top = canvas.rect.centerx - 620, canvas.rect.centery - 284
        for number, (remedy, examples, paired) in enumerate(self._rows):
            self._draw_row(
                canvas, Rect(left, top + number * _ROW, 1240, _ROW - 10), say(remedy), examples, paired
            )
        back, save = columns(Rect(left + 220, top + 2 * _ROW + 10, 800, 64), 2)
        button(canvas, back, say("Back: put it right"), self.app.pop, theme.GOLD)
        button(canvas, save, say("Save it all the same"), self._save_anyway)
        self.draw_help_line(canvas)

    def _save_anyway(self) -> None:
        self.app.pop()
        self._save()

    def _draw_row(
        self, canvas: Canvas, rect: Rect, remedy: str, examples: list[Example], paired: bool
    ) -> None:
        canvas.panel(rect)
        canvas.paragraph(remedy, Rect(rect.x + 20, rect.y + 10, rect.w - 40, 54), 21)
        for i, example in enumerate(examples[:_SHOWN]):
            x = rect.x + 36 + i * 184 + (i // 2 * 24 if paired else 0)
            picture = canvas.picture(
                self._pictures[example], Rect(x, rect.y + 66, _SIDE, _SIDE), 12, brighten=True
            )
            canvas.text(
                card_name(example.card),
                (picture.centerx, picture.bottom + 18),
                18,
                anchor="center",
                width=178,
            )
            if paired and i % 2:
                badge(canvas, "?", (x - 24, picture.centery), 18, theme.UNSURE)
        if len(examples) > _SHOWN:
            canvas.text(
                f"+{len(examples) - _SHOWN}", (rect.right - 14, rect.y + 134), 26, theme.MUTED, "midright"
            )
