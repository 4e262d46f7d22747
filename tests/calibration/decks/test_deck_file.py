import io
import json
import tracemalloc
import warnings
import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.decks.deck_file import NewerDeckError, read_deck, write_deck
from calibration.files import DamagedError
from models.networks import CROP, run_reader
from rules.errors import InputError
from tests.fuzzing import damaged_bytes, damaged_json
from vision.cards.reading import read_shapes
from vision.pictures import encode_jpeg


@pytest.fixture(scope="module")
def members(small_deck, tmp_path_factory):
    path = tmp_path_factory.mktemp("deck") / "a.deck"
    write_deck(path, small_deck)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def with_index(members, **changes):
    return members | {"deck.json": json.dumps(json.loads(members["deck.json"]) | changes).encode()}


def stored(folder, data):
    (folder / "theirs.deck").write_bytes(data)
    return folder / "theirs.deck"


def test_the_first_release_s_deck_still_opens(small_deck):
    assert [(str(e.card), e.square, e.correction) for e in small_deck.examples] == [
        ("thief:red:1", True, False),
        ("diamond:blue:2", True, True),
    ]


def test_a_deck_survives_saving_exactly(small_deck, tmp_path):
    write_deck(tmp_path / "a.deck", small_deck)
    again, relearnt = read_deck(tmp_path / "a.deck")
    write_deck(tmp_path / "b.deck", again)
    assert not relearnt
    assert again.examples == small_deck.examples
    assert np.array_equal(np.vstack(again.views), np.vstack(small_deck.views))
    assert (tmp_path / "a.deck").read_bytes() == (tmp_path / "b.deck").read_bytes()


def test_another_reader_s_numbers_are_ignored_and_learnt_again(members, small_deck, tmp_path):
    path = stored(tmp_path, packed(with_index(members, reader="another") | {"features.f16": b"?"}))
    reports = []
    deck, relearnt = read_deck(path, lambda *report: reports.append(report))
    seen = run_reader([example.close_up().card(CROP) for example in deck.examples])
    assert relearnt and reports[-1] == (2, 2)
    assert [match.card for match in deck.recogniser.match(seen)] == [e.card for e in small_deck.examples]


def test_a_fault_of_ours_while_relearning_is_not_blamed_on_the_file(members, tmp_path):
    def fail(*_):
        raise InputError("the model is missing")

    with pytest.raises(InputError, match="the model is missing") as raised:
        read_deck(stored(tmp_path, packed(with_index(members, reader="another"))), fail)
    assert not isinstance(raised.value, DamagedError)


def test_a_newer_version_is_refused_by_name(tmp_path):
    with pytest.raises(NewerDeckError, match=r"theirs\.deck: was written by a newer version"):
        read_deck(stored(tmp_path, packed({"deck.json": b'{"version": 3}'})))


def huge_jpeg():
    jpeg = bytearray(encode_jpeg(np.zeros((8, 8, 3), np.uint8)))
    sides = jpeg.index(b"\xff\xc0") + 5
    jpeg[sides : sides + 4] = (9000).to_bytes(2) * 2
    return bytes(jpeg)


HOSTILE = {
    "empty": lambda m: b"",
    "cut off": lambda m: packed(m)[:-30],
    "deep JSON": lambda m: packed(m | {"deck.json": b"[" * 500_000}),
    "endless index": lambda m: packed(m | {"deck.json": b" " * 40_000_000}),
    "endless crop": lambda m: packed(m | {"crops/0.jpg": m["crops/0.jpg"] + bytes(40_000_000)}),
    "endless numbers": lambda m: packed(m | {"features.f16": bytes(40_000_000)}),
    "packed in one piece": lambda m: packed(m, zipfile.ZIP_BZIP2),
    "thousands of files": lambda m: packed(m | {str(n): b"" for n in range(2500)}),
    "crop of 81 megapixels": lambda m: packed(m | {"crops/0.jpg": huge_jpeg()}),
    "crop cut off": lambda m: packed(m | {"crops/1.jpg": m["crops/1.jpg"][:900]}),
    "crop in another format": lambda m: packed(
        m | {"crops/0.jpg": cv2.imencode(".tiff", np.zeros((8, 8), np.uint8))[1].tobytes()}
    ),
    "not numbers": lambda m: packed(m | {"features.f16": b"\xff" * len(m["features.f16"])}),
    "too few numbers": lambda m: packed(m | {"features.f16": m["features.f16"][:-1]}),
    "no examples": lambda m: packed(with_index(m, examples=[])),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_file_is_refused_in_little_memory(members, tmp_path, monkeypatch, case):
    monkeypatch.setattr("calibration.decks.deck_file.MAX_BYTES", 1_000_000)  # reading reserves this much
    path = stored(tmp_path, HOSTILE[case](members))
    tracemalloc.start()
    try:
        with pytest.raises(DamagedError, match=r"theirs\.deck"):
            read_deck(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10e6


def test_member_names_are_never_paths(members, tmp_path, monkeypatch):
    folder = tmp_path / "inner"
    folder.mkdir()
    monkeypatch.chdir(folder)
    path = stored(folder, packed(members | {"../escaped.py": b"1", str(tmp_path / "absolute"): b"1"}))
    assert len(read_deck(path)[0].examples) == 2
    assert set(tmp_path.rglob("*")) == {folder, path}


@st.composite
def damaged_decks(draw, members):
    part = draw(st.sampled_from(["zip", "index", "crops/0.jpg", "header", "numbers"]))
    if part == "zip":  # its directory, at the end: the checksums catch damage elsewhere
        data = packed(members)
        return data[:-300] + draw(damaged_bytes(data[-300:]))
    if part == "index":
        index = json.loads(members["deck.json"])
        field = draw(st.sampled_from(["version", "examples"]))
        return packed(with_index(members, **{field: draw(damaged_json(index[field]))}))
    if part == "numbers":
        pair = draw(
            st.sampled_from([b"\0\0", b"\xff\x7b", b"\xff\xfb", b"\1\0"]) | st.binary(min_size=2, max_size=2)
        )
        return packed(members | {"features.f16": pair * (len(members["features.f16"]) // 2)})
    crop = members["crops/0.jpg"]
    end = 200 if part == "header" else len(crop)
    return packed(members | {"crops/0.jpg": draw(damaged_bytes(crop[:end])) + crop[end:]})


@settings(max_examples=300)
@given(st.data())
def test_any_damaged_file_is_refused_by_name_or_fully_usable(members, tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp() / "fuzzed decks"
    folder.mkdir(exist_ok=True)
    path = stored(folder, data.draw(damaged_decks(members)))
    try:
        deck, _ = read_deck(path)
    except InputError as error:
        assert str(path) in str(error)
    else:
        close_up = replace(deck.examples[0].close_up(), square=deck.recogniser.square)
        with warnings.catch_warnings(action="error"):
            (seen,) = read_shapes(close_up.picture, [close_up.shape], deck.recogniser)
        assert 0 <= seen.confidence <= 1
    assert list(folder.iterdir()) == [path]
