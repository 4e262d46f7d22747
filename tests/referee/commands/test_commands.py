"""The commands, as a shell would run them."""

import errno
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from referee.cli import COMMANDS, main
from referee.window.toolkit.app import NoDisplayError
from tests.referee.tabletop import CARDS, THEFT, place, table, write_video
from vision.cards.reading import Doubt, read_table
from vision.pictures import read_picture, write_picture

REFEREE = [sys.executable, "-m", "referee"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, no_devices):
    monkeypatch.chdir(tmp_path)
    for command in ("play", "doctor"):
        monkeypatch.setattr(f"referee.commands.{command}.list_cameras", dict)


def run(*arguments):
    try:
        return main(arguments)
    except SystemExit as stop:
        return stop.code


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    assert run(command, "--help") == 0
    assert f"usage: referee {command}" in capsys.readouterr().out


def test_judging_loads_nothing_heavy():
    code = "import sys, referee.cli; referee.cli.main(['judge', '--claim']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rules.hands_up.claims" in loaded and {"cv2", "numpy", "pygame", "onnxruntime"}.isdisjoint(loaded)


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe in another way")
def test_a_closed_pipe_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*REFEREE, "judge", "--batch", "-"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b'{"claim": []}\n')
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_closed_pipe_ends_quietly_on_windows_too(monkeypatch, tmp_path, capsys):
    def closed(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "pipe").open("w") as pipe, monkeypatch.context() as patch:
        patch.setattr(pipe, "write", closed)
        patch.setattr(sys, "stdout", pipe)
        with pytest.raises(OSError, match="Invalid argument"):
            patch.setattr(sys, "platform", "linux")
            run("--version")
        patch.setattr(sys, "platform", "win32")
        assert run("--version") == 141
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--source gone.mp4", "gone.mp4"),
        ("--source 99", "camera 99"),
        ("--source phone --listen 8443", "is not HOST:PORT"),
        ("teach mine --source phone --listen 8443", "is not HOST:PORT"),
        ("--deck nobody", "nobody"),
        ("--players A,a", "two players"),
        ("--area 0,0,2,1", "0,0,2,1"),
        ("--power maybe", "maybe"),
        ("--resume", "no unfinished game"),
        ("scan a.png --deck gone.deck", "gone.deck"),
        ("replay gone.mkv", "gone.mkv"),
        ("tower --no-camera --record x", "--no-camera"),
        ("demo --seed -1", "-1"),
        ("demo --save-table table.txt", "table.txt"),
        ("dance", "dance"),
    ],
)
def test_bad_input_is_named_and_exits_with_2(arguments, named, capsys):
    assert run(*arguments.split()) == 2
    assert named in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_video_whose_name_is_no_text_is_refused(tmp_path, capsys):
    name = os.fsdecode(b"caf\xe9.avi")
    write_video(tmp_path / "game.avi", seconds=1).rename(name)
    assert run("replay", name) == run("--source", name) == 2
    assert capsys.readouterr().err.count("rename it") == 2


def test_it_runs_in_a_folder_with_a_module_of_the_same_name_as_one_of_ours(tmp_path):
    (tmp_path / "models.py").write_text("raise SystemExit('not ours')")
    write_picture("a.png", table())
    assert b"valid claims: 1" in subprocess.check_output([*REFEREE, "scan", "a.png"])


def test_a_start_sweeps_what_a_killed_save_left_and_spares_one_in_progress(home):
    old, young = home / f"games/any/.{'0a' * 8}.part", home / f".{'1b' * 8}.part"
    old.parent.mkdir(parents=True)
    for path in (old, young):
        path.touch()
    os.utime(old, (0, 0))
    run("--resume")
    assert (old.exists(), young.exists()) == (False, True)


def test_a_game_that_cannot_start_leaves_no_recording(tmp_path):
    assert run("--source", "gone.mp4", "--record", "evening") == 2
    assert list(tmp_path.glob("evening*")) == []


def test_scan_lists_cards_and_claims_and_prints_nothing_else():
    write_picture("é.png", table())
    (line,) = subprocess.check_output([*REFEREE, "scan", "é.png", "--json", "--out", "out"]).splitlines()
    found = json.loads(line)
    names = [
        ":".join(str(card[part]) for part in ("kind", "colour", "count") if card[part])
        for card in found["cards"]
    ]
    assert (found["image"], found["power"], sorted(names)) == ("é.png", "off", sorted(CARDS))
    assert [sorted(names[i] for i in claim["cards"]) for claim in found["claims"]] == [sorted(THEFT)]


def test_scan_goes_past_a_bad_file_and_overwrites_no_picture(tmp_path, capsys):
    for name in ("a/x.png", "b/x.png"):
        write_picture(name, table())
    (tmp_path / "empty.jpg").touch()
    assert run("scan", "a/x.png", "empty.jpg", "b/x.png", "--out", "a") == 2
    printed = capsys.readouterr()
    assert "empty.jpg" in printed.err and printed.out.count("valid claims: 1") == 2
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == ["x-2.png", "x-3.png", "x.png"]
    assert (read_picture("a/x.png") == table()).all()


def test_scan_fills_in_wildcards_that_the_shell_left(capsys):
    for name in ("game [1]/b.png", "game [1]/a.png"):
        write_picture(name, table()[:64, :64])
    assert run("scan", "game [1]/*.png", "*.gif", "--json") == 2
    printed = capsys.readouterr()
    assert [json.loads(line)["image"][-5:] for line in printed.out.splitlines()] == ["a.png", "b.png"]
    assert "*.gif" in printed.err


def test_scan_says_what_to_do_about_another_deck(monkeypatch, capsys):
    write_picture("a.png", table())
    assert run("scan", "a.png") == 0
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(
        "referee.commands.scan.read_table",
        lambda *given: [replace(seen, doubt=Doubt.FOREIGN) for seen in read_table(*given)],
    )
    assert run("scan", "a.png") == 0
    assert "a.png: most cards are not of the deck builtin" in capsys.readouterr().err


@pytest.mark.parametrize(("flags", "power"), [((), "on"), (("--power", "off"), "off")])
def test_a_power_card_sets_the_mode_unless_the_flag_does(flags, power, capsys):
    write_picture("a.png", table((*THEFT, "power-on")))
    assert run("scan", "a.png", "--json", *flags) == 0
    assert lines(capsys)[0]["power"] == power


def test_the_demo_saves_a_table_of_twelve_cards(capsys):
    assert run("demo", "--save-table", "table.png") == run("scan", "table.png", "--json") == 0
    assert len(lines(capsys)[0]["cards"]) == 12


def test_replay_judges_any_video_with_a_file_of_inputs(tmp_path, capsys):
    write_video(tmp_path / "game.avi")
    inputs = [{"key": "space"}, {"key": "3"}, *({"click": place(card)} for card in THEFT)]
    (tmp_path / "keys.jsonl").write_text("\n".join(json.dumps({"t": 1.5} | given) for given in inputs))
    assert run("replay", "game.avi", "--inputs", "keys.jsonl", "--json") == 0
    assert lines(capsys)[-1]["scores"] == {"Player 1": 0, "Player 2": 0, "Player 3": 4}
    assert run("replay", "game.avi", "--inputs", "keys.jsonl", "--players", "A,B,C") == 0
    assert "Valid theft for C" in capsys.readouterr().out


def test_with_no_screen_and_no_camera_the_demo_runs_in_the_terminal(monkeypatch, capsys, home):
    def no_display():
        raise NoDisplayError("there is no screen")

    monkeypatch.setattr("referee.window.toolkit.app.open_display", no_display)
    assert run("tower") == 2
    assert run() == 0
    printed = capsys.readouterr()
    assert "no camera" in printed.err and "Valid" in printed.out
    assert read_picture(home / "demo.png").size


def test_doctor_measures_the_frame_rate_and_names_the_folder(tmp_path, capsys, home):
    assert (
        run(
            "doctor",
            "--source",
            str(write_video(tmp_path / "camera.avi", seconds=6)),
            "--listen",
            "127.0.0.1:0",
        )
        == 0
    )
    report = capsys.readouterr().out
    assert "1280 x 720" in report and "frames a second" in report and str(home) in report
    assert "PROBLEM" not in report
