"""`referee teach` from photos and from labels."""

import numpy as np
import pytest

from calibration.decks.library import list_decks, load_deck
from calibration.teaching.from_labels import examples_from_labels
from calibration.teaching.from_photos import shots_from_photos
from calibration.teaching.shots import Fault, Problem, propose_colours
from models.synthetic.set_cards import STRIPED
from referee.cli import main
from referee.words import catalogue as words
from referee.words.teaching import describe
from rules.errors import InputError
from rules.hands_up.cards import FACES, Card
from rules.set.cards import FACES as SET
from tests.calibration.tables import SET_VIEW, STEPS, VIEW, layout, picture, place, set_layouts, swapped
from tests.vision.cards.set_tables import at, dealt, set_table
from vision.cards.reading import read_table
from vision.pictures import write_picture


@pytest.fixture(autouse=True)
def quick_and_in_english(monkeypatch):
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 130)
    monkeypatch.setattr(words, "_language", "en")


def photos(folder, layouts):
    paths = [str(folder / f"{step}.jpg") for step in STEPS[: len(layouts)]]
    for seed, (path, rows) in enumerate(zip(paths, layouts, strict=True)):
        write_picture(path, picture(rows, seed=seed))
    return paths


def test_photos_teach_a_deck_that_reads_even_a_lost_face(tmp_path, capsys):
    layouts = [layout(step) for step in range(4)]
    lost, layouts[2][0][1] = layouts[2][0][1], None
    deck = str(tmp_path / "ours.deck")
    flags = ["--colours", "Sky Blue,red,gold", "--power", "off"]
    assert main(["teach", deck, "--photos", *photos(tmp_path, layouts), *flags]) == 0
    out, err = capsys.readouterr()
    assert "32 faces" in out and "Learning" in err
    assert "diamond.jpg: going on without 2 diamonds, sky blue" in err
    table = picture([[lost], [Card("power-on")], [Card("thief", "yellow", 3)]], seed=9)
    seen = read_table(table, load_deck(deck).recogniser)
    assert [str(card.guess) for card in seen] == ["diamond:sky blue:2", "power-off", "thief:gold:3"]


def test_photos_of_27_cards_of_set_teach_their_shadings_and_the_other_faces(tmp_path):
    paths = [str(tmp_path / f"{kind.name}.jpg") for kind in SET.kinds]
    for path, rows in zip(paths, set_layouts(), strict=True):
        write_picture(path, picture(rows, SET_VIEW, art=STRIPED))
    assert main(["teach", "ours", "--game", "set", "--photos", *paths]) == 0
    deck, shown = (
        load_deck("ours", game="set"),
        {card for rows in set_layouts() for row in rows for card in row},
    )
    assert {example.card for example in deck.examples[:27]} == shown
    others = [card for card in dealt(12) if card not in shown]
    image, spots = set_table(others)
    assert [seen.card for seen in at(read_table(image, deck.recogniser), spots)] == others


def test_the_photo_to_redo_is_named_and_can_be_insisted_on(tmp_path, capsys):
    paths = photos(tmp_path, [layout(0), swapped(layout(1), (2, 0), (2, 1)), layout(2)])
    assert main(["teach", "ours", "--photos", *paths]) == 2
    err = capsys.readouterr().err
    assert "fingerprint.jpg (fingerprints): Wrong count at row 3 left and row 3 middle." in err
    assert f"Redo {paths[1]};" in err and "thief.jpg" not in err and list_decks() == ["builtin"]
    assert main(["teach", "ours", "--photos", *paths, "--insist"]) == 0
    assert "no photo of the special cards" in capsys.readouterr().err
    assert len(load_deck("ours").examples) == 27


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("ours --photos a.jpg b.jpg", "3 or 4 photos"),
        ("ours --photos a.jpg b.jpg c.jpg", "a.jpg"),
        ("ours --photos a.jpg b.jpg c.jpg --colours red,red,blue", "red,red,blue"),
        ("ours --game set --photos a.jpg b.jpg c.jpg d.jpg", "give 3 photos, not 4: squiggle, oval, diamond"),
        ("ours --game set --photos a.jpg b.jpg c.jpg --colours red,green,blue", "give red, green, purple"),
        ("ours --game set --photos a.jpg b.jpg c.jpg --power on", "SET has no power card"),
        ("ours --labels a.csv", "a.csv"),
        ("ours --labels a.csv --insist", "go with --photos"),
        ("BUILTIN --labels a.csv", "another name"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, capsys, arguments, named):
    monkeypatch.chdir(tmp_path)
    assert main(["teach", *arguments.split()]) == 2
    assert named in capsys.readouterr().err


@pytest.mark.parametrize("language", words.LANGUAGES)
def test_every_fault_has_its_own_words(language):
    words.set_language(language)
    texts = {describe(Problem(fault, ((0, 1),)), "thief", ("red", "blue", "pink")) for fault in Fault}
    assert len(texts) == len(Fault)


@pytest.mark.long
def test_the_sample_round_deck_is_accepted_and_its_colours_named(samples):
    shots = shots_from_photos(FACES, [samples / f"rendered/poster/teach/{step}.jpg" for step in STEPS])
    assert [(shot.problems, shot.missing) for shot in shots] == [((), [])] * 4
    assert propose_colours(FACES, shots) == ("yellow", "blue", "red")


def labels(folder, *rows):
    """Each row names a cell of the thieves' photo, or a place beside the cards."""
    photos(folder, [layout(0)])
    lines = ["path,x,y,kind,colour,count"]
    for cell, face in rows:
        x, y = VIEW.to_pixels(place(layout(0), cell)) / np.array([VIEW.width, VIEW.height])
        lines.append(f"thief.jpg,{x:.3f},{y:.3f},{face}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder / "labels.csv"


def test_labels_teach_the_cards_that_they_point_at(tmp_path, capsys):
    rows = [((0, 0), "thief,blue,1"), ((0.1, 0), "thief,blue,1"), ((1, 2), "thief,red,3")]
    path = labels(tmp_path, *rows, ((2, 2), "ignore,,"), ((1, 3.1), "thief,red,1"))
    assert main(["teach", "ours", "--labels", str(path)]) == 0
    assert "labels.csv, line 6: no card was found" in capsys.readouterr().err
    deck = load_deck("ours")
    assert [str(example.card) for example in deck.examples] == ["thief:blue:1", "thief:red:3"]
    assert [card.card for card in read_table(picture([[layout(0)[1][2]]]), deck.recogniser)] == [
        layout(0)[1][2]
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([((0, 0), "thief,blue,1"), ((0, 0), "thief,red,1")], "lines 2 and 3 give one card two names"),
        ([((0, 0), "back,,"), ((1, 3.1), "thief,red,1")], "no row points at a playing card"),
    ],
)
def test_labels_that_teach_nothing_sound_are_refused(tmp_path, rows, cause):
    with pytest.raises(InputError, match=rf"labels\.csv: {cause}"):
        examples_from_labels(labels(tmp_path, *rows), lambda _: None)
