"""What the commands print when something is amiss."""

import subprocess
import sys
from pathlib import Path

import pytest

from referee.cli import main


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "arguments", ["judge --json --claim", "judge --json --batch -", "--version", "judge --help"]
)
def test_a_full_disk_gets_one_line_of_complaint(arguments, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command, claims = [sys.executable, "-m", "referee", *arguments.split()], '{"claim": []}\n' * 500
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, input=claims, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.stderr == "referee: the output cannot be written: No space left on device\n"
    assert done.returncode == 2


@pytest.mark.parametrize("start", ["", "judge --claim --json --sorce", "replay"])
@pytest.mark.parametrize("address", ["http://127.0.0.1/video?k=secret", "me:secret@127.0.0.1/live"])
def test_an_address_in_the_wrong_place_is_not_repeated(start, address, capsys):
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main([*start.split(), address]))
    assert "127.0.0.1" in (complaint := capsys.readouterr().err) and "secret" not in complaint


def test_a_saved_table_keeps_the_picture_that_was_in_its_way(tmp_path):
    (tmp_path / "table.png").write_text("precious")
    assert main(["demo", "--save-table", str(tmp_path / "table.png")]) == 0
    assert (tmp_path / "table.earlier.png").read_text() == "precious"
