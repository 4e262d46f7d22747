import contextlib
import errno
import os

import pytest

from calibration import files
from rules.errors import InputError


def test_the_home_folder_can_be_chosen(home, monkeypatch):
    assert files.home() == home
    monkeypatch.delenv("REFEREE_HOME")
    assert files.home().name == "table-referee"


@pytest.mark.parametrize(("call", "code"), [("os.fsync", errno.ENOSPC), ("pathlib.Path.open", errno.EROFS)])
def test_a_failing_disk_leaves_the_old_file(home, monkeypatch, call, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    files.write_atomically(home / "a.deck", b"old")
    with monkeypatch.context() as patch, pytest.raises(InputError, match=f"a.deck.*{os.strerror(code)}"):
        patch.setattr(call, fail)
        files.write_atomically(home / "a.deck", b"new")
    assert {path.name: path.read_bytes() for path in home.iterdir()} == {"a.deck": b"old"}


def test_a_file_set_aside_never_replaces_an_earlier_one(home):
    for data in (b"1", b"2"):
        files.write_atomically(home / "a", data)
        files.set_aside(home / "a")
    assert {path.name: path.read_bytes() for path in home.iterdir()} == {
        "a.damaged": b"1",
        "a.damaged-2": b"2",
    }


@pytest.mark.parametrize("held_for", [2, 99])
def test_a_file_that_a_virus_scanner_holds_is_tried_again_for_a_while(home, monkeypatch, held_for):
    files.write_atomically(home / "a", b"old")
    pauses, replace = [], os.replace

    def held(*paths):
        if len(pauses) < held_for:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(files.time, "sleep", pauses.append)
    monkeypatch.setattr(os, "replace", held)
    with contextlib.nullcontext() if held_for == 2 else pytest.raises(InputError, match="Access is denied"):
        files.write_atomically(home / "a", b"new")
    assert [path.read_bytes() for path in home.iterdir()] == [b"new" if held_for == 2 else b"old"]
    assert sum(pauses) < 2


def test_sweeping_spares_what_another_program_left_half_written(home):
    home.mkdir()
    (download := home / ".holiday.mp4.part").touch()
    os.utime(download, (0, 0))
    files.sweep_litter()
    assert download.exists()
