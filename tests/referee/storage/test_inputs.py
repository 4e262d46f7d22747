import json

import pytest
from hypothesis import given

from referee.storage.inputs import Input, input_line, read_inputs
from rules.errors import InputError
from tests.fuzzing import damaged_bytes, damaged_json

INPUTS = [
    Input(0, key="space"),
    Input(1 / 3, click=(0.0, 0.5)),
    Input(2, key="1"),
    Input(2, action={"name": "é"}),
]
CLEAN = "".join(f"{input_line(item)}\n" for item in INPUTS)
OBJECTS = [json.loads(line) for line in CLEAN.splitlines()]


def read(folder, data):
    (folder / "keys.jsonl").write_bytes(data)
    return read_inputs(folder / "keys.jsonl")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-16"),
        f"# my game\n```jsonl\n{CLEAN}```".encode("utf-8-sig"),
        CLEAN.replace('"key": "space"', '"Key": "Space", "click": null').replace('"1"', "1").encode(),
        json.dumps(OBJECTS[2:] + OBJECTS[:2], indent=2).encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    assert read(tmp_path, data) == INPUTS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"key": "space"}', '"t"'),
        ('{"t": NaN, "key": "space"}', '"t"'),
        ('{"t": 1, "key": "space."}', "no key"),
        ('{"t": 1}', "exactly one"),
        ('{"t": 1, "click": [640, 360]}', "fractions"),
        ('{"t": 1, "action": {}}', "name"),
        ('{"t": 1, "ke', "JSON"),
        ('{"t": 1, "key": "1",}', "JSON.*column 2[01]"),
        pytest.param('{"t":' * 100_000, "JSON", id="nested"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"keys.jsonl, line 5: .*{cause}"):
        read(tmp_path, (CLEAN + line).encode())


@given(
    data=damaged_bytes(CLEAN.encode()) | damaged_json(OBJECTS).map(lambda value: json.dumps(value).encode())
)
def test_a_damaged_file_is_read_or_named(tmp_path_factory, data):
    try:
        assert all(item.t >= 0 for item in read(tmp_path_factory.getbasetemp(), data))
    except InputError as error:
        assert "keys.jsonl" in str(error)


def test_numbers_and_truths_in_an_action_may_be_text(tmp_path):
    path = tmp_path / "inputs.jsonl"
    path.write_text('{"t": 1, "action": {"name": "Overrule", "entry": "2", "seat": "0", "valid": "TRUE"}}')
    assert read_inputs(path)[0].action == {"name": "overrule", "entry": 2, "seat": 0, "valid": True}
    path.write_text('{"t": 1, "action": {"name": "assign", "seat": "first"}}')
    with pytest.raises(InputError, match='"seat" must be a whole number'):
        read_inputs(path)
