"""Teaching pictures of the built-in deck, laid well or badly."""

import numpy as np

from calibration.teaching.shots import steps_of
from models.synthetic import optics, paint
from models.synthetic.cards.builtin import BuiltinDeck, full_pack
from models.synthetic.cards.photos import teaching_layouts
from models.synthetic.cards.stage import Laid, View, draw_card
from rules.hands_up.cards import FACES, Card
from rules.set.cards import FACES as SET

STEPS = steps_of(FACES)
COLOURS = ("blue", "red", "yellow")
VIEW = View(800, 560, 105, slant=15)
SET_VIEW = View(800, 620, 110, slant=15)
PITCH = 1.3


def layout(step):
    """The rows of the shot with this number, free to change."""
    return teaching_layouts(COLOURS)[step]


def set_layouts():
    """The shadings are mixed, and the colours are not in their declared order."""
    shadings, colours = SET.values_of("shading"), ("green", "purple", "red")
    return [
        [
            [SET.parse(f"{kind.name}:{colour}:{n}:{shadings[(step + row + n) % 3]}") for n in (1, 2, 3)]
            for row, colour in enumerate(colours)
        ]
        for step, kind in enumerate(SET.kinds)
    ]


def swapped(rows, first, second):
    (a, b), (c, d) = first, second
    rows[a][b], rows[c][d] = rows[c][d], rows[a][b]
    return rows


def place(rows, cell):
    return np.array([cell[1] - 1, cell[0] - (len(rows) - 1) / 2]) * PITCH


def picture(rows, view=VIEW, strays=(), seed=0, art=BuiltinDeck):
    """None leaves a gap. `strays` are cards with their table positions."""
    rng = np.random.default_rng(seed)
    image = paint.flat(view.height, view.width, (70, 100, 130))
    laid = [(card, place(rows, (r, c))) for r, row in enumerate(rows) for c, card in enumerate(row) if card]
    for card, spot in [*laid, *strays]:
        draw_card(image, view, Laid(art.face(card), spot + rng.normal(0, 0.04, 2), rng.normal(0, 0.1)))
    return optics.add_noise(image, rng, 1.5)


def spread(cards, art=BuiltinDeck, seed=0, columns=8):
    """A shuffled batch at all angles, and where each card lies, in fractions."""
    rng, view = np.random.default_rng(seed), View(1120, 620, 84, slant=10)
    image, places = paint.flat(view.height, view.width, (70, 100, 130)), []
    for number, card in enumerate(cards):
        spot = (np.array(divmod(number, columns)[::-1]) - [(columns - 1) / 2, 1.5]) * 1.55
        draw_card(image, view, Laid(art.face(card), spot, rng.uniform(0, 7)))
        places.append(view.to_pixels(spot) / (view.width, view.height))
    return optics.add_noise(image, rng, 1.5), places


def box_in_batches():
    """Two pictures that show a whole box, one back and the power card."""
    box = shuffled_box()
    return [spread(batch, seed=seed)[0] for seed, batch in enumerate((box[:31], box[31:]))]


def shuffled_box(colours=COLOURS):
    box = [*full_pack(colours), Card("back"), Card("power-on")]
    return [box[i] for i in np.random.default_rng(1).permutation(len(box))]


def with_glare(image, peak=1.1):
    """On the middle card. A peak well above 1 leaves nothing of it."""
    optics.add_glare(image, np.random.default_rng(0), VIEW.to_pixels(np.zeros(2)), 56, peak)
    return image
