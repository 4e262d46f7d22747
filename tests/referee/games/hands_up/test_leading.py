"""What the referee says and offers by itself."""

import pygame
import pytest

from referee.games.cards.coach import claims_among
from referee.games.hands_up.first_minute import STEPS
from referee.play.feeds import DemoFeed
from tests.referee.games.hands_up.evening import Evening
from tests.referee.tabletop import CARDS, THEFT, WRONG, table


def test_the_voice_follows_a_claim_from_the_grab_to_the_winner(driver):
    driver.play()
    driver.claim(THEFT, seat="2")
    theft = ["Łukasz grabs!", "Theft!", "4 points for Łukasz.", "The counts fit", "Bonus card: camera."]
    assert driver.spoken == ["5", *theft]
    driver.spoken.clear()
    driver.press("f9", "space", "2")
    driver.wait(5.25, 0.25)
    driver.press("f")
    assert driver.spoken[:8] == ["5", "Łukasz heeft hem!", "4", "3", "2", "1", "Tijd!", "Vals alarm!"]
    assert driver.spoken[-1] == "Łukasz, leg twee kaarten weg."
    driver.wait(1.5)
    driver.press("e", "return")
    assert driver.spoken[-1] == "De winnaar is Łukasz!"


def test_a_digit_straight_after_the_verdict_does_not_cost_its_reason(driver):
    driver.play()
    driver.claim(WRONG, seat="")
    assert driver.spoken[-1] == "Who was that?"
    driver.press("1")
    assert driver.spoken[-2:] == ["Who was that?", "Two cards show 2, one shows 1"]


@pytest.mark.parametrize("setting", [{"muted": True}, {"voice": False}])
def test_the_voice_can_be_silenced(driver, setting):
    driver.app.remember(**setting)
    driver.play()
    driver.claim(WRONG)
    assert driver.spoken == []


def test_the_voice_calls_the_tower(driver):
    driver.play(game="tower", camera=False)
    driver.press("space")
    assert driver.spoken == ["Storey 1 stands!", "1 point for Zoë.", "Łukasz builds"]


def test_the_call_comes_as_soon_with_a_theft_on_the_table_as_without(driver):
    driver.app.remember(calls_flips=True)
    waits = []
    for cards in (THEFT, WRONG):
        driver.camera.image, started = table(cards), driver.camera.t
        driver.play()
        while "Hands up!" not in driver.spoken:
            assert driver.camera.t - started < 20
            driver.wait(0.5, 0.5)
        assert "Flip the next cards" in driver.text
        waits.append(driver.camera.t - started)
        driver.spoken.clear()
        driver.app.quit()
    assert waits[0] == waits[1] > 5


def test_no_call_comes_during_a_claim(driver):
    driver.app.remember(calls_flips=True)
    driver.play()
    driver.press("space")
    driver.wait(16, 1)
    assert driver.view.claim and "Hands up!" not in driver.spoken


@pytest.mark.parametrize(("flips", "over"), [(0, False), (10, True)])
def test_draw_piles_that_are_gone_end_the_game_only_late_in_it(flips, over):
    evening = Evening()
    for _ in range(flips):
        evening.press("n")
    while evening.table.can_flip:
        evening.table._pack.pop()
    evening.until(evening.table.vanish(evening.t, evening.placed(CARDS[:1])) + 8)
    assert (evening.view.last_round, len(evening.sent("last-round"))) == (over, over)
    assert not evening.view.over


def test_with_no_piles_in_view_the_flips_are_counted_and_the_end_is_offered(driver):
    driver.play(tuple("ABCDEF"))
    for _ in range(9):
        assert "last flip" not in driver.text
        driver.press("n", "return")
    driver.wait(0.5)
    driver.choose("Who won?")
    assert "A shared win!" in driver.text


def test_results_are_sorted_and_the_evening_is_tallied(driver):
    driver.play()
    for _ in range(2):
        driver.claim(THEFT, seat="2")
        driver.wait(1.5)
        driver.press("e", "return", "backspace")  # going back takes the win off the tally
        driver.wait(1.5)
        driver.press("e", "return")
        assert [player.name for player in driver.screen.board().standings] == ["Łukasz", "Zoë"]
        tally = driver.text
        driver.press("return")
        driver.wait(1.5)
    assert "Łukasz\n2 wins" in tally and tally.count(" win") == 1


def test_the_demo_teaches_in_a_minute_and_is_then_played_with_no_key(driver, monkeypatch):
    monkeypatch.setattr(DemoFeed, "poll", lambda feed: feed.advance(0.125))
    driver.app.window.size = (480, 270)
    driver.app.push(driver.launcher.demo("hands-up"))
    while STEPS[-1].detail not in driver.spoken:
        assert driver.screen.feed.now() < 60
        driver.screen.match.step()
        driver.screen.update()
    driver.app.step()
    view, lens = driver.view, driver.screen.viewport
    assert not view.game.power
    assert [(e.claim.result, e.claim.seat, e.claim.seen) for e in view.game.log] == [
        ("valid", 1, True),
        ("false-alarm", 1, True),
    ]
    assert not driver.screen.bulletin().hint and not driver.screen.bulletin().portraits
    cards = claims_among(view.open_cards, view.game.rules)[0]
    driver.click(lens.point(view.table.diamond.at), pygame.BUTTON_LEFT)
    assert driver.view.claim
    for piece in cards:
        driver.click(lens.point(piece.shape.centre))
    assert driver.scores == [3, 1, 0, 0] and driver.view.hints is None
    driver.press("f2", "left", "3")  # the last grab that was seen is Zoë's false alarm
    assert driver.scores == [3, 3, 0, 0]
