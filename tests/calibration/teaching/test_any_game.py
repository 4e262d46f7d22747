"""A game that only declares its faces can be taught, stored and read."""

import sys
from dataclasses import replace

import pytest

import rules
from calibration.decks.deck import learn
from calibration.decks.deck_file import NewerDeckError, read_deck, write_deck
from calibration.teaching.from_labels import examples_from_labels
from models.synthetic.set_cards import STRIPED
from rules.faces import card_games, faces_of
from rules.set.cards import FACES as SET
from tests.vision.cards.set_tables import VIEW, at, set_table
from vision.cards.reading import read_table
from vision.pictures import write_picture

DECLARATION = """
from rules.faces import Attribute, GameFaces, Kind, Shown

FACES = GameFaces(
    "pebbles",
    "Pebbles",
    (
        Attribute("form", Shown.DRAWING, ("round", "sharp")),
        Attribute("heap", Shown.DRAWING, ("small", "large")),
        Attribute("colour", Shown.INK),
        Attribute("finish", Shown.FILL, ("painted", "scratched", "bare")),
    ),
    (Kind("pebble", ("form", "heap", "colour", "finish")),),
    examples="pebble:round:small:red:bare",
)
"""


class Pebbles:
    @staticmethod
    def face(card):
        form, heap, colour, finish = card.values.values()
        shape, count = {"round": "oval", "sharp": "diamond"}[form], {"small": 1, "large": 3}[heap]
        shading = {"painted": "solid", "scratched": "striped", "bare": "open"}[finish]
        art = replace(STRIPED, inks={"red": {"blue": (200, 90, 20), "orange": (10, 110, 235)}[colour]})
        return art.face(SET.parse(f"{shape}:red:{count}:{shading}"))


@pytest.fixture
def pebbles(tmp_path, monkeypatch):
    (tmp_path / "pebbles").mkdir()
    (tmp_path / "pebbles/__init__.py").touch()
    (tmp_path / "pebbles/cards.py").write_text(DECLARATION)
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path)])
    card_games.cache_clear()
    yield faces_of("pebbles")
    card_games.cache_clear()
    del sys.modules["rules.pebbles"], sys.modules["rules.pebbles.cards"]


def test_a_declared_game_is_taught_stored_and_read(pebbles, tmp_path, monkeypatch):
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 200)
    cards = list(pebbles.every_card(["blue", "orange"]))
    image, spots = set_table(cards[::2], Pebbles)
    write_picture(tmp_path / "a.png", image)
    rows = [
        f"a.png,{x / VIEW.width},{y / VIEW.height},{str(card).replace(':', ',')}"
        for card, (x, y) in zip(cards[::2], spots, strict=True)
    ]
    (tmp_path / "a.csv").write_text("\n".join(["path,x,y,kind,form,heap,colour,finish", *rows]))
    write_deck(tmp_path / "a.deck", learn(examples_from_labels(tmp_path / "a.csv", pytest.fail, "pebbles")))

    image, spots = set_table(cards[1::2], Pebbles)
    seen = at(read_table(image, read_deck(tmp_path / "a.deck")[0].recogniser), spots)
    assert [card.card for card in seen] == cards[1::2]
    assert seen[0].to_json(VIEW.width, VIEW.height)["finish"] == "scratched"

    monkeypatch.undo()
    card_games.cache_clear()
    with pytest.raises(NewerDeckError, match="for the game 'pebbles'"):
        read_deck(tmp_path / "a.deck")
