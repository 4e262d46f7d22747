import pytest
from hypothesis import given

from calibration.teaching import labels
from calibration.teaching.labels import read_labels
from rules.errors import InputError
from rules.hands_up.cards import Card
from tests.fuzzing import damaged_bytes

CLEAN = """path,x,y,kind,colour,count,note
fotos/één.jpg,0.25,0.5,thief,red,2,
b.jpg,0.5,1,lights-out,,,dark
b.jpg,0.75,0.5,ignore,,,
c.jpg,,,none,,,
"""


def read(folder, data):
    (folder / "labels.csv").write_bytes(data)
    return read_labels(folder / "labels.csv")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-16-le"),
        ("sep=;\n" + CLEAN.replace(",", ";").replace("0.", "0,")).encode("cp1252"),
        ("My cards, May\n\n" + CLEAN.replace("\n", "\n,,,\n\n")).encode(),
        CLEAN.replace("colour", "Color").replace("thief,red,2", " THIEF , Red , 2.0").encode(),
        CLEAN.replace("/", "\\").replace("0.25", '"0,25"').replace("0.75", "75%").encode(),
        CLEAN.replace("lights-out,,", "Lights Out,black,N/A").encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    assert [(label.path, label.x, label.y, label.card) for label in read(tmp_path, data)] == [
        (tmp_path / "fotos" / "één.jpg", 0.25, 0.5, Card("thief", "red", 2)),
        (tmp_path / "b.jpg", 0.5, 1, Card("lights-out")),
        (tmp_path / "b.jpg", 0.75, 0.5, None),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("count", "number", "found no count"),
        ("note", "X", "two columns called x"),
        ("0.25", "640", "line 2: x must be a fraction.*640"),
        ("0.25,0.5", "0,25,0,5", "line 2: has more cells"),
        ("red,2", "red,2.5", "line 2: .*count.*2.5"),
        ("thief", "", "line 2: the kind is empty"),
        ("red", "", "line 2: .*needs a colour"),
        ("lights-out", "joker", "line 3: .*joker"),
        ("path", "PK\3\4", "spreadsheet"),
        (CLEAN.partition("\n")[2], "", "no labelled cards"),
    ],
)
def test_the_cause_is_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"labels.csv.*{cause}"):
        read(tmp_path, CLEAN.replace(old, new).encode())


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(labels, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(tmp_path, CLEAN.encode())


@given(data=damaged_bytes(CLEAN.encode()))
def test_a_damaged_file_is_read_or_named(tmp_path_factory, data):
    try:
        assert all(0 <= label.x <= 1 for label in read(tmp_path_factory.getbasetemp(), data))
    except InputError as error:
        assert "labels.csv" in str(error)
