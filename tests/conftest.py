from pathlib import Path

import pytest
from hypothesis import settings

from referee.words.catalogue import set_language
from tests.referee.tabletop import Driver

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test's decks, settings and games away from the user's own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("REFEREE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _english():
    set_language(["en"])


@pytest.fixture(scope="session")
def samples():
    """The labelled photos and videos, which are not ours to distribute."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("the sample photos and videos are not beside this checkout")
    return folder


@pytest.fixture
def no_devices(monkeypatch):
    """A screen and a speaker that exist only in memory, for this process and its children."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.fixture
def driver(no_devices):
    driver = Driver()
    yield driver
    driver.app.close()
