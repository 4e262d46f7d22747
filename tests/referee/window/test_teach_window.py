"""Teaching, driven through the window with a video as the camera."""

import json
import threading

import cv2
import numpy as np
import pygame
import pytest

from calibration.decks.library import list_decks, load_deck, save_deck
from calibration.teaching.chart import Place
from models.synthetic.set_cards import STRIPED
from referee.lobby.entrance import play_taught_deck
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.sources.live import Status
from referee.sources.video import video_frames
from referee.storage.settings import load_settings
from referee.window.teach.earlier import bring_back_items
from referee.window.teach.screen import TeachScreen
from referee.window.teach.trial import TrialScreen
from referee.window.toolkit.app import App
from referee.window.toolkit.popups import Menu
from referee.words import catalogue as words
from rules.hands_up.cards import Card
from tests.calibration.tables import (
    SET_VIEW,
    box_in_batches,
    layout,
    picture,
    set_layouts,
    shuffled_box,
    spread,
    swapped,
)
from tests.calibration.teaching.test_any_game import Pebbles, pebbles  # noqa: F401
from tests.referee.games.hands_up.evening import builtin
from tests.vision.cards.set_tables import dealt, set_deck, set_table
from vision.cards.reading import read_shapes

RATE = 4  # frames a second
SET_COLOURS = ("red", "green", "purple")


class FrameByFrame:
    """Gives one frame at each poll and then holds the last, so that a slow machine misses nothing."""

    status = Status.LIVE

    def __init__(self, path, **_):
        self.frames, self.frame = video_frames(path), None

    def poll(self):
        self.frame = Frame(*(next(self.frames, None) or (self.frame.t + 1 / RATE, self.frame.image)))
        return self.frame

    def close(self):
        self.frames = iter(())


class User:
    def __init__(self, app):
        self.app = app

    def reads(self, text):
        return any(text in shown for shown in self.app.canvas.texts)

    def waits_for(self, text, frames=30):
        for _ in range(frames):
            self.app.step()
            if self.reads(text):
                return
        pytest.fail(f"{text!r} is not among {self.app.canvas.texts}")

    def does(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, **details))
        self.app.step()

    def presses(self, key):
        self.does(pygame.KEYDOWN, key=key)

    def drags(self, start, end):
        start, end = (tuple(np.multiply(at, self.app.canvas.scale)) for at in (start, end))
        self.does(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        self.does(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def clicks(self, label):
        at = next(spot.rect.center for spot in self.app.canvas.spots if spot.label.startswith(label))
        self.drags(at, at)

    def picks(self, face):
        """Answers a picture question."""
        offered = self.app.screens[-1].interview.question.offered
        names = [
            str(seen.card)
            for card in offered
            for seen in read_shapes(card.close_up.picture, [card.close_up.shape], builtin().recogniser)
        ]
        self.clicks(f"card {1 + next(i for i, name in enumerate(names) if name.startswith(face))}")

    def moves(self, start, end):
        rects = self.app.screens[-1].grid.rects
        self.drags(rects[start].center, rects[end].center)

    def waits_for_learning(self):
        for thread in threading.enumerate():
            if thread.name.startswith("teaching"):
                thread.join()
        self.app.step()


@pytest.fixture
def open_window(tmp_path, monkeypatch, no_devices):
    """Films each picture for its number of seconds, and opens a window on that video."""
    monkeypatch.setattr(words, "_language", "en")
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 260)
    apps = []

    def open_on(scenes, language="en"):
        path = tmp_path / "table.avi"
        film = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, scenes[0][0].shape[1::-1])
        for image, seconds in scenes:
            for _ in range(seconds * RATE):
                film.write(image)
        film.release()
        apps.append(App(path, language))
        apps[-1].camera = Camera(path, connect=lambda *_, **__: FrameByFrame(path))
        return apps[-1], User(apps[-1])

    yield open_on
    for app in apps:
        app.close()


def test_a_shuffled_box_is_taught_through_the_window_and_leads_into_a_game(open_window):
    box = [card for card in shuffled_box() if str(card) != "diamond:red:3"]
    batches = [box[:30], box[30:], [Card("power-off")]]
    app, user = open_window([(spread(batch, seed=seed)[0], 3) for seed, batch in enumerate(batches)])
    app.push(TeachScreen(app, "box", lambda: play_taught_deck(app)))
    user.waits_for("30 cards seen")
    user.presses(pygame.K_SPACE)
    assert user.reads("30 cards seen")
    user.waits_for("60 cards seen")
    user.clicks("That is all")
    user.waits_for_learning()
    for question, face in [
        ("a thief", "thief"),
        ("a fingerprint", "fingerprint"),
        ("the back of a card", "back"),
    ]:
        user.waits_for(f"Which is {question}?")
        user.picks(face)
    user.waits_for("Is every card in its place?")
    assert all(colour in app.canvas.texts for colour in ("blue", "red", "yellow"))
    chart = app.screens[-1].grid.chart
    assert [place.kind for place in chart.places if not chart.at(place)] == ["diamond", "power-off"]
    assert app.canvas.texts.count("?") == 1 and user.reads("1 card has a ?, as it is a guess.")

    user.clicks("Show more cards")
    user.waits_for("61 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Is every card in its place?")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Sure of 1 of 1.")
    user.clicks("Done")
    assert [match.plan.deck for match in app.matches] == ["box"] and len(app.screens) == 1

    examples = load_deck("box").examples
    assert {example.card for example in examples} == {*box, Card("power-off")}
    for example in examples:
        close_up = example.close_up()
        assert read_shapes(close_up.picture, [close_up.shape], builtin().recogniser)[0].card == example.card


def test_a_shuffled_box_takes_five_inputs(open_window):
    app, user = open_window([(image, 3) for image in box_in_batches()])
    app.push(TeachScreen(app, play=lambda: play_taught_deck(app), trial=False))
    user.waits_for("62 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    for face in ("thief", "fingerprint", "back"):
        user.picks(face)
    user.waits_for("Is every card in its place?")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    assert [match.plan.deck for match in app.matches] == ["My deck"] and len(app.screens) == 1
    assert {example.card for example in load_deck("My deck").examples} == set(shuffled_box())


def test_one_click_says_that_there_are_no_special_cards(open_window):
    cards = [card for card in dict.fromkeys(shuffled_box()) if card.count or not card.playing]
    app, user = open_window([(spread(cards)[0], 2)])
    app.push(TeachScreen(app))
    user.waits_for("29 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    for face in ("thief", "fingerprint"):
        user.picks(face)
    user.clicks("No special cards")
    user.waits_for("Left out: 2")


def test_faces_that_could_be_confused_are_shown_before_anything_is_saved(open_window):
    twice = layout(1)
    twice[0][0] = layout(0)[0][0]
    app, user = open_window(
        [(picture(rows, seed=seed), 2) for seed, rows in enumerate([layout(2), layout(0), twice])]
    )
    app.push(TeachScreen(app, "box"))
    user.presses(pygame.K_l)
    user.waits_for("Got the thieves")
    user.clicks("No, diamonds")
    user.waits_for("Got the thieves")
    user.waits_for("Another kind of card belongs")
    user.clicks("It is right")
    user.clicks("No special cards")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("These look alike.")
    assert user.reads("1 thief, blue") and user.reads("1 fingerprint, blue") and list_decks() == ["builtin"]
    user.clicks("Save it all the same")
    assert list_decks() == ["builtin", "box"]


def test_a_deck_is_taught_from_four_layouts(open_window):
    lost = layout(2)
    lost[1][2] = None
    shuffled = [[layout(0)[2][1], layout(2)[0][2]], [layout(1)[1][0], Card("lights-out")]]
    app, user = open_window(
        [
            (picture([]), 1),
            (picture(layout(0)), 4),
            (picture(swapped(layout(1), (0, 0), (2, 0)), seed=1), 3),
            (picture(layout(1), seed=2), 2),
            (picture(lost, seed=3), 3),
            (picture(layout(3), seed=4), 2),
            (picture(shuffled, seed=5), 1),
        ]
    )
    app.push(TeachScreen(app))
    user.presses(pygame.K_l)
    user.waits_for("Copy the layout")
    user.waits_for("Got the thieves. Swap them for the fingerprints.")
    for _ in range(3):  # the thieves are still there, and no key makes fingerprints of them
        user.presses(pygame.K_SPACE)
    user.waits_for("Wrong colour at row 1 left and row 3 left.")
    user.waits_for("Missing: 3 diamonds, red")
    user.clicks("It is lost")
    user.waits_for("Is every card in its place?")
    assert all(colour in app.canvas.texts for colour in ("blue", "red", "yellow"))

    user.presses(pygame.K_TAB)
    user.does(pygame.TEXTINPUT, text="Red")
    user.presses(pygame.K_RETURN)
    assert user.reads("three different colour names")
    user.does(pygame.TEXTINPUT, text="dish")
    user.moves(Place("power-on"), Place("power-off"))
    user.clicks("Name")
    user.does(pygame.TEXTINPUT, text="../Zoë")
    user.presses(pygame.K_RETURN)
    assert user.reads("Learning your cards")
    user.waits_for_learning()

    user.waits_for("Sure of 4 of 4.")
    assert all(user.reads(name) for name in ("2 thieves", "3 diamonds", "reddish", "Lights Out"))
    user.clicks("Done")
    assert app.screens == [] and app.camera.live is None
    assert load_settings()[0].deck == "../Zoë"
    deck = load_deck("../Zoë")
    taught = {str(example.card) for example in deck.examples}
    assert (deck.colours, len(taught)) == (("reddish", "red", "yellow"), 32)
    assert "power-off" in taught and "diamond:red:3" not in taught


def test_the_user_can_insist_skip_swap_redo_and_cancel(open_window):
    muddled = picture(swapped(layout(0), (0, 0), (1, 0)))
    app, user = open_window(
        [(muddled, 2), (picture(layout(1), seed=1), 2), (picture(layout(2), seed=2), 2)], "nl"
    )
    app.push(TeachScreen(app, "doos"))
    user.presses(pygame.K_l)
    user.waits_for("Verkeerde kleur op rij 1 links en rij 2 links.")
    user.clicks("Het klopt")
    user.waits_for("Leg de speciale kaarten neer")
    user.presses(pygame.K_BACKSPACE)
    user.waits_for("Deze liggen nog zoals eerst.")
    user.presses(pygame.K_SPACE)
    user.clicks("Geen speciale kaarten")
    assert user.reads("blauw")

    chart, first, second = app.screens[-1].grid.chart, Place("thief", 0, 1), Place("thief", 1, 1)
    misplaced = chart.at(second)
    user.moves(first, first)
    user.moves(second, second)
    assert chart.at(first) is misplaced
    user.presses(pygame.K_RETURN)
    user.presses(pygame.K_ESCAPE)
    user.waits_for_learning()
    user.clicks("Opnieuw")
    user.clicks("Dieven")
    user.waits_for("Leg de dieven neer")
    assert list_decks() == ["builtin"] and load_settings()[0].deck is None


def test_nothing_is_taken_from_a_stale_picture(open_window):
    app, user = open_window([(picture(layout(0)), 1)])
    app.push(TeachScreen(app))
    user.presses(pygame.K_l)
    user.waits_for("Hold still")
    app.camera.live.status = Status.STALLED
    for _ in range(2 * RATE):
        user.presses(pygame.K_SPACE)
    assert app.screens[-1].shots == {}


def test_a_spread_that_is_broken_off_is_carried_on_with_its_answers(open_window):
    app, user = open_window([(spread(shuffled_box()[:12])[0], 2)])
    app.push(TeachScreen(app, "box"))
    user.waits_for("12 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Which is a thief?")
    user.picks("thief")
    user.does(pygame.QUIT)

    for _ in range(2):  # Escape at the question throws nothing away
        app.push(TeachScreen(app))
        user.waits_for("Carry on with 12 cards")
        user.presses(pygame.K_ESCAPE)
        user.presses(pygame.K_ESCAPE)
    app.push(TeachScreen(app))
    user.waits_for("Carry on with 12 cards")
    user.presses(pygame.K_RETURN)
    user.presses(pygame.K_SPACE)
    assert user.reads("12 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Which is a fingerprint?")
    app.quit()

    app.push(TeachScreen(app))
    user.waits_for("Carry on with 12 cards")
    user.clicks("Throw them away")
    assert user.reads("0 cards seen")


def test_layouts_that_are_broken_off_are_carried_on_and_the_deck_they_replace_comes_back(open_window):
    earlier = builtin().without(builtin().examples[3:])
    save_deck("box", earlier)
    app, user = open_window([(picture(layout(step), seed=step), 2) for step in range(4)])
    app.push(TeachScreen(app, "box"))
    user.presses(pygame.K_l)
    user.waits_for("Is every card in its place?", 40)
    user.moves(Place("power-on"), Place("power-off"))
    user.presses(pygame.K_TAB)
    user.does(pygame.TEXTINPUT, text="navy")
    while app.screens:
        user.presses(pygame.K_ESCAPE)

    app.push(TeachScreen(app))
    user.waits_for("Carry on with 33 cards")
    user.presses(pygame.K_RETURN)
    user.waits_for("Is every card in its place?")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("The deck that it replaces is kept.")
    assert {Card("power-off"), Card("thief", "navy", 1)} < {e.card for e in load_deck("box").examples}
    app.quit()

    app.push(TeachScreen(app))
    user.waits_for("0 cards seen")
    assert app.popup is None
    chosen = []
    app.popup = Menu(app, bring_back_items(app, chosen.append))
    app.step()
    user.clicks("Bring back")
    user.clicks("box, ")
    assert chosen == ["box"] and load_deck("box").examples == earlier.examples


@pytest.mark.parametrize(
    ("contents", "told"),
    [('{"version": 1, "spread": []}', "set aside"), ("{", "set aside"), ('{"version": 3}', "newer version")],
)
def test_a_kept_teaching_that_cannot_be_used_is_reported_and_never_overwritten(
    open_window, home, contents, told
):
    home.mkdir()
    (home / "teaching-hands-up.json").write_text(contents)
    app, user = open_window([(picture(layout(0)), 2)])
    app.push(TeachScreen(app))
    assert any(told in notice for notice in app.notices)
    user.waits_for("9 cards seen")
    app.quit()
    assert contents in [file.read_text() for file in home.glob("teaching-hands-up.json*")]


def test_set_is_taught_from_a_few_cards_which_the_next_game_is_played_with(open_window):
    cards = dealt(6)
    app, user = open_window([(set_table(cards)[0], 2)])
    app.push(TeachScreen(app, "ours", game="set"))
    user.waits_for("6 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("You need not fill the gaps.")
    grid = app.screens[-1].grid
    places = [Place.of(card, SET_COLOURS) for card in cards]
    assert len(grid.rects) == 81 and {pile.place for pile in grid.chart.piles} == set(places)
    user.drags(grid.rects[places[0]].center, grid._layout.tray.center)
    app.quit()

    app.push(TeachScreen(app, play=lambda: play_taught_deck(app, "set"), game="set"))
    user.waits_for("Carry on with 6 cards")
    for _ in range(2):
        user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Left out: 1")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Sure of 6 of 6.")
    examples = load_deck("ours", game="set").examples
    assert len(examples) == 5 + len(set_deck().examples)
    assert {example.card for example in examples[:5]} == set(cards[1:])
    user.presses(pygame.K_RETURN)
    assert [match.plan.deck for match in app.matches] == ["ours"]


def test_a_teaching_of_set_that_was_kept_in_version_1_opens_whole(open_window, home):
    cards = dealt(3)
    app, user = open_window([(set_table(cards)[0], 2)])
    app.push(TeachScreen(app, game="set"))
    user.waits_for("3 cards seen")
    app.quit()
    kept = json.loads((home / "teaching-set.json").read_text()) | {"version": 1}
    for entry, said in zip(
        kept["spread"]["cards"], [{"card": "oval:red:2:open"}, {"card": ""}, {}], strict=True
    ):
        del entry["left_out"]
        entry.update(said)
    (home / "teaching-set.json").write_text(json.dumps(kept))

    app.push(TeachScreen(app, game="set"))
    user.waits_for("Carry on with 3 cards")
    for _ in range(2):
        user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Left out: 1")
    taught = {example.card for example in app.screens[-1].grid.chart.examples(SET_COLOURS)}
    assert len(taught) == 2 and taught - set(cards) == {Card.parse("oval:red:2:open", "set")}


def test_a_game_that_only_declares_its_faces_is_taught_by_dragging(open_window, pebbles):  # noqa: F811
    cards = list(pebbles.every_card(["blue"]))[::4]
    image, spots = set_table(cards, Pebbles)
    app, user = open_window([(image, 2)])
    app.push(TeachScreen(app, "ours", game="pebbles"))
    user.waits_for("3 cards seen")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Left out: 3")
    grid = app.screens[-1].grid
    for card, spot in zip(cards, spots, strict=True):
        held = next(rect for pile, rect in grid.in_tray.items() if pile.cards[0].shape.reach(spot) < 1)
        user.drags(held.center, grid.rects[Place.of(card, ["blue"])].center)
    user.presses(pygame.K_TAB)
    user.does(pygame.TEXTINPUT, text="navy")
    user.presses(pygame.K_RETURN)
    user.waits_for_learning()
    user.waits_for("Sure of 3 of 3.")
    taught = {example.card for example in load_deck("ours", game="pebbles").examples}
    assert taught == {card.changed("colour", "navy") for card in cards}


@pytest.mark.parametrize("number", [20, 32])
def test_the_trial_lists_every_card_that_it_counts(open_window, number):
    cards = shuffled_box()[:number]
    app, user = open_window([(spread(cards)[0], 1)])
    app.push(first := TeachScreen(app))
    app.push(TrialScreen(app, builtin(), "box", first._course))
    user.waits_for(f"Sure of {number} of {number}.")
    assert sum("thie" in text for text in app.canvas.texts) == sum(card.kind == "thief" for card in cards)


def test_set_is_laid_in_rows_in_any_shading(open_window):
    app, user = open_window([(picture(rows, SET_VIEW, art=STRIPED), 2) for rows in set_layouts()])
    app.push(TeachScreen(app, game="set"))
    user.presses(pygame.K_l)
    user.waits_for("Lay out the squiggles")
    user.waits_for("Is every card in its place?")
    taught = {example.card for example in app.screens[-1].grid.chart.examples(SET_COLOURS)}
    assert taught == {card for rows in set_layouts() for row in rows for card in row}
