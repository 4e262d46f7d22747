import pytest

from tests.referee.tabletop import Driver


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
