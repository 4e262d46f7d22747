"""The print-and-play PDF: the built-in deck on two-sided sheets. The last has the power card and rules."""

import io
from collections.abc import Sequence

import PIL.Image
from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from calibration.printing.light_back import draw_light_back
from calibration.printing.rule_sheet import EXAMPLES, RuleSheet
from models.synthetic.cards.builtin import COLOURS, draw, full_pack
from rules.hands_up.cards import Card

PAPERS = {"a4": A4, "letter": LETTER}
CARD = 62 * mm
_COLUMNS, _ROWS = 3, 4
_PIXELS = 732  # 300 dots an inch
_TICK = 5 * mm  # how far a cutting line runs past the cards
_MARGIN = 16 * mm
_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=11.5, leading=15.5)
_HEADING = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=13, leading=17)
_TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=22, leading=28)
_CAPTION = ParagraphStyle("caption", fontName="Helvetica", fontSize=8.5, leading=10.5)

rl_config.useA85 = 0  # spelling pictures out as text takes seconds and makes the file larger


def print_and_play(paper: str, words: RuleSheet) -> bytes:
    """`paper` is a key of PAPERS."""
    data = io.BytesIO()
    pages = _Pages(data, PAPERS[paper], words.title)
    pack, each = full_pack(COLOURS), _COLUMNS * _ROWS
    sheets = [pack[first : first + each] for first in range(0, len(pack), each)]
    footers = [words.footer.format(number=n + 1, of=len(sheets) + 1) for n in range(len(sheets) + 1)]
    for cards, footer in zip(sheets, footers, strict=False):
        pages.fronts(cards, footer)
        pages.backs([Card("back")] * len(cards))
    # The power card is cut from the top of the last sheet, which leaves the rules whole on both sides.
    rest = pages.sections(words.sections, pages.opening(words))
    pages.fronts([Card("power-on")], footers[-1])
    pages.sections(rest, pages.under_one_card)
    pages.backs([Card("power-off")])
    pages.canvas.save()
    return data.getvalue()


class _Pages:
    def __init__(self, file: io.BytesIO, size: tuple[float, float], title: str) -> None:
        self.canvas = Canvas(file, size, invariant=True)
        self.canvas.setTitle(title)
        # Print dialogues that honour these start out with the right settings.
        self.canvas.setViewerPreference("PrintScaling", "None")
        self.canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge")
        self.width, self.height = size
        # Centred, so that the backs still line up if a printer shrinks the page.
        self.left, self.top = (self.width - _COLUMNS * CARD) / 2, (self.height + _ROWS * CARD) / 2
        self.under_one_card = self.top - CARD - _TICK - 3 * mm

    def fronts(self, cards: Sequence[Card], footer: str) -> None:
        for place, card in enumerate(cards):
            row, column = divmod(place, _COLUMNS)
            self._card(card, self.left + column * CARD, self.top - row * CARD, CARD)
        self._cutting_lines(-(-len(cards) // _COLUMNS), min(len(cards), _COLUMNS))
        self.canvas.setFont("Helvetica", 7.5)
        self.canvas.drawCentredString(self.width / 2, self.top - _ROWS * CARD - _TICK - 3 * mm, footer)
        self.canvas.showPage()

    def backs(self, cards: Sequence[Card]) -> None:
        """Without lines, which would show on the cards wherever a printer shifts the second side."""
        for place, card in enumerate(cards):
            row, column = divmod(place, _COLUMNS)
            self._card(card, self.width - self.left - (column + 1) * CARD, self.top - row * CARD, CARD)
        self.canvas.showPage()

    def opening(self, words: RuleSheet) -> float:
        """The title and the examples. Gives the height at which they end."""
        width = self.width - 2 * _MARGIN
        y = self._text(words.title, _TITLE, _MARGIN, self.under_one_card, width)
        y = self._text(words.lead, _BODY, _MARGIN, y, width) - 4 * mm
        side, gap = 13 * mm, 1 * mm
        pitch = (width + 5 * mm) / len(EXAMPLES)
        bottoms = []
        for place, (cards, caption) in enumerate(zip(EXAMPLES, words.captions, strict=True)):
            left = _MARGIN + place * pitch
            for number, card in enumerate(cards):
                self._card(card, left + number * (side + gap), y, side)
            bottoms.append(self._text(caption, _CAPTION, left, y - side - gap, pitch - 5 * mm))
        return min(bottoms)

    def sections(self, sections: Sequence[tuple[str, str]], y: float) -> Sequence[tuple[str, str]]:
        """As many as fit under this height. Gives the others."""
        width, bottom = self.width - 2 * _MARGIN, self.top - _ROWS * CARD
        for number, (heading, text) in enumerate(sections):
            if y - 3 * mm - _HEADING.leading - Paragraph(text, _BODY).wrap(width, y)[1] < bottom:
                return sections[number:]
            y = self._text(heading, _HEADING, _MARGIN, y - 3 * mm, width)
            y = self._text(text, _BODY, _MARGIN, y, width)
        return ()

    def _text(self, text: str, style: ParagraphStyle, left: float, top: float, width: float) -> float:
        """Draws a paragraph, and gives the height at which it ends."""
        paragraph = Paragraph(text, style)
        bottom = top - paragraph.wrap(width, self.height)[1]
        paragraph.drawOn(self.canvas, left, bottom)
        return bottom

    def _card(self, card: Card, left: float, top: float, side: float) -> None:
        canvas, name = self.canvas, str(card).replace(":", "-")
        if not canvas.hasForm(name):
            canvas.beginForm(name, 0, 0, 1, 1)
            picture = draw_light_back(_PIXELS) if card.kind == "back" else draw(card, _PIXELS)
            canvas.drawImage(ImageReader(PIL.Image.fromarray(picture[..., ::-1])), 0, 0, 1, 1)
            canvas.endForm()
        canvas.saveState()
        canvas.transform(side, 0, 0, side, left, top - side)
        canvas.doForm(name)
        canvas.restoreState()

    def _cutting_lines(self, rows: int, columns: int) -> None:
        right, bottom = self.left + columns * CARD, self.top - rows * CARD
        self.canvas.setStrokeGray(0.45)
        self.canvas.setLineWidth(0.4)
        for x in (self.left + column * CARD for column in range(columns + 1)):
            self.canvas.line(x, self.top + _TICK, x, bottom - _TICK)
        for y in (self.top - row * CARD for row in range(rows + 1)):
            self.canvas.line(self.left - _TICK, y, right + _TICK, y)
