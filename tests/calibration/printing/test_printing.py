"""The PDF is checked as paper: rasterised, cut along its lines and laid on tables."""

from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.decks.library import load_deck
from calibration.printing.light_back import draw_light_back
from calibration.printing.rule_sheet import EXAMPLES
from calibration.printing.sheets import print_and_play
from models.synthetic import paint
from models.synthetic.cards import photos
from models.synthetic.cards.builtin import COLOURS, FACES, draw, full_pack
from models.synthetic.cards.decks import Face
from models.synthetic.cards.stage import View
from referee.cli import main
from referee.words.catalogue import set_language
from referee.words.rule_sheet import rule_sheet
from rules.hands_up.cards import Card
from rules.hands_up.claims import judge
from vision.cards.reading import read_table

PIXELS_A_MM = 4


@pytest.fixture(scope="module", params=[("a4", "en", (210, 297)), ("letter", "nl", (216, 279))], ids=str)
def document(request):
    paper, language, size = request.param
    set_language([language])
    pdf = pypdfium2.PdfDocument(print_and_play(paper, rule_sheet()))
    pages = [page.render(PIXELS_A_MM * 25.4 / 72).to_numpy()[..., :3].copy() for page in pdf]
    yield SimpleNamespace(
        pages=pages,
        size=size,
        language=language,
        rules=[pdf[n].get_textpage().get_text_range() for n in (10, 11)],
    )
    pdf.close()


def lines(strip):
    dark = np.flatnonzero(strip < 220)
    return dark[np.diff(dark, prepend=-9) > 1]


def cut(pages):
    """Both sides of each card. A sheet turned over on its long edge has left and right exchanged."""
    cards = []
    for front, back in zip(pages[::2], pages[1::2], strict=True):
        ink = front.min(axis=2)
        top, left = (np.flatnonzero(ink.min(axis=axis) < 220)[0] + 4 for axis in (1, 0))
        xs = lines(ink[top])
        ys = lines(ink[: None if len(xs) > 2 else top + 70 * PIXELS_A_MM, left])  # or else the rules follow
        for y0, y1 in pairwise(ys):
            for x0, x1 in pairwise(xs):
                cards.append((front[y0:y1, x0:x1], back[:, ::-1][y0:y1, x0:x1][:, ::-1]))
    return cards


@pytest.fixture(scope="module")
def art():
    return np.array([draw_light_back(48) if face.kind == "back" else draw(face, 48) for face in FACES], float)


def identify(picture, art):
    errors = np.abs(art - cv2.resize(picture, (48, 48), interpolation=cv2.INTER_AREA)).mean(axis=(1, 2, 3))
    return FACES[errors.argmin()]


def test_cutting_gives_the_whole_pack_with_its_backs_aligned(document, art):
    cards = cut(document.pages)
    expected = [(card, Card("back")) for card in full_pack(COLOURS)] + [(Card("power-on"), Card("power-off"))]
    assert Counter((identify(front, art), identify(back, art)) for front, back in cards) == Counter(expected)
    for side in (side for card in cards for side in card):
        inside = side[3:-2, 3:-2].min(axis=2) < 200  # past the cutting lines
        left, top, width, height = cv2.boundingRect(inside.astype(np.uint8))
        off_centre = np.array([left + width / 2, top + height / 2]) - np.array(inside.shape[::-1]) / 2
        assert np.abs(off_centre).max() <= 0.5 * PIXELS_A_MM
    assert np.allclose([front.shape[:2] for front, _ in cards], 62 * PIXELS_A_MM, atol=1)


def test_every_page_fits_the_paper_and_a_printer_s_margins(document):
    for page in document.pages:
        assert np.allclose(np.array(page.shape[1::-1]) / PIXELS_A_MM, document.size, atol=0.7)
        margin = 6 * PIXELS_A_MM
        assert (page < 250).sum() == (page[margin:-margin, margin:-margin] < 250).sum()


def test_six_sheets_do_and_their_backs_take_little_ink(document):
    assert len(document.pages) == 12
    assert all(1 - back.mean() / 255 < 0.07 for back in document.pages[1:10:2])


def test_the_last_sheet_has_all_the_rules(document):
    first, last = {"en": ("Spot the theft", "last word."), "nl": ("Zie de diefstal", "laatste woord.")}[
        document.language
    ]
    text = " ".join(" ".join(document.rules).split())
    assert text.startswith(first) and text.endswith(last)


def test_the_sheet_s_examples_follow_the_rules():
    valid = [[judge(cards, cards, power).result == "valid" for power in (False, True)] for cards in EXAMPLES]
    assert valid == [[True, True], [True, False], [False, False], [False, True]]


def test_the_built_in_deck_reads_the_printed_cards(document, art):
    cards = cut(document.pages)
    sides = [front for front, _ in cards] + [cards[0][1], cards[-1][1]]
    faces = {identify(side, art): Face(side.copy(), paint.rounded_box(1, 1, 0.02)) for side in sides}
    printed = SimpleNamespace(colours=COLOURS, face=faces.get)
    rng, recogniser = np.random.default_rng(document.size), load_deck("builtin").recogniser
    pack = [identify(sides[i], art) for i in rng.permutation(len(sides))]
    readings = []
    while pack:
        view = View(1280, 720, 100, rng.uniform(0, 30), rng.normal(0, 0.1))
        photo = photos.strewn(rng, view, printed, pack[:12], light=0.4)
        pack, seen = pack[len(photo.cards) :], read_table(photo.image, recogniser)
        for card, centre in photo.cards:
            readings.append((card, next((s.card for s in seen if s.shape.reach(centre) < 1), None)))
    assert [(card, read) for card, read in readings if read not in (card, None)] == []
    assert sum(card == read for card, read in readings) >= 61
    assert (Card("back"), Card("back")) in readings


@pytest.mark.parametrize(
    ("locale", "flags", "chosen"),
    [
        ("nl_NL.UTF-8", [], b"a4 Zie de diefstal"),
        ("en_US.UTF-8", [], b"letter Spot the theft"),
        ("C", [], b"a4 Spot the theft"),
        ("en_US.UTF-8", ["--paper", "A4", "--language", "nl"], b"a4 Zie de diefstal"),
    ],
)
def test_paper_and_language_follow_the_system_unless_given(tmp_path, monkeypatch, locale, flags, chosen):
    monkeypatch.setattr(
        "referee.commands.print.print_and_play", lambda paper, words: f"{paper} {words.title}".encode()
    )
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_ALL", locale)
    assert main(["print", str(tmp_path / "cards.pdf"), *flags]) == 0
    assert (tmp_path / "cards.pdf").read_bytes() == chosen


def test_only_a_pdf_is_ever_overwritten(tmp_path, capsys):
    assert main(["print", str(tmp_path / "ours.deck")]) == 2
    assert "ours.deck" in capsys.readouterr().err
