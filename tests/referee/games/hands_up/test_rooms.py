"""Short games in rooms that spoil the picture, and real hands."""

import json
import math
from collections import Counter
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pytest

from benchmarks import photo_sets, polite_games
from models.synthetic import room_faults
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.game import RandomGame
from referee.games.cards.centre.pieces import Place
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.sources.video import video_frames
from tests.marks import long_but_for
from tests.referee.games.hands_up.evening import builtin, played
from vision.tracking.observer import Observer


@pytest.mark.parametrize(("seed", "fault"), long_but_for(2, enumerate(room_faults.FAULTS)))
def test_a_short_game_under_each_fault(seed, fault):
    game = RandomGame(
        np.random.default_rng(seed), BuiltinDeck(), seats=5, power=False, width=960, faults=[fault]
    )
    truth, events = played(game, builtin(), most_rounds=3)
    assert len(game.claims) >= 2
    # An arm that rests on a fourth card can leave a wrong take in doubt.
    offered = [sorted(event["offered"]) for event in events if event["event"] == "question"]
    asked = [claim for claim in truth["claims"] if claim["verdict"][2] in offered]
    assert len(offered) == len(asked) <= 1
    assert +polite_games.grade(truth, events) == +Counter(
        right=len(game.claims) - len(asked), undecided=len(asked)
    )


def replayed(clip, deck=None):
    """The view at each moment of a real clip, and its verdicts."""
    session = HandsUpSession(Plan("hands-up", ("A", "B")), deck or photo_sets.taught_from(clip / "teach"))
    views = []
    for t, frame in video_frames(clip / "video.mp4"):
        session.see(t, frame)
        views.append((t, replace(session.view(), still=None)))
    return views, [entry.claim.result for entry in session.view().game.log]


@pytest.mark.parametrize(
    "name",
    ["dice", "taking", *(pytest.param(n, marks=pytest.mark.long) for n in ("duel", "green-cloth", "laying"))],
)
def test_real_footage(samples, name):
    clip = samples / "footage" / name
    truth = json.loads((clip / "truth.json").read_text())
    views, verdicts = replayed(clip, None if (clip / "teach").is_dir() else builtin())
    assert verdicts == ["valid"] * truth.get("valid", 0)
    for wanted in truth["tables"]:
        view = [view for t, view in views if t <= wanted["t"]][-1]
        lying = view.at(Place.CENTRE)
        assert 0 <= len(lying) - len(wanted["cards"]) <= len(wanted.get("ignore", [])) + 1
        if truth.get("match") != "place":
            assert {str(piece.card) for piece in lying if piece.card} <= {
                card["card"] for card in wanted["cards"]
            }
    for touch in truth.get("touches", [])[:1]:  # the one in which a finger rests, and does not slide the card
        (card,) = (card for card in truth["tables"][0]["cards"] if card["card"] == touch["card"])
        during = [view.table for t, view in views if touch["t0"] < t < touch["t1"]]
        tips = [hand.tip / table.size for table in during for hand in table.hands if hand.pointing > 0.55]
        assert sum(math.dist(tip, (card["x"], card["y"])) < 0.07 for tip in tips) > len(tips) / 2


def test_the_first_flip_is_no_move_of_the_camera(samples):
    """Only backs are known by then, and all hands cover theirs at once."""
    film = samples / "rendered/poster/habits/both/game.mp4"
    frames = takewhile(lambda shot: shot[0] < 5, video_frames(film))
    observer = Observer(photo_sets.taught_from(samples / "rendered/poster/teach").recogniser)
    assert {seen.view for t, frame in frames if (seen := observer.see(t, frame))} == {1}
