"""What a scoreboard is sent and what its presses do, in the real window but without a browser."""

import json
import re

import pytest

from referee.phone.role import Role
from referee.phone.scoreboard import Press
from referee.storage.players import load_players
from rules.errors import InputError
from rules.helps import Help
from tests.referee.tabletop import THEFT, TOWER, WRONG


class Phone:
    def __init__(self, driver):
        self.driver, self.scoreboard = driver, driver.app.phones.link.scoreboard
        driver.app.phones.link.open(Role.SCOREBOARD)

    @property
    def state(self):
        self.driver.wait(0.05, 0.05)
        return self.scoreboard.state

    def buttons(self):
        state = self.state
        rows = [player["button"] for player in state["players"]]
        others = [state[name] for name in ("waiting", "undo", "redo", "more")]
        return list(filter(None, [*state["news"]["choices"], state["news"]["number"], *rows, *others]))

    def find(self, *path):
        """The button whose label starts like this, through the menus that lead to it."""
        buttons = self.buttons()
        for label in path:
            found = [button for button in buttons if button["label"].startswith(label)]
            assert found, f"no {label!r} among {[button['label'] for button in buttons]}"
            buttons = found[0].get("items")
        return found[0]

    def send(self, *buttons, number=None):
        """All arrive in one turn of the game. Gives which of them were taken."""
        presses = [Press(button["token"], number) for button in buttons]
        for press in presses:
            self.scoreboard.press(press)
        self.driver.wait(0.05, 0.05)
        return [press.taken.result(0) for press in presses]

    def tap(self, *path, number=None):
        assert self.send(self.find(*path), number=number) == [True]


@pytest.fixture
def phone(driver):
    return Phone(driver)


def call(phone, *path):
    """A turn of the tower, and the seconds for which the band shows it or the slow motion."""
    phone.tap(*path)
    phone.driver.wait(20, 10)


def test_a_press_counts_once_and_only_at_the_step_that_it_names(driver, phone):
    driver.play(game=TOWER)
    stands, fell = phone.find("It stands"), phone.find("It fell")
    assert phone.send(stands, stands, fell) == [True, False, False]
    driver.wait(3, 1)
    call(phone, "It stands")
    undo = phone.find("Undo")
    assert (phone.send(undo), phone.send(undo), driver.scores) == ([True], [False], [1, 0])
    phone.tap("Redo")
    assert (phone.send(undo), driver.scores) == ([False], [1, 2])


def test_a_press_is_too_late_after_a_key_even_if_no_score_has_changed(driver, phone):
    driver.play(power=False)
    driver.screen.press("n")
    driver.screen.act("set-power", power=True)
    undo = phone.find("Undo")
    driver.press("backspace")
    assert (phone.send(undo), driver.view.game.round) == ([False], 2)


def test_a_tower_game_is_played_to_its_end_and_again(driver, phone):
    driver.play(("A", "B", "C"), game=TOWER)
    call(phone, "It stands")
    call(phone, "It fell from a bump")
    phone.tap("It fell")
    phone.tap("It was a bump")
    driver.wait(20, 10)
    call(phone, "It stands")
    assert [(played.ending, played.blamed) for played in driver.view.game.rounds[:2]] == [
        ("accident", None)
    ] * 2
    call(phone, "Out of cards", "Yes")
    assert phone.state["news"]["headline"] == "A shared win!"
    phone.tap("Undo")
    call(phone, "It stands")
    call(phone, "Out of cards", "Yes")
    assert phone.state["news"]["headline"] == "Winner: A"
    assert [outcome.player for outcome in load_players()[0].outcomes if outcome.won] == ["A"]
    phone.tap("Rematch")
    assert (driver.scores, phone.state["heading"]) == ([0, 0, 0], "Round 1 of 3")


def test_a_players_hints_go_to_one_page_until_it_gives_them_up_or_closes(driver, phone, monkeypatch):
    def states(*pages):
        for page in pages:
            phone.scoreboard.seen_by(page)
        driver.wait(0.05, 0.05)
        return [phone.scoreboard.state_of(page) for page in pages]

    def offer(state):
        return state["own"]["button"]["items"][0]

    driver.play(helps={"Zoë": Help(phone_hints=True)})
    monkeypatch.setattr("referee.phone.scoreboard._STILL_THERE", 1e9)
    assert phone.send(*map(offer, states("a", "b"))) == [True, False]
    assert "Zoë now gets hints on a phone" in driver.text
    assert phone.send(states("a")[0]["own"]["button"]) == [True]
    a, b = states("a", "b")
    assert len(a["own"]["cards"]) == 1 and b == phone.scoreboard.state and "own" not in b
    assert phone.send(a["more"]["items"][-1]) == [True]
    assert phone.send(offer(states("b")[0])) == [True]
    assert "own" not in states("a")[0]
    monkeypatch.setattr("referee.phone.scoreboard._STILL_THERE", 0)
    phone.scoreboard.seen_by("a")
    monkeypatch.setattr("referee.phone.scoreboard._STILL_THERE", 1e9)
    assert offer(states("a")[0])["label"] == "This is Zoë's phone"


def test_points_that_have_their_player_move_only_after_a_question(driver, phone):
    driver.play(power=False)
    driver.claim(THEFT, seat="")
    assert phone.send(phone.find("Zoë"), phone.find("Łukasz")) == [True, False]
    assert driver.scores == [4, 0]
    assert [(row["lit"], "token" in (row["button"] or {})) for row in phone.state["players"]] == [
        (True, False),
        (False, False),
    ]
    phone.tap("Was the last claim Łukasz's?", "Yes")
    assert driver.scores == [0, 4]


def test_that_was_me_holds_from_a_claim_to_its_verdict_but_not_for_the_next(driver, phone):
    driver.play(power=False)
    phone.tap("Claim!")
    cancelled = phone.find("Zoë")
    phone.tap("Never mind")
    driver.wait(1)
    phone.tap("Claim!")
    during = phone.find("Łukasz")
    for card in THEFT:
        driver.click_card(card)
    assert (phone.send(cancelled, during), driver.scores) == ([False, True], [0, 4])


def test_a_verdict_with_no_player_waits_with_its_cards(driver, phone):
    driver.play(power=False)
    driver.claim(THEFT, seat="")
    assert phone.state["waiting"] is None
    driver.wait(3)
    phone.tap("Claim!")
    waiting, mine = phone.state["waiting"], phone.find("Theft!  +4  Who was that?", "It was Zoë")
    assert len([name for name in waiting["cards"] if phone.scoreboard.picture(name)]) == 3
    phone.tap("Łukasz")
    phone.tap("False alarm")
    assert (phone.send(mine), driver.scores, phone.state["waiting"]) == ([True], [4, 0], None)


def test_hands_up_is_ended_through_loose_claims_and_a_tie_and_played_again(driver, phone):
    driver.play(power=False)
    driver.screen.act("set-total", seat=1, total=4)
    driver.claim(THEFT, seat="")
    phone.tap("More", "End the game?", "Yes")
    assert phone.state["news"]["headline"] == "Some claims have no player yet"
    phone.tap("Theft!", "It was Zoë")
    assert phone.state["news"]["headline"].startswith("A tie! Łukasz")
    assert phone.send(phone.find("OK")) == [False]
    phone.tap("OK", number=5)
    assert phone.state["news"]["headline"] == "Winner: Łukasz"
    phone.tap("Back to the game")
    assert driver.scores == [4, 4]
    phone.tap("More", "End the game?", "Yes")
    phone.tap("Rematch")
    assert driver.scores == [0, 0]


def test_an_earlier_verdict_is_overruled_from_the_log(driver, phone):
    driver.play(power=False)
    driver.claim(WRONG)
    driver.wait(10, 1)
    phone.tap("More", "Log", "False alarm!", "Make valid")
    assert driver.scores[0] >= 3


def test_no_message_speaks_of_keys_or_the_mouse(driver, phone):
    sent = []

    def note():
        sent.append(json.dumps(phone.state, ensure_ascii=False))

    driver.play(power=False)
    note()
    phone.tap("More", "Anything left?")
    note()
    driver.press("space")
    note()
    driver.wait(5.5)
    note()
    driver.press("escape")
    driver.wait(1)
    driver.claim(THEFT, seat="")
    note()
    driver.screen.act("wave")
    note()
    assert len(set(sent)) == 6
    assert re.findall(r"(?i)\b(?:press|click|type|space|esc|enter|[FQ] )\b", " ".join(sent)) == []


def test_nothing_stays_in_the_old_language(driver, phone):
    driver.play(game=TOWER)
    call(phone, "It stands")
    phone.tap("Undo")
    assert phone.state["notice"].startswith("Undone")
    driver.press("f9")
    assert phone.state["heading"] == "Ronde 1 van 2" and "Undone" not in phone.state["notice"]


def test_a_game_under_another_screen_has_no_buttons(driver, phone):
    driver.play(game=TOWER)
    call(phone, "It stands")
    undo = phone.find("Undo")
    driver.press("c")
    assert (phone.state["news"]["headline"], phone.state["players"][0]["score"]) == ("Paused", 1)
    assert (phone.buttons(), phone.send(undo)) == ([], [False])


def test_a_press_that_fails_is_told_to_the_phone_and_in_the_window(driver, phone):
    def no_deck():
        raise InputError("the deck has gone")

    driver.play(game=TOWER)
    driver.screen.rematch = no_deck
    phone.tap("More", "End the game?", "Yes")
    with pytest.raises(InputError):
        phone.tap("Rematch")
    assert "the deck has gone" in driver.text
