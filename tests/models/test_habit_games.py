"""The truth of a game with habits must follow the rules, and say what the film shows."""

import json
import math
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.habits.film import Film
from models.synthetic.cards.habits.game import HabitGame
from models.synthetic.cards.habits.kinds import HABITS
from rules.hands_up.cards import Card
from rules.hands_up.claims import is_complete, judge

SEEDS = range(10)


@cache
def played(seed, habits=tuple(HABITS), **settings):
    rng = np.random.default_rng(seed)
    return HabitGame(rng, RandomDeck(rng), 2 + seed % 5, seed % 2 == 0, habits, width=480, **settings)


def centre(game, t):
    states = [(thing, thing.state(t)) for thing in game.table.things]
    return [(thing.card, state.at) for thing, state in states if state and state.central]


def texts(cards):
    return Counter(str(card) for card, _ in cards)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_whole_game_follows_the_rules(seed):
    game = played(seed)
    truth, locked_out = game.truth, set()
    power, scores = truth["power"] == "on", dict.fromkeys(truth["players"], 0)
    assert len(truth["flips"]) == 60 // len(scores)
    for claim in truth["verdicts"]:
        before, cards = centre(game, claim["from"]), [Card.parse(text) for text in claim["cards"]]
        verdict = judge(cards, [card for card, _ in before], power)
        assert (verdict.result, verdict.reason) == (claim["result"], claim["reason"])
        assert is_complete(cards, power)
        assert claim["bonus"] in ([str(card) for card in verdict.bonus] or [None])
        assert (claim["round"], claim["seat"]) not in locked_out
        won = [*claim["cards"], *filter(None, [claim["bonus"]])] if verdict.result == "valid" else []
        assert texts(centre(game, claim["to"])) + Counter(won) == texts(before)
        scores[claim["player"]] = max(0, scores[claim["player"]] + (len(won) or -2))
        if not won:
            locked_out.add((claim["round"], claim["seat"]))
    assert scores == truth["scores"]


@pytest.mark.parametrize("seed", SEEDS)
def test_one_thing_happens_at_a_time_and_keys_come_late(seed):
    truth = played(seed).truth
    spans = sorted((s["from"], s["to"]) for s in truth["verdicts"] + truth["empty_grabs"] + truth["flips"])
    assert all(first[1] < second[0] for first, second in pairwise(spans))
    assert not any(start < table["t"] < end for table in truth["tables"] for start, end in spans)
    for claim in truth["verdicts"]:
        assert claim["from"] < claim["named"] < claim["to"] < truth["seconds"]
        assert 0.3 <= claim["space"] - claim["from"] <= 1.5
        assert claim["space"] < claim["digit"] < claim["to"]
    assert json.loads(json.dumps(truth)) == truth


@pytest.mark.parametrize("seed", SEEDS)
def test_the_claimant_has_the_diamond_and_some_frame_shows_a_finger_on_each_card(seed):
    game = played(seed)
    for claim in game.truth["verdicts"]:
        hands, lying = game.players[claim["seat"]].hands, centre(game, claim["from"])
        assert game.table.diamond.state(claim["from"]).hand in hands
        assert game.table.diamond.state(claim["to"]).hand is None
        if claim["pointed"]:
            frames = range(math.ceil(claim["from"] * game.rate), int(claim["named"] * game.rate) + 1)
            postures = [hand.at(frame / game.rate) for frame in frames for hand in hands]
            tips = [posture.tip for posture in postures if posture.pose == "point"]
            touched = [(card, at) for card, at in lying if any(math.dist(tip, at) < 0.33 for tip in tips)]
            assert Counter(claim["cards"]) <= texts(touched)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_runs_backwards_and_no_card_is_buried(seed):
    game = played(seed)
    for thing in game.table.things:
        assert all(first.since <= second.since for first, second in pairwise(thing.states))
    for claim in game.truth["verdicts"]:
        places = [at for _, at in centre(game, claim["from"])]
        assert all(math.dist(a, b) > 0.6 for i, a in enumerate(places) for b in places[:i])


def test_the_games_are_varied_and_about_a_quarter_of_the_claims_are_false():
    truths = [played(seed).truth for seed in SEEDS]
    claims = [claim for truth in truths for claim in truth["verdicts"]]
    assert 0.17 < np.mean([claim["result"] == "false-alarm" for claim in claims]) < 0.33
    assert 0.4 < np.mean([claim["pointed"] for claim in claims]) < 0.8
    rates = sorted(truth["rate"] for truth in truths)
    assert 3 <= rates[0] < 7 and 15 < rates[-1] <= 30
    assert any(b["from"] - a["to"] < 1 for truth in truths for a, b in pairwise(truth["verdicts"]))


@pytest.mark.parametrize(
    "habit", ["taps", "both", "scoop", "rush", "crowd", "veer", "double", "dither", "again"]
)
def test_a_habit_can_be_had_alone(habit):
    assert {name for claim in played(3, (habit,)).truth["verdicts"] for name in claim["habits"]} == {habit}


@pytest.mark.parametrize(
    ("habit", "shows"),
    [
        ("late", lambda game: any(flip["to"] - flip["from"] > 2 for flip in game.truth["flips"])),
        ("regret", lambda game: game.truth["empty_grabs"]),
        ("child", lambda game: any(player.hands[0].size < 1.5 for player in game.players)),
        ("auto", lambda game: any(player.head.outings for player in game.players)),
        ("knock", lambda game: len(game.views + game.lamps) > 2),
    ],
)
def test_a_habit_shows_only_when_it_is_on(habit, shows):
    assert any(shows(played(seed, (habit,))) for seed in (1, 2, 3))
    assert not any(shows(played(seed, ())) for seed in (1, 2, 3))


def test_an_unknown_habit_is_named():
    with pytest.raises(ValueError, match="no habit 'tap'"):
        played(0, ("tap",))


def test_a_frame_does_not_depend_on_which_others_were_drawn():
    game = played(2, most_rounds=4, rate=3)
    every, few = (Film(np.random.default_rng(0), game) for _ in range(2))
    frames = {t: every.frame(t) for t in every.times}
    assert not np.array_equal(frames[0], frames[every.times[-1]])
    for t in every.times[::-7]:
        assert np.array_equal(few.frame(t), frames[t])
