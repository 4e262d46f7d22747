"""Whole random games, each of which shows one way of going wrong.

`traces` holds what was seen of some, as `benchmarks.whole_games --seed SEED --games 1 --traces` keeps it.
"""

from functools import partial
from pathlib import Path

import pytest

from benchmarks import claim_grades, habit_games, polite_games, traces
from models.synthetic.cards.family import FamilyGame
from models.synthetic.cutouts import Photographs
from tests.referee.games.hands_up.evening import builtin, played

TRACES = Path(__file__).with_name("traces")
HARD_GAMES = {
    "a wide flip after a false alarm": 712144304,
    "a plank looks like an arm": 712144310,
    "a card that has left looks like an arm in the backdrop": 712144312,
    "the diamond lies on a flower": 712144327,
    "a short dark finger on a dark card": 712144336,
    "the dots in a cloth look like small cards": 712144341,
    "a lamp is switched over a chequered cloth": 712144347,
    "one colour of a drawing was cut out badly": 712144351,
    "a painting that was taught without its frame": 712144380,
    "an orange lamp": 712144407,
    "light print on black paper": 712144510,
    "a first digit in a race": 712144512,
    "a cloth on which the finder misses cards": 712144536,
    "a stain under the diamond": 712144560,
    "the reader against the print and the border": 712144583,
    "a won card's twin is nudged at once": 712144607,
    "a patterned sleeve on a plain table": 712144610,
    "the other arm names the cards": 712144611,
    "a twin of a won card is laid just as that one lay": 712144622,
    "vivid paper under a faint print": 349302530,
    "a first outline that is poor": 349302532,
    "a knuckle looks like a second fingertip": 349302537,
    "a card in the place of one with another rim": 349302554,
    "the diamond's return is missed, and the next claimant has a first digit": 53017,
}
UNDECIDED = {  # one claim in each
    712144336: "the hand model does not see that finger point",
    712144510: "the diamond is not found, and no key is pressed",
    712144583: "a colour stays in doubt",
    712144611: "that arm is too unlike the one that grabbed",
    349302532: "a card of the take was never read",
    53017: "its grab is not seen, and no key is pressed",
}
HARD_HABITS = {
    "a rival checks a claim whose own finger was not seen": 1011,
    "a flip lands beside a pile, and a neighbour's first digit follows a verdict": 1018,
    "a rival points at a whole claim after its question": 309034496,
    "a first digit comes during a question about the claim before": 309034508,
    "a knuckle rests on one card while the finger is on another": 126918870,
    "a finger parks on a card after a tap that was missed": 126918884,
    "the next claim's first digit comes after a wrong take is put back": 126918864,
    "a card that an arm hid shows as gone only after the question": 971282831,
    "the first tap lands where a rival's hand hovers": 971282841,
    "the second tap of a catch is hidden": 971282844,
    "the finger is lost at its last tap, and found on another card": 971282849,
    "a first digit comes while the claim before is still open": 971282850,
    "a tap beside its card, and a first digit for cards that were put back": 41018,
    "a digit comes long after a claim that only a finger made": 52009,
    "a first digit comes between another's verdict and an unseen grab": 380182958,
    "another player handles a card shortly before a take": 380182960,
    "the finger is lost while it rests on its first card": 728591280,
    "one of few frames shows a tap in line with its neighbours": 728591290,
    "a stranger's first digit comes well before the one card that is new": 728591303,
    "a rival checks a claim of which one tap was seen": 216491392,
    "the next player's first digit comes during a question that is then asked again": 216491404,
    "a first digit comes just after a question to a known player": 497644582,
    "musing while the diamond is lost, and a player whose arms lie wide apart": 497644595,
    "one tap of the player with the diamond, and three of a rival": 497644605,
}


@pytest.mark.parametrize("seed", HARD_GAMES.values(), ids=HARD_GAMES)
def test_the_trace_of_a_hard_game_is_ruled_right(seed):
    truth, observations = traces.kept(TRACES / f"polite-{seed}.jsonl.xz")
    grades = polite_games.grade(truth, traces.ruled(truth, observations, truth["keys"], builtin()))
    assert grades["wrong"] == 0 and grades["undecided"] <= (seed in UNDECIDED)


@pytest.mark.parametrize("keys", habit_games.KEYS)
@pytest.mark.parametrize("seed", HARD_HABITS.values(), ids=HARD_HABITS)
def test_the_trace_of_hard_habits_has_no_wrong_verdict(seed, keys):
    truth, observations = traces.kept(TRACES / f"habits-{seed}.jsonl.xz")
    grades = claim_grades.grade(
        truth, traces.ruled(truth, observations, habit_games.KEYS[keys](truth), builtin())
    )
    assert grades["wrong"] == grades["uncalled_for"] == 0
    assert grades["right"] > grades["claims"] / 3


@pytest.mark.parametrize(("keys", "right"), [*zip(habit_games.KEYS, (7, 2), strict=True)])
def test_few_frames_and_unread_cards_leave_claims_undecided_but_none_wrong(keys, right):
    """A tap falls between two frames, and a first digit comes during an old question."""
    truth, observations = traces.kept(TRACES / "habits-41021.jsonl.xz")
    events = traces.ruled(truth, observations, habit_games.KEYS[keys](truth), builtin())
    grades = claim_grades.grade(truth, events)
    assert grades["wrong"] == grades["uncalled_for"] == 0
    assert grades["right"] >= right


@pytest.mark.long
@pytest.mark.parametrize("seed", HARD_GAMES.values(), ids=HARD_GAMES)
def test_a_hard_game_is_seen_and_nothing_is_ruled_wrongly(seed, samples):
    """Processors round differently, so a card that is only just sure on one is unsure on another."""
    photographs = Photographs.load(samples / "training/hands", samples / "training/surfaces")
    game, deck = polite_games.drawn(seed, partial(FamilyGame, photographs=photographs), 960, faults=[])
    grades = polite_games.grade(*played(game, deck, enough_claims=8))
    assert grades["wrong"] == 0 and grades["undecided"] <= 2
