"""Makes the PDF of our own cards, for a family with no box."""

import webbrowser
from pathlib import Path

import platformdirs
from pygame import FRect as Rect

from calibration.outputs import write_keeping
from calibration.teaching.background import Background
from referee.play.keys import Key
from referee.window.language import usual_paper
from referee.window.screens.steps import HEADER, draw_header
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.band import News, band
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import Layout
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge
from referee.words.catalogue import say

_FILE = "table-referee-cards.pdf"


class PrintScreen(Screen):
    def __init__(self, app: App, go_on: Action) -> None:
        super().__init__(app)
        self._go_on = go_on
        self._making: Background[Path] | None = None
        self._made: Path | None = None

    def update(self) -> None:
        if self._making and self._making.done:
            making, self._making = self._making, None
            self._made = making.result()

    def bindings(self) -> Bindings:
        enter = {Key(("return", "space"), "Enter"): action for _, action in self._news().buttons}
        return {**enter, Key(("escape",), "Esc"): self.app.pop}

    def draw(self, canvas: Canvas) -> None:
        below = Layout.of(canvas.rect).band
        draw_header(canvas, say("Print our cards"), 2)
        steps = (
            say("Print at actual size, on both sides. Thick, matt paper works best."),
            say("Cut the cards out. The last sheet has the rules."),
            say("Find something small to grab: that is the diamond."),
        )
        for number, text in enumerate(steps):
            row = Rect(below.centerx - 520, (HEADER + below.y) / 2 - 180 + 124 * number, 1040, 108)
            canvas.panel(row, theme.PANEL, 22)
            badge(canvas, str(number + 1), (row.x + 56, row.centery), 32, theme.SEATS[number])
            canvas.text(text, (row.x + 110, row.centery), 32, width=row.w - 130)
        band(canvas, below, self._news(), radius=0)

    def _news(self) -> News:
        back = (say("Back (Esc)"), self.app.pop)
        if self._making:
            return News(say("Making the PDF…"), mark="page")
        if self._made:
            go_on = [(say("Next (Enter)"), self._go_on)]
            return News(
                say("Ready to print"), str(self._made), "", "tick", theme.GOOD, buttons=go_on, asides=[back]
            )
        return News(
            say("They need no teaching"),
            say("The PDF goes to your Downloads folder."),
            mark="page",
            buttons=[(say("Make it (Enter)"), self._make)],
            asides=[(say("We have them"), self._go_on), back],
        )

    def _make(self) -> None:
        paper = usual_paper()
        self._making = Background(lambda progress: _write_and_open(paper))


def _write_and_open(paper: str) -> Path:
    """Raises InputError."""
    # Imported here, so that no start waits for the PDF library.
    from calibration.printing.sheets import print_and_play
    from referee.words.rule_sheet import rule_sheet

    path = platformdirs.user_downloads_path() / _FILE
    write_keeping(path, print_and_play(paper, rule_sheet()))
    webbrowser.open(path.as_uri())
    return path
