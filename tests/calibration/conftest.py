from pathlib import Path

import pytest

from calibration.decks.deck_file import read_deck


@pytest.fixture(scope="session")
def first_deck_file():
    """Written by the first release. Never write it again: it stands for the decks that people have."""
    return Path(__file__).parents[1] / "released/version-1.deck"


@pytest.fixture(scope="session")
def small_deck(first_deck_file):
    return read_deck(first_deck_file)[0]
