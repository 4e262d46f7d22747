from dataclasses import replace

import pygame

from calibration.decks.deck import Deck
from calibration.decks.library import save_deck
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import builtin


def test_a_close_call_is_settled_by_a_click_on_a_picture(driver):
    deck, thief, diamond = builtin(), Card.parse("thief:red:1"), Card.parse("diamond:red:1")
    twice = [i for i, example in enumerate(deck.examples) if example.card == thief]
    examples = (*deck.examples, *(replace(deck.examples[i], card=diamond) for i in twice))
    save_deck("muddled", Deck(examples, (*deck.views, *(deck.views[i] for i in twice))))
    driver.play(deck="muddled")
    assert "one of two" in driver.text
    driver.click_card(str(thief), pygame.BUTTON_RIGHT)
    assert {"1 thief, red", "1 diamond, red"} <= {spot.label for spot in driver.app.canvas.spots}
    driver.choose("1 thief, red")
    assert [piece.correction for piece in driver.view.pieces.values() if piece.correction] == [thief]
