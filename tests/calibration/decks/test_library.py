import json
import zipfile

import pytest

from calibration.decks import library
from calibration.decks.deck_file import NewerDeckError, read_deck
from referee.cli import main
from referee.storage.settings import Settings, load_settings, save_settings
from rules.errors import InputError


def saved(name, deck):
    library.save_deck(name, deck)
    return library.deck_path(name)


def rewrite_index(path, **changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["deck.json"] = json.dumps(json.loads(members["deck.json"]) | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    "name",
    [
        "../../up",
        "/tmp/x",
        "C:\\box",
        "CON",
        ".",
        "~",
        "Zoë's doos",
        "a*?",
        "👨\u200d👩\u200d👧 box",
        "می\u200cشود",
    ],
)
def test_a_name_is_only_ever_text(small_deck, home, tmp_path, name):
    path = saved(name, small_deck)
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
    assert path.parent == home / "decks"
    assert library.list_decks() == ["builtin", name]
    assert library.load_deck(f" {name.upper()} ").examples == small_deck.examples
    library.remove_deck(name)
    assert library.list_decks() == ["builtin"]


@pytest.mark.parametrize(
    "name", ["", "  ", "a\0b", "\x1b[2J", "x" * 81, "\udcff", "a.deck ", "\u200d", "a\u202eb"]
)
def test_text_that_cannot_be_a_name_is_refused(small_deck, name):
    with pytest.raises(InputError, match="cannot name a deck"):
        library.save_deck(name, small_deck)


def test_other_files_in_the_folder_are_not_decks(small_deck):
    folder = saved("ours", small_deck).parent
    for stem in ("notes", "ff", b"\x1b".hex(), b"../x.deck".hex(), "6A"):
        (folder / f"{stem}.deck").touch()
    assert library.list_decks() == ["builtin", "ours"]


def test_an_unknown_name_lists_the_known_ones(small_deck):
    library.save_deck("ours", small_deck)
    with pytest.raises(InputError, match=r"no deck called 'theirs'.*builtin, builtin-set, ours"):
        library.load_deck("theirs")


def test_a_damaged_deck_is_set_aside_and_never_overwritten(small_deck):
    path = saved("ours", small_deck)
    path.write_bytes(b"first")
    with pytest.raises(InputError, match=r"'ours'.*set aside"):
        library.load_deck("ours")
    path.write_bytes(b"second")
    library.save_deck("ours", small_deck)
    assert {file.read_bytes() for file in path.parent.glob("*.damaged*")} == {b"first", b"second"}
    assert library.load_deck("ours").examples == small_deck.examples


def test_a_damaged_file_outside_our_folder_stays_where_it_is(tmp_path):
    (tmp_path / "theirs.deck").write_bytes(b"?")
    with pytest.raises(InputError, match=r"theirs\.deck"):
        library.load_deck(str(tmp_path / "theirs.deck"))
    assert (tmp_path / "theirs.deck").read_bytes() == b"?"


def test_a_newer_deck_is_neither_read_nor_replaced(small_deck):
    path = saved("ours", small_deck)
    rewrite_index(path, version=3)
    before = path.read_bytes()
    with pytest.raises(NewerDeckError, match="'ours'"):
        library.load_deck("ours")
    with pytest.raises(NewerDeckError):
        library.save_deck("ours", small_deck)
    assert path.read_bytes() == before


def test_a_deck_is_learnt_again_only_once(small_deck):
    path = saved("ours", small_deck)
    rewrite_index(path, reader="another")
    assert library.load_deck("ours").examples == small_deck.examples
    assert read_deck(path)[1] is False


def test_removing_the_built_in_deck_only_forgets_its_corrections(small_deck):
    path = saved("builtin", small_deck)
    assert library.load_deck("BuiltIn").examples == small_deck.examples
    assert [main(["decks", "remove", "builtin"]) for _ in range(2)] == [0, 0]
    assert not path.exists() and library.builtin_file("hands-up").exists()


def test_a_deck_is_shared_as_one_file(small_deck, tmp_path, capsys):
    library.save_deck("ours", small_deck)
    file = str(tmp_path / "Oma.deck")
    for command in (["export", "ours", file], ["import", file]):
        assert [main(["decks", *command, *more]) for more in ([], [], ["--replace"])] == [0, 2, 0]
    assert main(["decks", "import", file, "builtin", "--replace"]) == 2
    assert library.load_deck("oma").examples == small_deck.examples
    capsys.readouterr()
    assert main(["decks"]) == 0
    assert "  Oma          2 faces; red, blue; 1 corrected\n" in capsys.readouterr().out


def test_a_removed_deck_is_no_longer_remembered(small_deck):
    library.save_deck("ours", small_deck)
    save_settings(Settings(deck="ours", muted=True))
    assert [main(["decks", "remove", "OURS"]) for _ in range(2)] == [0, 2]
    assert load_settings() == (Settings(muted=True), None)


def test_remove_never_deletes_a_file_by_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.deck").touch()
    assert main(["decks", "remove", "a.deck"]) == 2
    assert (tmp_path / "a.deck").exists()
