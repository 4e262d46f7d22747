"""The trial of a freshly taught deck on a shuffled table."""

from collections import Counter
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from calibration.deck import Deck
from calibration.stillness import Stillness
from referee.window import theme
from referee.window.canvas import Action, Canvas
from referee.window.screen import Screen
from referee.window.teach_parts import heading, message, outline, stage
from referee.window.view import View
from referee.window.widgets import button, help_line
from referee.window.words import card_name, say
from vision.reading import Doubt, SeenCard, read_table

if TYPE_CHECKING:
    from referee.window.app import App

_REMEDIES = {
    Doubt.TOO_SMALL: ("Bring the camera closer.", "Zet de camera dichterbij."),
    Doubt.GLARE: ("Move the lamp: there is glare.", "Verplaats de lamp: er is schittering."),
    Doubt.COVERED: ("Lay the cards apart.", "Leg de kaarten los van elkaar."),
    Doubt.TOO_DARK: ("Switch on a lamp.", "Doe een lamp aan."),
    Doubt.FOREIGN: (
        "If a card stays unsure, go back and redo its picture.",
        "Blijft een kaart onzeker, ga dan terug en maak die foto opnieuw.",
    ),
}


class TrialScreen(Screen):
    def __init__(self, app: "App", deck: Deck, name: str, finish: Action) -> None:
        super().__init__(app)
        self._deck, self._name, self._finish = deck, name, finish
        self._view, self._stillness = View(), Stillness()
        self._cards: list[SeenCard] = []

    def update(self) -> None:
        frame = self.app.camera.fresh
        if frame and self._stillness.see(frame.t, frame.image):
            self._cards = read_table(frame.image, self._deck.recogniser)
        elif not self.app.camera.status.usable:
            self._cards = []

    def key(self, name: str) -> None:
        if name in ("return", "escape"):
            self._finish()
        elif name == "backspace":
            self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Try it out", "Probeer het uit"))
        strip, panel = stage(canvas, self._view, self.app.camera)
        for seen in self._cards:
            outline(canvas, self._view, seen.shape, *((theme.GOOD, "") if seen.sure else (theme.UNSURE, "?")))
        for seen in self._cards:
            if seen.card:
                self._draw_label(canvas, seen, card_name(seen.card))
        self._draw_tally(canvas, strip)
        canvas.text(say("Saved as", "Bewaard als"), (panel.x, panel.y + 14), 22, theme.MUTED)
        canvas.text(self._name, (panel.x, panel.y + 52), 34, theme.GOOD, heavy=True, width=panel.w)
        text = say(
            "Shuffle, lay a dozen cards at any angle, and check their names. "
            "During a game, a right-click corrects a card.",
            "Schud, leg een stuk of twaalf kaarten kriskras neer en controleer de namen. "
            "Tijdens een spel verbeter je een kaart met de rechtermuisknop.",
        )
        canvas.paragraph(text, Rect(panel.x, panel.y + 100, panel.w, 300), 24)
        rect = Rect(panel.x, panel.bottom - 56, panel.w, 56)
        back = say("Back to the cards", "Terug naar de kaarten")
        button(canvas, rect.move(0, -68), back, self.app.pop)
        button(canvas, rect, say("Done", "Klaar"), self._finish, theme.GOLD)
        help_line(
            canvas,
            [
                ("Enter", say("done", "klaar"), self._finish),
                ("Backspace", say("back", "terug"), self.app.pop),
            ],
        )

    def _draw_label(self, canvas: Canvas, seen: SeenCard, text: str) -> None:
        # On two lines, so that neighbours' labels stay clear of each other.
        lines = text.split(", ", 1)
        (x, y), size = self._view.point(seen.shape.centre), seen.shape.size * self._view.zoom
        width = max(canvas.text_width(line, 17) for line in lines) + 14
        rect = Rect(x - width / 2, y + size * 0.36, width, 19 * len(lines) + 6).clamp(self._view.rect)
        canvas.panel(rect, theme.faded(theme.NIGHT, 215), 7)
        for row, line in enumerate(lines):
            canvas.text(line, (rect.centerx, rect.y + 12 + 19 * row), 17, anchor="center")

    def _draw_tally(self, canvas: Canvas, strip: Rect) -> None:
        doubts = Counter(seen.doubt for seen in self._cards if seen.doubt)
        sure, total = len(self._cards) - doubts.total(), len(self._cards)
        tally = say(f"Sure of {sure} of {total}.", f"Zeker van {sure} van de {total}.")
        if not total:
            message(canvas, strip, say("Lay some cards.", "Leg wat kaarten neer."), "plus", theme.SKY)
        elif doubts:
            message(
                canvas, strip, f"{tally} {say(*_REMEDIES[doubts.most_common()[0][0]])}", "?", theme.UNSURE
            )
        else:
            message(canvas, strip, tally, "tick", theme.GOOD)
