"""The camera and the operator keeping score together."""

import functools
import json

import cv2
import numpy as np
import pytest

from benchmarks.tower_games import grade
from models.synthetic.tower.script import Turn
from models.synthetic.tower.simulator import TowerSimulator
from referee.sources.video import video_frames
from referee.storage.inputs import Input
from tests.referee.games.tower.builders import TowerAsJson
from vision.pictures import decode_picture

FPS = 4
GAME = TowerSimulator(15, "AB", (480, 272), heights=(3, 0), disturbed=False, framed=8)
FIRST, SECOND, THIRD, FALL, LAST = GAME.turns


@functools.cache
def frame(index):
    return GAME.frame(index / FPS)


@pytest.fixture(scope="module", autouse=True)
def _free_the_frames():
    yield
    frame.cache_clear()


def watch(session, start, end, alter=lambda picture: picture, delay=0):
    indices = range(round(start * FPS), round(end * FPS))
    return [event for i in indices for event in session.see(i / FPS + delay, alter(frame(i)))]


def stare(session, start, seconds, picture):
    return [event for i in range(seconds * FPS) for event in session.see(start + i / FPS, picture)]


def calls(events):
    return [(e["event"], e["number"]) for e in events if e["event"] in ("storey", "collapse", "question")]


def after(turn):
    session = TowerAsJson("AB")
    watch(session, 0, turn.end)
    return session


def test_a_simulated_game_is_called_right():
    session = TowerAsJson("AB")
    events = watch(session, 0, GAME.duration)
    assert grade(GAME.turns, events) == ([], [])
    assert session.finish(GAME.duration)[-1]["scores"] == GAME.scores
    assert (session.view.tallest.height, session.view.tallest.round_number) == (3, 1)
    assert decode_picture(session.view.tallest.jpeg, "tallest").shape == (272, 480, 3)
    assert session.view.collapse_clip[0][0] < LAST.start < session.view.collapse_clip[-1][0] - 0.5


@pytest.mark.parametrize("turn", [FIRST, SECOND])
@pytest.mark.parametrize("early", [1.0, 4.0])
def test_a_key_before_the_call_does_not_score_twice(turn, early):
    session = TowerAsJson("AB")
    watch(session, 0, turn.start - early)
    session.handle(Input(turn.start - early, key="space"))
    events = watch(session, turn.start - early, GAME.turns[turn.number].end)
    assert calls(events) == [("storey", turn.number + 1)]


def test_a_key_just_after_the_call_does_not_score_twice():
    session = after(FIRST)
    t = FIRST.start + 2
    assert session.handle(Input(t, key="space")) == []
    assert calls(session.handle(Input(t + 0.45, key="space"))) == [("storey", 2)]


def test_a_key_just_after_a_collapse_only_changes_the_blame():
    session = after(FALL)
    assert session.handle(Input(FALL.end, key="f")) == []
    session.handle(Input(FALL.end, key="a"))
    assert (session.view.game.round_number, session.view.game.rounds[0].blamed) == (2, None)


def test_an_undone_call_is_not_repeated_and_redo_carries_on():
    session = after(SECOND)
    session.handle(Input(SECOND.end, key="backspace"))
    assert stare(session, SECOND.end, 6, frame(round(SECOND.end * FPS) - 1)) == []
    assert session.view.tallest.height == 1
    session.handle(Input(SECOND.end + 6, key="insert"))
    assert calls(watch(session, SECOND.end, THIRD.end, delay=6)) == [("storey", 3)]


def test_a_collapse_key_pressed_by_mistake_can_be_undone():
    session = after(FIRST)
    session.handle(Input(FIRST.end, key="f"))
    stare(session, FIRST.end, 1, standing(FIRST))
    session.handle(Input(FIRST.end + 1, key="backspace"))
    assert calls(watch(session, FIRST.end, SECOND.end, delay=1)) == [("storey", 2)]


def test_a_game_resumes_with_its_tower_standing():
    keyed = TowerAsJson("AB")
    keyed.handle(Input(0, key="space"))
    keyed.handle(Input(1, key="space"))
    session = TowerAsJson("A", keyed.saved())
    assert calls(watch(session, SECOND.end - 1, FALL.end)) == [("storey", 3), ("collapse", 4)]


def standing(turn):
    return frame(round(turn.end * FPS) - 1)


def test_a_game_that_is_joined_asks_before_it_scores_what_stands():
    session = TowerAsJson("AB")
    (asked,) = stare(session, 0, 5, standing(THIRD))
    assert (asked["question"], asked["storeys"], session.view.scores) == ("count", 3, (0, 0))
    assert calls(session.handle(Input(5, key="y"))) == [("storey", 1), ("storey", 2), ("storey", 3)]
    assert (session.view.scores, session.view.question) == ((4, 2), None)
    assert calls(watch(session, THIRD.end, FALL.end)) == [("collapse", 4)]


def test_storeys_that_the_players_will_not_count_stay_out_of_the_score():
    session = TowerAsJson("AB")
    stare(session, 0, 5, standing(SECOND))
    session.handle(Input(5, key="n"))
    assert calls(watch(session, SECOND.end, THIRD.end)) == [("storey", 1)]


def test_an_unanswered_count_is_put_right_once_the_players_build_on():
    session = TowerAsJson("AB")
    stare(session, 0, 5, standing(SECOND))
    events = watch(session, SECOND.end, THIRD.end)
    assert [number for event, number in calls(events) if event == "storey"] == [1, 2, 3]


def test_an_unanswered_count_stays_a_question_if_it_grows_with_no_ceiling_fetched():
    session = TowerAsJson("AB")
    stare(session, 0, 5, standing(SECOND))
    walls_stand = next(r.times[0] for r in reversed(GAME._script.reaches) if r.times[0] < THIRD.start) - 0.6
    events = watch(session, SECOND.end, walls_stand)
    events += stare(session, walls_stand, 8, with_the_top_of(walls_of(THIRD), standing(THIRD), session))
    assert {event for event, _ in calls(events)} <= {"question"}
    assert (session.view.question, session.view.measured, session.view.scores) == ("count", 3, (0, 0))


def test_a_storey_that_was_built_while_the_camera_was_away_is_still_scored():
    session = after(FIRST)
    session.lose_picture(FIRST.end)
    assert calls(stare(session, SECOND.end, 5, standing(SECOND))) == [("storey", 2)]


def test_a_storey_too_many_by_key_is_asked_about_and_taken_back():
    session = after(FIRST)
    stare(session, FIRST.end, 3, standing(FIRST))
    session.handle(Input(FIRST.end + 3, key="space"))
    (asked,) = stare(session, FIRST.end + 3, 4, standing(FIRST))
    assert (asked["question"], asked["storeys"]) == ("count", 1)
    session.handle(Input(FIRST.end + 7, key="y"))
    assert session.view.scores == (1, 0)


@pytest.mark.parametrize("entered", [["built"], ["collapse", "built"]], ids=["by key", "by overruling"])
def test_a_lower_count_keeps_a_corrected_score_and_the_round(entered):
    session = TowerAsJson("AB")
    session.handle(Input(0, key="space"))
    for name, call in zip(("call", "overrule"), entered, strict=False):
        session.handle(Input(1, action={"name": name, "call": call}))
    session.handle(Input(2, action={"name": "set-total", "seat": 0, "total": 9}))
    (asked,) = stare(session, 2, 5, standing(FIRST))
    assert (asked["question"], asked["storeys"]) == ("count", 1)
    assert [event["what"] for event in session.handle(Input(7, key="y"))] == ["storey"]
    game = session.view.game
    assert (game.totals, game.height, game.round_number) == ((9, 0), 1, 1)


def test_a_resumed_tower_that_is_gone_raises_a_question():
    session = TowerAsJson("AB")
    for t in range(3):
        session.handle(Input(t, key="space"))
    assert calls(stare(session, THIRD.end, 5, frame(0))) == [("question", 4)]
    assert calls(session.handle(Input(THIRD.end + 5, key="y"))) == [("collapse", 4)]


def test_a_ceiling_that_is_not_laid_raises_a_question_which_the_next_walls_answer():
    session, laid = TowerAsJson("AB"), THIRD.start - 2.5
    watch(session, 0, laid - 0.3)  # the hand has been to the pile, and is at the top
    assert calls(stare(session, laid, 5, GAME.frame(laid - 2.4))) == [("question", 3)]
    assert calls(stare(session, laid + 5, 2, GAME.frame(FALL.start - 2.3))) == [("storey", 3)]


def walls_of(turn):
    """A moment at which its walls stand bare, with no hand in view."""
    script = GAME._script
    pull = next(reach for reach in reversed(script.reaches) if reach.times[0] < turn.start)
    return GAME.frame(pull.times[0] - 0.6)


def with_the_top_of(picture, other, session):
    """As if something behind the tower looked like that."""
    left, top, right, bottom = (np.array(session.view.tower_box) * (480, 272, 480, 272)).astype(int).tolist()
    mixed, above_the_pile = picture.copy(), np.s_[: (top + 2 * bottom) // 3, left:right]
    mixed[above_the_pile] = other[above_the_pile]
    return mixed


@pytest.mark.parametrize("bare_for", [0, 2], ids=["a shelf from the start", "a collar that moves in"])
def test_a_ceiling_that_nobody_fetched_is_only_asked_about(bare_for):
    session, t = after(SECOND), SECOND.end
    events = stare(session, t, bare_for, walls_of(THIRD))
    lined = with_the_top_of(walls_of(THIRD), standing(THIRD), session)
    assert calls(events + stare(session, t + bare_for, 8, lined)) == [("question", 3)]
    assert (session.view.question, session.view.scores) == ("built", (1, 2))


def test_walls_that_came_with_no_hand_seen_are_asked_about_and_the_question_stays():
    session = after(SECOND)
    assert calls(stare(session, SECOND.end, 5, walls_of(THIRD))) == []
    assert calls(stare(session, SECOND.end + 5, 8, walls_of(THIRD))) == [("question", 3)]
    assert session.view.question == "built"
    session.handle(Input(SECOND.end + 13, key="n"))
    assert calls(stare(session, SECOND.end + 13, 10, walls_of(THIRD))) == []


def test_a_fall_is_asked_about_although_something_behind_the_top_keeps_up_the_count():
    session, before = after(THIRD), standing(THIRD)
    left, top, right, bottom = (np.array(session.view.tower_box) * (480, 272, 480, 272)).astype(int).tolist()
    after_it = standing(FALL).copy()
    after_it[top:bottom, left:right] = before[top:bottom, left:right]
    books = np.s_[top : (2 * top + bottom) // 3 + 4, left:right]
    after_it[books] = np.roll(before[books], 1, axis=2)[:, ::-1]
    assert calls(stare(session, THIRD.end, 6, after_it)) == [("question", 4)]
    assert (session.view.question, session.view.measured) == ("fell", 3)


def waver(session, start, seconds, one, other):
    """The model finds now one count, and now another."""
    indices = range(seconds * FPS)
    return [event for i in indices for event in session.see(start + i / FPS, other if i // 2 % 2 else one)]


def test_a_count_that_will_not_settle_after_a_visit_is_asked_about_once():
    session = after(SECOND)
    walls_stand = next(r.times[0] for r in reversed(GAME._script.reaches) if r.times[0] < THIRD.start) - 0.6
    watch(session, SECOND.end, walls_stand)
    pictures = walls_of(THIRD), standing(SECOND)
    assert calls(waver(session, walls_stand, 7, *pictures)) == [("question", 3)]
    assert session.view.question and session.view.scores == (1, 2)
    session.handle(Input(walls_stand + 7, key="n"))
    assert calls(waver(session, walls_stand + 7, 6, *pictures)) == []


def test_a_fall_with_nobody_near_is_nobodys_fault():
    session = after(SECOND)
    events = stare(session, SECOND.end, 4, standing(FALL))
    assert [(e["event"], e["player"]) for e in events[:1]] == [("collapse", None)]


@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_tower_that_vanishes_without_a_fallen_card_is_only_asked_about(answer):
    session = after(SECOND)
    assert calls(stare(session, SECOND.end, 5, frame(0))) == [("question", 3)]
    assert session.view.question == "fell"
    session.handle(Input(SECOND.end + 5, key=answer))
    assert calls(stare(session, SECOND.end + 5, 5, frame(0))) == []
    assert (session.view.question, session.view.game.round_number) == (None, 2 if answer == "y" else 1)


def test_someone_in_the_way_is_named_and_costs_nothing():
    session, hidden = after(SECOND), standing(SECOND).copy()
    left, _, right, _ = (np.array(session.view.tower_box) * 480).astype(int).tolist()
    body = np.array([(left - 50, 0), (right + 50, 0), (right + 90, 272), (left - 90, 272)])
    cv2.fillPoly(hidden, [body], (20, 160, 240))
    events = stare(session, SECOND.end, 6, hidden)
    assert [(e["event"], e["reason"]) for e in events] == [("cannot-see", "in-the-way")]
    assert calls(watch(session, SECOND.end, THIRD.end, delay=6)) == [("storey", 3)]
    assert session.view.trouble is None


def test_a_room_without_a_tower_is_named():
    room = np.roll(frame(0)[:150], 9, 1)
    assert [e["reason"] for e in stare(TowerAsJson("AB"), 0, 10, room)] == ["no-tower"]


@pytest.mark.parametrize(
    "alter",
    [
        lambda picture: cv2.convertScaleAbs(picture, alpha=0.6),
        lambda picture: np.roll(picture, (7, 9), (0, 1)),
    ],
    ids=["lamp", "bump"],
)
def test_a_lamp_or_a_bump_scores_nothing(alter):
    session = after(FIRST)
    assert calls(watch(session, FIRST.end, SECOND.end, alter)) == [("storey", 2)]


def test_darkness_is_named_and_the_keys_carry_on():
    session = after(FIRST)
    assert [e["reason"] for e in stare(session, FIRST.end, 9, frame(0) // 20)] == ["dark"]
    assert calls(session.handle(Input(FIRST.end + 9, key="space"))) == [("storey", 2)]
    assert calls(watch(session, SECOND.end - 1, THIRD.end, delay=9)) == [("storey", 3)]


def test_it_warns_when_the_next_storeys_will_not_fit():
    whole = after(SECOND).view
    assert whole.fit_warning is None
    _, top, _, bottom = whole.tower_box
    session = TowerAsJson("AB")
    watch(session, 0, SECOND.end, lambda picture: picture[round((top - (bottom - top) / 2) * 272) :])
    assert session.view.fit_warning == 3


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (1920, 1080), (481, 641)])
def test_any_frame_size_is_taken(shape):
    noise = np.random.default_rng(0).integers(0, 256, (4, *shape, 3), np.uint8)
    session = TowerAsJson("AB")
    assert calls([event for t, picture in enumerate(noise) for event in session.see(t, picture)]) == []


@pytest.mark.long
def test_the_sample_video(samples):
    folder = samples / "rendered" / "tower"
    truth = json.loads((folder / "truth.json").read_text())
    turns = [Turn(e["from"], e["to"], e["event"], e["player"], e["number"]) for e in truth["events"]]
    session = TowerAsJson(truth["players"])
    frames = video_frames(folder / "tower.mp4", session.session.wants_frame)
    events = [event for t, picture in frames for event in session.see(t, picture)]
    assert grade(turns, events) == ([], [])
    assert [event for event in events if event["event"] == "question"] == []
    assert session.finish(0)[-1]["scores"] == truth["scores"]
    assert session.view.tallest.height == 13 and session.view.tallest.box is not None
