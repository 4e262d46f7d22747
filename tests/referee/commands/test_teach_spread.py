"""`referee teach --spread`."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import grading, photo_sets
from calibration.decks.library import list_decks, load_deck
from models.synthetic.cards.decks import RandomDeck
from referee.cli import main
from referee.storage.settings import Settings, save_settings
from referee.words import catalogue as words
from rules.hands_up.cards import Card
from tests.calibration.tables import shuffled_box, spread
from vision.cards.reading import read_table
from vision.pictures import write_picture

FEW = ["thief:red:2", "fingerprint:blue:1", "diamond:yellow:3", "camera:red", "lights-out"]


@pytest.fixture(autouse=True)
def quick_and_in_english(monkeypatch, tmp_path):
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 260)
    monkeypatch.setattr(words, "_language", "en")
    monkeypatch.chdir(tmp_path)


def row(name, at):
    return ",".join(["a.jpg", f"{at[0]:.3f}", f"{at[1]:.3f}", *[*name.split(":"), "", ""][:3]])


def teach(cards, names, *more_rows):
    image, places = spread(cards)
    write_picture("a.jpg", image)
    rows = [row(name, places[cards.index(Card.parse(name))]) for name in names]
    Path("few.csv").write_text("\n".join(["path,x,y,kind,colour,count", *rows, *more_rows]))
    return main(["teach", "box", "--spread", "a.jpg", "--labels", "few.csv"]), places


def one_of_each():
    return [card for card in dict.fromkeys(shuffled_box()) if card.playing]


def test_the_cards_that_need_a_label_are_named_and_nothing_is_saved(capsys):
    cards = one_of_each()
    status, places = teach(cards, FEW[:4])
    (needed,) = [
        line.split(",") for line in capsys.readouterr().err.splitlines() if line.startswith("  a.jpg")
    ]
    assert status == 2 and list_decks() == ["builtin"]
    assert [float(part) for part in needed[1:]] == pytest.approx(
        places[cards.index(Card("lights-out"))], abs=0.01
    )


def test_a_colour_without_a_label_is_not_taken_for_another(capsys):
    assert teach(one_of_each(), [*FEW[:2], "diamond:red:3", *FEW[3:]])[0] == 2
    assert "need a label" in capsys.readouterr().err


def test_a_box_without_twins_is_sorted_and_a_stranger_is_left_out(capsys):
    cards = [*one_of_each(), Card("back")]
    assert teach(cards, FEW)[0] == 0
    assert "left out" in capsys.readouterr().err
    image, places = spread(cards[:-1], seed=1)
    truth = [(card, at * image.shape[1::-1]) for card, at in zip(cards, places, strict=False)]
    assert grading.tally(truth, read_table(image, load_deck("box").recogniser)) == {"right": 31}


@pytest.mark.parametrize(
    ("names", "rows", "cause"),
    [(FEW[1:], [], "there is no thief"), (FEW, ["b.jpg,0.5,0.5,back,,"], "b.jpg is not among the pictures")],
)
def test_labels_that_cannot_do_are_refused_by_name(capsys, names, rows, cause):
    Path("b.jpg").touch()
    assert teach(one_of_each(), names, *rows)[0] == 2
    assert cause in capsys.readouterr().err


def test_a_spread_needs_labels(capsys):
    assert main(["teach", "box", "--spread", "a.jpg"]) == 2
    assert "--spread needs --labels" in capsys.readouterr().err


def test_a_deck_that_cannot_read_its_own_cards_is_not_saved_in_silence(capsys):
    image, places = spread([Card.parse(FEW[0])] * 2)
    write_picture("a.jpg", image)
    Path("all.csv").write_text(
        "\n".join(["path,x,y,kind,colour,count", *map(row, ["thief:red:2", "diamond:red:2"], places)])
    )
    assert main(["teach", "box", "--labels", "all.csv"]) == 0
    err = capsys.readouterr().err
    assert "Only 0 of 2 faces" in err and "These look alike" in err and "diamond:red:2" in err


def test_scan_points_to_the_deck_that_was_last_played_with(capsys):
    cards = [Card("thief", "first", count) for count in (1, 2, 3)]
    image, places = spread(cards, RandomDeck(np.random.default_rng(1)))
    write_picture("a.jpg", image)
    Path("all.csv").write_text("\n".join(["path,x,y,kind,colour,count", *map(row, map(str, cards), places)]))
    main(["teach", "ours", "--labels", "all.csv"])
    save_settings(Settings(deck="ours"))
    main(["scan", "a.jpg"])
    assert 'add --deck "ours"' in capsys.readouterr().err


@pytest.mark.long
def test_the_round_deck_is_taught_from_its_spread(samples):
    folder = samples / "rendered/poster/spread"
    pictures = map(str, sorted(folder.glob("*.jpg")))
    assert main(["teach", "box", "--spread", *pictures, "--labels", str(folder / "labels.csv")]) == 0
    image, truth = next(photo_sets.shots(samples / "rendered/poster/test"))
    assert set(grading.tally(truth, read_table(image, load_deck("box").recogniser))) == {"right"}
