import json

import numpy as np

from models.synthetic import paint, tables
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import View
from referee.storage import sightings
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import OTHERS, THEFT, builtin
from vision.cards.reading import SeenCard, read_shapes, read_table


def test_readings_in_doubt_are_read_back_as_sure_ones_are():
    rng = np.random.default_rng(5)
    view, top = View(800, 450, 62, slant=10, distance=16), tables.wood(rng, paint.hsv(25, 0.5, 0.55))
    table = PlayedTable(rng, BuiltinDeck(), 3, False, view, top)
    frame = table.frame(table.flip(0, [Card.parse(name) for name in (*THEFT, *OTHERS)]) + 1)
    sure = read_table(frame, builtin().recogniser)
    poor = [seen.shape.adjusted(np.diag([size, 1, 1])) for seen in sure for size in (0.6, 0.75, 1.4)]
    readings = [*sure, *read_shapes(frame, poor, builtin().recogniser)]
    assert sum(seen.sure for seen in readings) > 5 < sum(not seen.sure for seen in readings)
    for seen in readings:
        written = json.dumps(sightings.to_json(seen))
        assert json.dumps(sightings.to_json(sightings.from_json(SeenCard, json.loads(written)))) == written
