import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

from referee.storage.saves import GameStore, games_folder, unfinished_games
from rules.errors import InputError
from tests.fuzzing import damaged_json
from vision.pictures import encode_jpeg

STORED = {"version": 1, "game": "tower", "saved_at": 5.0, "finished": False, "state": {"n": 1}}


def played(number, game="hands-up", finished=False):
    with closing(GameStore(game)) as store:
        store.save({"n": number}, finished)
    return store.folder


def offered(game=None):
    return [saved.state["n"] for saved in unfinished_games(game)[0]]


def plant(text):
    path = games_folder() / "planted" / "game.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_the_newest_unfinished_game_comes_first():
    assert unfinished_games() == ([], [])
    played(1), played(2, "tower"), played(3), played(4, finished=True)
    assert (offered(), offered("hands-up")) == ([3, 2, 1], [3, 1])


def test_a_game_resumes_with_its_pictures():
    with closing(GameStore("hands-up")) as store:
        store.save_picture(3, encode_jpeg(np.zeros((8, 12, 3), np.uint8)))
        store.save({"n": 1})
    with closing(GameStore.resume(unfinished_games()[0][0])) as store:
        assert store.picture(3).shape == (8, 12, 3) and store.picture(4) is None
        store.save({"n": 2})
    assert offered() == [2]


def test_two_copies_never_share_a_game():
    played(1)
    (offer,), _ = unfinished_games()
    with closing(GameStore.resume(offer)) as store:
        assert offered() == []
        with pytest.raises(InputError, match="another window"):
            GameStore.resume(offer)
        store.save({"n": 2})
    with pytest.raises(InputError, match="has changed"):
        GameStore.resume(offer)


def test_a_killed_program_frees_its_game():
    code = "from referee.storage.saves import GameStore as S\n"
    code += "g = S('tower'); g.save({'n': 7}); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[3], **pipes) as program:
        program.stdout.readline()
        while_running = offered()
        program.kill()
    assert (while_running, offered()) == ([], [7])


def test_no_game_is_ever_deleted():
    folders = [played(number, finished=number > 11) for number in range(24)]
    assert offered() == list(range(12))[::-1]
    assert all((folder / "game.json").exists() for folder in folders)


def test_a_damaged_game_is_reported_once_and_kept():
    path = plant('{"version": 1, "ga')
    assert "set aside" in unfinished_games()[1][0]
    assert unfinished_games() == ([], [])
    assert path.with_name("game.json.damaged").read_text() == '{"version": 1, "ga'


def test_a_game_that_cannot_be_restored_is_set_aside():
    folder = played(1)
    assert "no players" in GameStore.resume(unfinished_games()[0][0]).reject("no players")
    assert offered() == [] and (folder / "game.json.damaged").exists()


def test_a_newer_game_is_left_alone():
    path = plant('{"version": 99}')
    games, (warning,) = unfinished_games()
    assert not games and f"{path}: was written by a newer version" in warning
    assert path.read_text() == '{"version": 99}'


def test_an_unusable_folder_is_named(home):
    home.write_text("a file in the way")
    assert offered() == []
    with pytest.raises(InputError, match="cannot be written"):
        GameStore("tower").save({})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damaged_json(STORED))
def test_any_file_is_offered_finished_or_reported(value):
    plant(json.dumps(value))
    games, warnings = unfinished_games()
    assert len(games) + len(warnings) == 1 or value["finished"] is True
