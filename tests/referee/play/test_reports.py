"""The file of "That was wrong", and what `referee replay` makes of it."""

import gzip
import json
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

from calibration.decks.library import BUILTIN_FILE
from referee.cli import main
from referee.games.tower.session import TowerSession
from referee.play import logbook
from referee.play.logbook import Logbook
from referee.play.plan import Plan
from referee.sources.frame import Frame
from referee.sources.status import Status
from referee.sources.video import video_frames
from referee.storage.inputs import Input
from referee.storage.reports import opened_report
from rules.helps import Help
from tests.referee.games.cards.script import SEATS, Script
from tests.referee.games.hands_up import evening
from tests.referee.games.tower import test_camera as tower
from tests.referee.tabletop import CARDS, HANDS_UP, THEFT, WRONG, table

TINY = table()[:16, :16].copy()


def replayed(path, capsys, *flags):
    capsys.readouterr()
    assert main(["replay", str(path), "--json", *flags]) == 0
    out, err = capsys.readouterr()
    assert err == ""
    return [json.loads(line) for line in out.splitlines()]


def as_printed(events):
    return json.loads(json.dumps([event.to_json() for event in events]))


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Logged(Script):
    """Its observations go through a logbook, each with a tiny picture."""

    def start(self, players, **options):
        session, plan = super().start(players, **options), Plan(HANDS_UP, tuple(players), **options)
        self.logbook = Logbook(plan, session)

        def observe(seen):
            self.logbook.frame(Frame(seen.t, TINY), events := session.observe(seen))
            return events

        def handle(given):
            self.logbook.input(given, events := session.handle(given))
            return events

        return SimpleNamespace(observe=observe, handle=handle, view=session.view)


@pytest.fixture
def script():
    script = Logged(seats=SEATS, rate=8, helps={"C": Help(head_start=2)})
    script.grab(1)
    script.take(evening.THEFT, seat=1)
    script.put_diamond_back()
    return script


def test_a_live_game_is_ruled_alike_in_an_empty_home_and_its_report_names_no_place(
    driver, home, tmp_path, capsys
):
    deck = shutil.copy(BUILTIN_FILE, tmp_path / "private.deck")
    driver.camera.source = "http://admin:hunter2@camera.invalid/video?k=hunter2"
    screen, live = driver.launcher.play(Plan(HANDS_UP, ("Zoë", "Sam"), str(deck), power=True)), []
    screen.match.listeners.append(live.append)
    driver.app.push(screen)
    driver.wait(1.5)
    driver.click_card(CARDS[4], pygame.BUTTON_RIGHT)
    for label in ("Correct this card", "yellow", "Correct and remember"):
        driver.choose(label)
    driver.claim(WRONG, seat="2")
    driver.camera.status = Status.STALLED
    driver.wait(0.5)
    driver.camera.status = Status.LIVE
    driver.press("space", "1")
    for card in THEFT[:2]:
        driver.click_card(card)
    two_named = driver.screen.feed.now()
    driver.wait(9, 1)
    driver.click_card(THEFT[2])
    driver.wait(15, 1)
    driver.press("f8")
    assert "pictures of the room" in driver.text.replace("\n", " ") and driver.scores == [3, 0]
    driver.app.quit()

    (saved,) = (home / "reports").iterdir()
    path = shutil.move(saved, tmp_path / "sent")
    shutil.rmtree(home)
    Path(deck).unlink()
    *events, end = replayed(path, capsys)
    assert events == as_printed(live) and end["scores"] == {"Zoë": 3, "Sam": 0}

    parts = members(path)
    assert b"pictures of the room" in parts["README.txt"]
    assert {"table-referee", "opencv", "models"} <= json.loads(parts["report.json"])["versions"].keys()
    everything = b"".join([*parts.values(), gzip.decompress(parts["steps.jsonl.gz"])])
    for private in ("hunter2", "camera.invalid", "private.deck", tmp_path.name):
        assert private.encode() not in everything
    with opened_report(path) as report:
        times = [t for t, _ in video_frames(report.video)]
    assert 19 <= times[-1] - times[0] <= 22 and two_named < times[0] < two_named + 9
    tables = [event for event in replayed(path, capsys, "--look-again") if event["event"] == "table"]
    assert len(tables[-1]["cards"]) == len(CARDS) and tables[0]["t"] >= times[0]


def test_hands_seats_and_help_are_in_it_however_long_ago(script, capsys):
    script.flip(*evening.WRONG_COUNTS[:2])
    script.grab(0)
    script.point(evening.WRONG_COUNTS)
    script.put_diamond_back()
    script.wait(25)
    assert script.verdicts == [("valid", "ok", "B"), ("false-alarm", "counts", "A")]
    *events, end = replayed(script.logbook.save(), capsys)
    assert events == as_printed(script.events) and end["scores"] == {"A": 0, "B": 3, "C": 2}


def test_a_tower_is_called_alike(capsys):
    plan = Plan("tower", ("A", "B"), helps={"B": Help(head_start=4)})
    session, live = TowerSession(plan), []
    log = Logbook(plan, session)
    for index in range(round(tower.SECOND.end * tower.FPS)):
        frame = Frame(index / tower.FPS, tower.frame(index))
        log.frame(frame, events := session.see(frame.t, frame.image))
        live += events
    tower.frame.cache_clear()
    log.input(given := Input(frame.t, key="f"), events := session.handle(given))
    *again, end = replayed(log.save(), capsys)
    assert again == as_printed(live + events) and end["scores"] == {"A": 1, "B": 6}


def test_a_long_or_noisy_game_keeps_less_and_can_still_be_ruled(monkeypatch, capsys):
    monkeypatch.setattr(logbook, "_MOST_PICTURE_BYTES", 20_000)
    monkeypatch.setattr(logbook, "_MOST_STEP_BYTES", 0)
    script = Logged()
    script.claim("2", evening.THEFT)
    script.wait(10)
    parts = members(path := script.logbook.save())
    assert len(parts["last.mkv"]) < 40_000 and gzip.decompress(parts["steps.jsonl.gz"]).count(b"\n") < 20
    assert replayed(path, capsys)[-1]["scores"] == {"A": 0, "B": 3, "C": 0}


def test_two_reports_in_one_second_are_two_files(script):
    assert script.logbook.save() != script.logbook.save()


def rewritten(path, **changes):
    parts = members(path) | changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return str(path)


def test_it_says_so_if_the_live_game_ruled_otherwise(script, capsys):
    index = json.loads(members(path := script.logbook.save())["report.json"])
    index["rulings"][-1]["player"] = "A"
    assert main(["replay", rewritten(path, **{"report.json": json.dumps(index)})]) == 0
    assert "ruled otherwise" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("report.json", '{"version": 2}', "newer version"),
        ("report.json", "[]", "report.json is damaged"),
        ("report.json", "{", "not a report"),
        ("steps.jsonl.gz", "x", "steps.jsonl.gz is damaged"),
        ("steps.jsonl.gz", gzip.compress(b'{"t": 1, "saw": {"cards": [{"track": 1}]}}'), "saw is damaged"),
        ("steps.jsonl.gz", gzip.compress(b'{"t": 1, "saw": {"trouble": "X"}}'), "saw is damaged"),
        ("steps.jsonl.gz", gzip.compress(b'{"t": -1, "key": "f"}'), "must be the time"),
    ],
    ids=range(7),
)
def test_a_damaged_report_is_refused_with_its_cause(name, data, complaint, capsys):
    path = Logged().logbook.save()
    assert main(["replay", rewritten(path, **{name: data})]) == 2
    err = capsys.readouterr().err
    assert complaint in err and path.name in err
