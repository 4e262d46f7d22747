"""The memory of players between evenings."""

import json

import pytest

from referee.storage.players import Bests, Outcome, Players, change_players, helps_of, load_players
from rules.errors import InputError
from rules.helps import Help

MONDAY = [Outcome("1", "set", "Zoë", 5, True, 3.5), Outcome("1", "set", "Sam", 2, False, 2.0)]
TUESDAY = [Outcome("2", "set", "zoë", 7, False, 4.0)]


def keep(id, outcomes):
    return change_players(lambda known: known.with_game(id, outcomes))


def test_bests_add_up_by_game_in_any_letter_case_and_a_game_counts_once():
    for id, outcomes in (("1", MONDAY), ("2", TUESDAY), ("1", MONDAY)):
        keep(id, outcomes)
    known, warning = load_players()
    assert (known.bests("ZOË", "set"), warning) == (Bests(2, 1, 7, 3.5, None), None)
    assert known.bests("Zoë", "tower") == Bests(0, 0, None, None, None)


def test_a_forgotten_player_is_gone_from_the_file(home):
    keep("1", MONDAY)
    change_players(lambda known: known.with_helps({"Sam": Help(easy=True), "Zoë": Help(head_start=2)}))
    change_players(lambda known: known.without("sam"))
    assert "Sam" not in (home / "players.json").read_text()
    assert helps_of(["zoë", "Sam"]) == {"zoë": Help(head_start=2)}


@pytest.mark.parametrize(
    "text",
    [
        "{",
        '{"version": 1, "outcomes": 3}',
        '{"version": 1, "outcomes": [{"player": "A"}]}',
        '{"version": 1, "helps": {"A": {"head_start": 1000}}}',
    ],
)
def test_a_damaged_file_is_reported_and_kept(home, text):
    home.mkdir()
    (home / "players.json").write_text(text)
    known, warning = load_players()
    assert known == Players() and "players.json" in warning
    assert "set aside" in keep("1", MONDAY)
    assert (home / "players.json.damaged").read_text() == text
    assert load_players()[0].names == ["Sam", "Zoë"]


def test_a_newer_file_is_left_alone(home):
    home.mkdir()
    (home / "players.json").write_text(text := json.dumps({"version": 2}))
    with pytest.raises(InputError, match="newer"):
        keep("1", MONDAY)
    assert (home / "players.json").read_text() == text
