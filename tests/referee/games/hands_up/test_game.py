"""Following a whole game, through the real models."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import polite_games
from benchmarks.decks import unseen_deck
from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.game import RandomGame
from models.synthetic.cards.played_table import Placed
from models.synthetic.cards.stage import Laid
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.storage.inputs import Input
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import (
    OTHERS,
    THEFT,
    WRONG_COLOURS,
    WRONG_COUNTS,
    Evening,
    builtin,
    names,
    played,
)


@pytest.mark.long
def test_a_short_game_with_an_unseen_deck_and_claims_made_by_taking():
    rng, art, deck = unseen_deck(1)
    game = RandomGame(rng, art, seats=5, power=True, width=960)
    truth, events = played(game, deck, most_rounds=4)
    assert len(game.claims) >= 4
    assert +polite_games.grade(truth, events) == {"right": len(game.claims)}
    assert sum(event["event"] == "round" for event in events) == 4


def test_twins_stay_apart_and_a_flip_ends_a_lock_out():
    evening = Evening([*THEFT, THEFT[0], OTHERS[0]])
    evening.claim("1", WRONG_COUNTS)
    evening.claim("2", THEFT)
    evening.take(THEFT, seat=1)
    assert evening.in_play == sorted([THEFT[0], OTHERS[0]])
    evening.flip(*THEFT)  # the twins of cards just won are no win pile
    assert len(evening.in_play) == 5
    assert [event["number"] for event in evening.sent("round")] == [1, 2]
    assert not evening.view.game.locked_out


@pytest.mark.parametrize("upset", ["switch_lamp", "bump", "resize", "tip over"])
def test_a_lamp_a_bump_or_a_new_picture_size_is_no_flip_and_no_claim(upset):
    evening = Evening()
    before = {piece.number for piece in evening.view.open_cards}
    if upset == "resize":
        evening.filter = lambda t, frame: cv2.resize(frame, (1120, 630))
    elif upset == "tip over":
        evening.filter = lambda t, frame: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE)
    else:
        getattr(evening.table, upset)(evening.t)
    evening.wait(2)
    assert {piece.number for piece in evening.view.open_cards} == before
    evening.take(THEFT)
    assert evening.verdicts == [("valid", "ok", None)]
    assert len(evening.sent("round")) == 1


def test_after_the_picture_turns_over_a_claim_goes_to_the_same_player():
    second = ["thief:blue:2", "fingerprint:blue:1", "diamond:blue:3"]
    evening = Evening([*THEFT, *second, *OTHERS[:1]])
    evening.take(THEFT, seat=2)
    evening.press("3")
    evening.wait(4)
    evening.filter = lambda t, frame: cv2.rotate(frame, cv2.ROTATE_180)
    evening.wait(2)
    evening.take(second, seat=2)
    assert evening.verdicts[-1] == ("valid", "ok", "C") and evening.scores == (0, 0, 6)
    assert evening.sent("seats-lost") == [] and len(evening.sent("round")) == 1


def test_the_power_card_counts_in_a_game_that_goes_on_with_a_newly_taught_deck():
    evening = Evening(cards=(), power=None)
    plan = evening.session.choices(Plan("hands-up", tuple("ABC")))
    taught = Evening(power=plan.power, power_card=True, saved=evening.session.snapshot()())
    assert taught.view.game.power


def test_moving_cards_is_no_claim():
    evening = Evening()
    for placed in evening.placed(WRONG_COUNTS):
        evening.until(evening.table.nudge(evening.t, 0, placed))
    evening.wait(1)
    assert evening.verdicts == []
    assert evening.in_play == sorted(THEFT + OTHERS)
    assert len(evening.sent("round")) == 1


@pytest.mark.parametrize(("power", "expected"), [(None, True), (False, False)])
def test_the_power_card_sets_the_mode_unless_the_players_did(power, expected):
    evening = Evening(power=power, power_card=True)
    assert evening.view.game.power is expected
    assert evening.in_play == sorted(THEFT + OTHERS)


def test_asking_again_shows_one_card_and_then_the_theft():
    evening = Evening([*THEFT, OTHERS[0]])
    evening.press("q", "q", "q")
    assert [(event["left"], len(event["shown"])) for event in evening.sent("answer")] == [
        ("yes", 0),
        ("yes", 1),
        ("yes", 3),
    ]
    evening.claim("1", THEFT)
    evening.press("q")
    assert evening.sent("verdict")[0]["assisted"]
    assert evening.sent("answer")[-1]["left"] == "no"


def test_a_theft_left_lying_is_shown_after_the_game():
    evening = Evening([*THEFT, OTHERS[0]])
    evening.session.finish(evening.t)
    assert [names(evening.view.numbered(missed.numbers)) for missed in evening.view.missed] == [sorted(THEFT)]


def test_the_solo_trainer_times_the_player():
    evening = Evening(players="A")
    evening.wait(3)
    evening.press("space")
    evening.click(THEFT)
    assert evening.scores == (3,)
    assert evening.view.times == (pytest.approx(3.7, abs=0.7),)


def test_a_correction_judges_again_teaches_the_deck_and_can_be_taken_back():
    evening = Evening()
    examples = evening.session.deck.examples
    evening.claim("1", WRONG_COLOURS)
    evening.act("correct", on="diamond:blue:3", card="diamond:yellow:3", keep=True)
    assert evening.verdicts[-1] == ("valid", "ok", "A")
    assert evening.session.deck.examples[-1].card == Card.parse("diamond:yellow:3")
    evening.act("correct", on="diamond:blue:3", card=None)
    assert evening.verdicts[-1] == ("false-alarm", "colours", "A")
    assert evening.session.deck.examples == examples


def test_an_excluded_lights_out_does_not_darken_the_table():
    evening = Evening([*WRONG_COLOURS, "lights-out"])
    evening.act("include", on="lights-out", central=False)
    evening.claim("1", WRONG_COLOURS)
    assert evening.verdicts == [("false-alarm", "colours", "A")]


def test_an_unreadable_card_blocks_a_rejection_on_colour_and_nothing_left():
    deck = builtin().without([example for example in builtin().examples if not example.card.colour])
    evening = Evening([*WRONG_COLOURS, "lights-out"], deck=deck)
    evening.claim("1", WRONG_COLOURS)
    evening.press("q")
    assert evening.verdicts == [("unsure", "unreadable", "A")]
    assert evening.sent("answer")[-1]["left"] == "unsure"


def test_undo_redo_overrule_and_resume():
    evening = Evening()
    evening.claim("1", THEFT)
    evening.press("backspace")
    assert evening.scores == (0, 0, 0)
    evening.press("insert")
    assert evening.scores == (3, 0, 0)
    evening.act("set-total", seat=1, total=7)
    evening.press("o")
    assert evening.scores == (0, 7, 0)
    evening.resume()
    assert evening.scores == (0, 7, 0)
    assert evening.view.game.locked_out == {0}  # seeing the table again is no flip
    assert evening.in_play == sorted(THEFT + OTHERS)


VALUES = (
    st.none()
    | st.booleans()
    | st.integers(-2, 8)
    | st.text(max_size=3)
    | st.lists(st.floats(0, 1), max_size=4)
)
NAMES = ["assign", "overrule", "bonus", "set-total", "count-thieves", "set-power", "set-area", "correct"]
FIELDS = ["entry", "seat", "valid", "taken", "total", "thieves", "power", "area", "at", "card"]
KEYS = ["space", "f", "1", "2", "6", "o", "b", "n", "q", "return", "backspace", "insert", "escape", ""]
ACTIONS = st.fixed_dictionaries({"name": st.sampled_from(NAMES)}, optional=dict.fromkeys(FIELDS, VALUES))


@given(st.lists(st.sampled_from(KEYS) | ACTIONS, max_size=25))
def test_any_inputs_leave_a_game_that_saves_and_resumes(inputs):
    session = HandsUpSession(Plan("hands-up", ("A", "B"), power=True), builtin())
    for t, given_ in enumerate(inputs):
        events = session.handle(Input(t, key=given_) if isinstance(given_, str) else Input(t, action=given_))
        assert all(json.dumps(event.to_json()) and event.words() for event in events)
    resumed = HandsUpSession(
        Plan("hands-up", ("A",), saved=json.loads(json.dumps(session.snapshot()()))), builtin()
    )
    assert resumed.view().game == session.view().game
    assert min(resumed.view().scores) >= 0


def test_something_like_no_card_of_the_deck_blocks_nothing_and_spoils_no_take():
    evening = Evening()
    coaster = Placed(
        Card("back"), Laid(RandomDeck(np.random.default_rng(0)).face(Card("back")), np.array([3, -2.3]), 0)
    )
    evening.table.centre.append(coaster)
    evening.flip("camera:red", "camera:blue", "camera:yellow")
    assert len(evening.in_play) == 9
    evening.claim("1", WRONG_COLOURS)
    evening.take(["back", *THEFT], seat=1)
    assert evening.verdicts == [("false-alarm", "colours", "A"), ("valid", "ok", None)]
