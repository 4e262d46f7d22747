"""The trial of a freshly taught deck on a shuffled table."""

from collections import Counter
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from calibration.decks.deck import Deck
from calibration.teaching.stillness import Stillness
from referee.window.screens.stage import heading, message, outline, stage
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.picture import View
from referee.window.toolkit.screen import Screen
from referee.window.toolkit.widgets import button, columns, help_line
from referee.words.catalogue import card_name, say
from vision.cards.reading import Doubt, SeenCard, read_table

if TYPE_CHECKING:
    from referee.window.toolkit.app import App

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
        heading(
            canvas, say("Try it: shuffle, and lay a dozen cards", "Probeer het: schud en leg twaalf kaarten")
        )
        strip, panel = stage(canvas, self._view, self.app.camera)
        saved = say("Saved as {}", "Bewaard als {}").format(self._name)
        canvas.text(saved, (panel.x, panel.y + 12), 24, theme.GOOD, heavy=True, width=panel.w)
        self._draw_cards(canvas, Rect(panel.x, panel.y + 38, panel.w, panel.h - 38 - 68))
        self._draw_tally(canvas, strip)
        back, done = columns(Rect(panel.x, panel.bottom - 56, panel.w, 56), 2)
        button(canvas, back, say("Back", "Terug"), self.app.pop)
        button(canvas, done, say("Done", "Klaar"), self._finish, theme.GOLD)
        help_line(
            canvas,
            [
                ("Enter", say("done", "klaar"), self._finish),
                ("Backspace", say("back", "terug"), self.app.pop),
            ],
        )

    def _draw_cards(self, canvas: Canvas, room: Rect) -> None:
        """Each name goes beside a copy of its card: on the table, names would hide their neighbours."""
        step = min(48, max(26, room.h / max(1, len(self._cards))))
        for row, seen in enumerate(sorted(self._cards, key=lambda seen: str(seen.card))):
            outline(canvas, self._view, seen.shape, *((theme.GOOD, "") if seen.sure else (theme.UNSURE, "?")))
            if (row + 1) * step <= room.h + 1:
                thumb = canvas.picture(seen.crop, Rect(room.x, room.y + row * step, step - 3, step - 3), 6)
                name = card_name(seen.card) if seen.card else say("unsure", "onzeker")
                ink = theme.TEXT if seen.card else theme.UNSURE
                canvas.text(name, (thumb.right + 12, thumb.centery), 21, ink, width=room.w - step - 12)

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
            check = say("Check the names on the right.", "Controleer rechts de namen.")
            message(canvas, strip, f"{tally} {check}", "tick", theme.GOOD)
