"""What a live game leaves on disk, and what it does when the disk or the process fails."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import filelock
import pygame

from referee.cli import main
from referee.lobby.launcher import Launcher
from referee.play.plan import Plan
from referee.sources.status import Status
from referee.sources.video import video_frames
from referee.storage.recording import Recordings
from referee.storage.saves import unfinished_games
from tests.referee.sources.test_live_source import eventually
from tests.referee.tabletop import CARDS, HANDS_UP, THEFT, TOWER, WRONG

ROOT = Path(__file__).resolve().parents[3]
_START = "from tests.referee.tabletop import *\ndriver = Driver()\ndriver.play()\ndriver.claim(THEFT)\n"
_UNTIL_KILLED = f"""{_START}
import time
while not (driver.screen.match.store.folder / "1.jpg").exists():
    time.sleep(0.02)
print("saved", flush=True)
input()
"""
_AUDITED = f"""
import contextlib, json, os, socket, sys
seen = []
def audit(event, details):
    network = event.startswith("socket.") and event != "socket.gethostname"
    if network or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
        seen.append([event, str(details[0])])
sys.addaudithook(audit)
import numpy, platform
vars(os).pop("uname", None)  # as on Windows, where `platform` asks a socket call for the host's name instead
platform.uname()
{_START}
driver.press("e", "return", "escape")
driver.play(game="tower")
driver.press("space", "f", "f", "return")
found, before_looking = [], len(seen)
for number in range(3, 256):  # libraries written in C open sockets without telling Python
    with contextlib.suppress(OSError), socket.socket(fileno=os.dup(number)) as opened:
        found += [["socket", number]] * (opened.family in (socket.AF_INET, socket.AF_INET6))
driver.app.close()
print(json.dumps(found + [use for at, use in enumerate(seen) if at < before_looking or use[0] == "open"]))
"""


def test_a_killed_game_resumes_and_is_never_offered_while_it_runs(driver):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _UNTIL_KILLED], cwd=ROOT, **pipes) as other:
        try:
            assert "saved\n" in other.stdout
            assert driver.launcher.offers(Plan(HANDS_UP, ("A",))) == []
        finally:
            other.kill()
    (offer,) = driver.launcher.offers(Plan(HANDS_UP, ("A",)))
    driver.app.push(driver.launcher.resume(offer))
    driver.press("l")
    assert driver.scores == [4, 0] and "Theft!  +4  Zoë\nThe counts fit" in driver.text
    assert driver.screen.match.store.picture(1) is not None


def test_whole_games_use_no_network_and_write_only_in_our_folder(no_devices, tmp_path, home):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    folders = ("HOME", "USERPROFILE", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    env = os.environ | dict.fromkeys(folders, str(elsewhere)) | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-B", "-c", _AUDITED]
    ran = subprocess.run(
        command, cwd=elsewhere, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True
    )
    seen = json.loads(ran.stdout.splitlines()[-1])
    assert (
        seen
        and [use for use in seen if not (use[0] == "open" and use[1].startswith((str(home), os.devnull)))]
        == []
    )
    assert list(elsewhere.iterdir()) == []


def test_a_full_disk_is_reported_and_the_game_goes_on(driver, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    driver.play()
    monkeypatch.setattr(os, "fsync", full)
    driver.claim(THEFT)
    driver.screen.match.close()  # waits for the writing
    driver.wait(0.25)
    assert "No space left on device. The game goes on." in driver.text
    assert driver.scores == [4, 0]


def test_steps_made_while_the_disk_was_full_are_saved_once_it_has_room(driver, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    driver.play(game=TOWER)
    driver.press("space")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        driver.press("space", "space", "space")
        eventually(lambda: driver.wait(0.05, 0.05) or "No space left" in driver.text)
    driver.app.quit()
    assert [offer.scores for offer in driver.launcher.offers(Plan(TOWER, ("A",)))] == [(4, 6)]


def test_a_save_that_fails_in_any_other_way_is_told_and_saving_goes_on(driver, monkeypatch):
    def fail(*_):
        raise MemoryError

    driver.play(game=TOWER)
    with monkeypatch.context() as patch:
        patch.setattr("referee.storage.saves.write_atomically", fail)
        driver.press("space")
        eventually(lambda: driver.wait(0.05, 0.05) or "MemoryError(). The game goes on" in driver.text)
    driver.press("space")
    driver.app.quit()
    assert [offer.scores for offer in driver.launcher.offers(Plan(TOWER, ("A",)))] == [(1, 2)]


def test_leaving_a_game_that_is_still_unsaved_says_so(driver, home, capsys):
    home.write_text("a file in the way")
    driver.play(game=TOWER)
    driver.press("space")
    driver.app.quit()
    assert any(text.startswith("Not all of that game was saved") for text in driver.app.notices)
    assert "not all of the game was saved" in capsys.readouterr().err


def test_a_game_in_a_read_only_folder_resumes_unsaved(driver, monkeypatch):
    def refuse(path, *_, **__):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    driver.play(power=True)
    driver.claim(THEFT)
    driver.app.quit()
    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)  # root, as in CI, may write anywhere
    monkeypatch.setattr(os, "fsync", refuse)
    driver.app.push(driver.launcher.resume(*driver.launcher.offers(Plan(HANDS_UP, ("A",)))))
    driver.press("l")
    assert driver.scores == [3, 0] and "The counts and the colours fit" in driver.text
    assert eventually(lambda: driver.wait(0.05, 0.05) or "Permission denied" in driver.text)


def test_a_finished_game_is_not_offered(driver):
    driver.play()
    driver.claim(THEFT)
    driver.press("e", "return", "escape")
    assert unfinished_games() == ([], [])


def test_a_saved_game_that_makes_no_sense_is_set_aside(driver, home):
    path = home / "games" / "old" / "game.json"
    path.parent.mkdir(parents=True)
    state = {"game": "tower", "players": ["A"], "history": 7}
    path.write_text(
        json.dumps({"version": 1, "game": "tower", "saved_at": 1.0, "finished": False, "state": state})
    )
    assert driver.launcher.offers(Plan(TOWER, ("A",))) == []
    assert "set aside" in next(iter(driver.app.notices.values()))[0]
    assert path.with_name("game.json.damaged").exists()


def record(driver, path, play, **plan):
    """The events of a live game."""
    driver.launcher = Launcher(driver.app, Recordings(path))
    screen, events = driver.launcher.play(Plan(players=("Zoë", "Łukasz", "Sam"), **plan)), []
    screen.match.listeners.append(lambda event: events.append(event.to_json()))
    driver.app.push(screen)
    driver.wait(1.5)
    play()
    driver.app.quit()
    return json.loads(json.dumps(events))


def replay(path, capsys):
    assert main(["replay", f"{path}.mkv", "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_recording_replays_exactly_without_any_flags(driver, tmp_path, capsys):
    def play():
        driver.claim(WRONG, seat="3")
        driver.click_card(CARDS[4], pygame.BUTTON_RIGHT)
        for label in ("Correct this card", "yellow", "Correct and remember"):
            driver.choose(label)
        driver.camera.status = Status.STALLED
        driver.wait(0.5)
        driver.camera.status = Status.LIVE
        driver.wait(1)
        driver.claim(THEFT)

    live = record(driver, tmp_path / "evening", play, game=HANDS_UP, power=True, area=(0.1, 0, 0.9, 1))
    *events, end = replay(tmp_path / "evening", capsys)
    assert events == live
    assert end["scores"] == {"Zoë": 3, "Łukasz": 0, "Sam": 0}


def test_a_recording_keeps_only_the_frames_that_were_looked_at(driver, tmp_path, capsys):
    def play():
        driver.wait(1, 1 / 30)
        driver.claim(THEFT)

    live = record(driver, tmp_path / "quick", play, game=HANDS_UP)
    assert replay(tmp_path / "quick", capsys)[:-1] == live and live[-1]["result"] == "valid"
    assert 4 <= sum(1.5 < t <= 2.5 for t, _ in video_frames(tmp_path / "quick.mkv")) <= 10


def test_a_tower_recording_replays_and_a_rematch_gets_its_own(driver, tmp_path, capsys):
    record(
        driver,
        tmp_path / "tower",
        lambda: driver.press("space", "e", "return", "return", "f", "space"),
        game=TOWER,
    )
    assert replay(tmp_path / "tower", capsys)[-1]["winners"] == ["Zoë"]
    assert replay(tmp_path / "tower-2", capsys)[-1]["winners"] == ["Łukasz"]


def test_without_a_start_screen_the_same_players_are_offered_their_game(driver, monkeypatch):
    driver.play()
    driver.claim(THEFT)
    driver.app.quit()

    def run():
        driver.wait(1)
        driver.choose("Carry on (R)     Zoë: 4")
        assert driver.scores == [4, 0]

    monkeypatch.setattr("referee.lobby.entrance.App", lambda *_, **__: driver.app)
    monkeypatch.setattr(driver.app, "run", run)
    assert main(["--players", "Zoë,Łukasz"]) == 0
