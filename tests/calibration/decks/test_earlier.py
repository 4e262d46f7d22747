"""No command loses a deck, or a file that it finds in its way."""

import pytest

from calibration.decks import library
from calibration.decks.deck_file import read_deck, write_deck
from referee.cli import main
from tests.referee.tabletop import CARDS, place, table
from vision.pictures import write_picture


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch, no_devices):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def uncorrected(small_deck):
    return small_deck.without([example for example in small_deck.examples if example.correction])


def decks(*arguments):
    return main(["decks", *arguments])


def test_teaching_again_keeps_the_earlier_deck_with_its_corrections(small_deck, tmp_path, capsys):
    library.save_deck("Ours", small_deck)
    write_picture("a.png", table())
    x, y = place(CARDS[0])
    (tmp_path / "a.csv").write_text(f"path,x,y,kind,colour,count\na.png,{x},{y},thief,red,1\n")
    assert main(["teach", "ours", "--labels", "a.csv"]) == 0
    assert 'referee decks restore "Ours"' in capsys.readouterr().out
    taught = library.load_deck("ours").examples
    assert decks() == 0
    assert "1 corrected" in capsys.readouterr().out.partition("Earlier decks")[2]
    for wanted in (small_deck.examples, taught, small_deck.examples):
        assert decks("restore", "OURS") == 0
        assert library.load_deck("ours").examples == wanted


@pytest.mark.parametrize("name", ["ours", "builtin"])
def test_a_removed_deck_can_be_brought_back(small_deck, name):
    library.save_deck(name, small_deck)
    assert decks("remove", name) == 0 and not library.deck_path(name).exists()
    assert [decks("restore", name) for _ in range(2)] == [0, 2]
    assert library.load_deck(name).examples == small_deck.examples


def test_any_earlier_deck_can_be_chosen_by_its_number(small_deck, uncorrected, capsys):
    for deck in (small_deck, uncorrected):
        library.save_deck("ours", deck)
        decks("remove", "ours")
    assert decks("restore", "ours", "3") == 2 and "number 3" in capsys.readouterr().err
    assert decks("restore", "ours", "1") == 0
    assert library.load_deck("ours").examples == small_deck.examples


def test_importing_over_a_deck_keeps_it(small_deck, uncorrected, tmp_path):
    library.save_deck("ours", small_deck)
    write_deck(tmp_path / "ours.deck", uncorrected)
    assert decks("import", "ours.deck", "--replace") == decks("restore", "ours") == 0
    assert library.load_deck("ours").examples == small_deck.examples


@pytest.mark.parametrize(("stem", "name"), [("oma", "oma (file)"), ("é" * 60, "é" * 36 + " (file)")])
def test_exporting_over_a_file_keeps_its_deck(small_deck, uncorrected, tmp_path, stem, name):
    library.save_deck("ours", uncorrected)
    write_deck(file := tmp_path / f"{stem}.deck", small_deck)
    assert decks("export", "ours", str(file), "--replace") == decks("restore", name) == 0
    assert library.load_deck(name).examples == small_deck.examples
    assert read_deck(file)[0].examples == uncorrected.examples


def test_a_correction_in_play_leaves_no_copy(small_deck, uncorrected):
    assert [library.save_deck("ours", deck) for deck in (uncorrected, small_deck)] == [None, None]


def test_a_deck_stays_if_no_copy_can_be_kept(small_deck, home, capsys):
    library.save_deck("ours", small_deck)
    (home / "earlier-decks").touch()
    assert decks("remove", "ours") == 2 and "no copy can be kept" in capsys.readouterr().err
    assert library.load_deck("ours").examples == small_deck.examples


@pytest.mark.parametrize(
    ("command", "written"), [("print out/a.pdf --paper a4", "a.pdf"), ("scan a.png --out out", "a.png")]
)
def test_a_file_in_the_way_is_kept_but_not_an_equal_one(command, written, tmp_path):
    write_picture("a.png", table())
    (out := tmp_path / "out").mkdir()
    (out / written).write_bytes(b"ours")
    assert [main(command.split()) for _ in range(2)] == [0, 0]
    assert len(list(out.iterdir())) == 2 and (out / written).stat().st_size > 10_000
    assert (out / written.replace(".", ".earlier.")).read_bytes() == b"ours"
