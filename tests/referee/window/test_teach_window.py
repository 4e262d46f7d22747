"""Guided teaching and camera set-up, driven through the window with a video as the camera."""

import threading

import cv2
import numpy as np
import pygame
import pytest

from calibration.decks.library import list_decks, load_deck
from models.synthetic.cards.stage import View
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.sources.live import Status
from referee.sources.video import video_frames
from referee.storage.settings import load_settings
from referee.window.screens.setup import SetupScreen
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit.app import App
from referee.words import catalogue as words
from rules.hands_up.cards import Card
from tests.calibration.tables import layout, picture, swapped

RATE = 4  # frames a second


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

    def waits_for_learning(self):
        for thread in threading.enumerate():
            if thread.name.startswith("learn a deck"):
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


def test_a_deck_is_taught_through_the_window(open_window):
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
    user.clicks("No, it shows OFF")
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
    screen = TeachScreen(app, "doos")
    app.push(screen)
    user.waits_for("Verkeerde kleur op rij 1 links en rij 2 links.")
    user.clicks("Het klopt")
    user.waits_for("Leg de speciale kaarten neer")
    user.presses(pygame.K_BACKSPACE)
    user.waits_for("Deze liggen nog zoals eerst.")
    user.presses(pygame.K_SPACE)
    user.clicks("Geen speciale kaarten")
    assert user.reads("blauw")

    misplaced = screen.lesson.card_at(("thief", (1, 0)))
    user.clicks("thief (0, 0)")
    user.clicks("thief (1, 0)")
    assert screen.lesson.card_at(("thief", (0, 0))) is misplaced
    user.presses(pygame.K_RETURN)
    user.presses(pygame.K_ESCAPE)
    user.waits_for_learning()
    user.clicks("Opnieuw")
    user.waits_for("Leg de dieven neer")
    assert list_decks() == ["builtin"] and load_settings()[0].deck is None


def test_nothing_is_taken_from_a_stale_picture(open_window):
    app, user = open_window([(picture(layout(0)), 1)])
    screen = TeachScreen(app)
    app.push(screen)
    user.waits_for("Hold still")
    app.camera.live.status = Status.STALLED
    for _ in range(2 * RATE):
        user.presses(pygame.K_SPACE)
    assert screen.lesson.shots == {}


def test_the_camera_and_the_play_area_are_chosen_and_remembered(open_window, monkeypatch):
    monkeypatch.setattr("referee.window.screens.setup.list_cameras", lambda _: [2])
    far = picture(layout(0), View(800, 560, 36))
    app, user = open_window([(far, 2), (picture(layout(0)), 3)])
    app.push(SetupScreen(app))
    user.waits_for("Too far.")
    user.waits_for("This view is good.")

    user.drags((300, 300), (302, 301))
    assert app.settings.area is None
    user.drags((200, 300), (-50, -50))
    left, top, right, bottom = load_settings()[0].area
    assert (left, top) == (0, 0) and 0.1 < right < 0.25 and 0.3 < bottom < 0.6
    user.waits_for("Lay a few cards")
    user.clicks("Use the whole picture")
    assert load_settings()[0].area is None

    user.clicks("Camera 2")
    assert (app.camera.source, load_settings()[0].source) == (2, "2")
    user.clicks("Use a phone")
    user.does(pygame.TEXTINPUT, text="http://me:secret@phone.invalid/video")
    user.presses(pygame.K_RETURN)
    assert load_settings()[0].source == "http://phone.invalid/video" and not user.reads("secret")
    user.clicks("Done")
    assert app.screens == []
