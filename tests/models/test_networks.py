import shutil

import numpy as np
import pytest

from calibration.decks.deck_file import read_deck
from calibration.decks.library import BUILTIN_FILE
from models import networks
from models.synthetic.cards.builtin import FACES, draw
from models.synthetic.cards.decks import RandomDeck
from rules.errors import InputError
from rules.hands_up.cards import Card


def test_the_models_fit_in_eight_megabytes():
    assert sum(path.stat().st_size for path in networks.WEIGHTS.glob("*.onnx")) <= 8_000_000


def test_a_damaged_model_is_refused_by_name(tmp_path, monkeypatch):
    shutil.copytree(networks.WEIGHTS, tmp_path / "weights")
    (tmp_path / "weights" / "reader.onnx").write_bytes(b"cut off")
    monkeypatch.setattr(networks, "WEIGHTS", tmp_path / "weights")
    with pytest.raises(InputError, match=r"reader\.onnx is missing or damaged"):
        networks._session.__wrapped__("reader")


def test_telemetry_is_switched_off_by_the_call_that_windows_needs(monkeypatch):
    calls = []
    monkeypatch.setattr("onnxruntime.disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *_, **__: calls.append("model"))
    networks._session.__wrapped__("finder")
    assert calls == ["off", "model"]


def test_a_quarter_turn_hardly_changes_what_the_reader_sees():
    crop = draw(Card.parse("thief:red:2"), networks.CROP)
    upright, turned = networks.run_reader([crop, np.rot90(crop)]).face
    assert upright @ turned > 0.999


def test_the_built_in_deck_was_taught_by_the_shipped_reader_and_has_every_face():
    deck, relearnt = read_deck(BUILTIN_FILE)
    assert not relearnt
    assert {example.card for example in deck.examples} == set(FACES)


def test_a_seed_always_gives_the_same_deck():
    card = Card("diamond", RandomDeck.colours[0], 3)
    first, again, other = (RandomDeck(np.random.default_rng(seed)).face(card).picture for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
