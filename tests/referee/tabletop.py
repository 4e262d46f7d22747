"""A known table, and a window that a test drives frame by frame on a clock of its own."""

from functools import cache

import cv2
import numpy as np
import pygame

from models.synthetic import paint, tables
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import Laid, View, draw_card
from referee.lobby.launcher import Launcher
from referee.phone.network import Listen
from referee.play.plan import Plan
from referee.play.session import SAME_PRESS
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.sources.status import Status
from referee.window.toolkit.app import App
from referee.window.toolkit.speech import Speech
from rules.hands_up.cards import Card

HANDS_UP, TOWER = "hands-up", "tower"
THEFT = ("thief:red:1", "fingerprint:blue:2", "diamond:yellow:3")
WRONG = ("thief:red:1", "fingerprint:blue:2", "diamond:red:2")
CARDS = (*THEFT, "diamond:red:2", "thief:blue:3", "camera:yellow")
_VIEW = View(1280, 720, 120, slant=5, distance=16)
_SPOTS = {card: np.array([(i % 3 - 1) * 1.7, (i // 3 - 0.5) * 1.7]) for i, card in enumerate(CARDS)}
_SPOTS["power-on"] = np.array([3.6, 0])


@cache
def table(cards=CARDS):
    image = _VIEW.backdrop(tables.wood(np.random.default_rng(1), paint.hsv(28, 0.55, 0.6)), 12)
    for card in cards:
        draw_card(image, _VIEW, Laid(BuiltinDeck.face(Card.parse(card)), _SPOTS[card], 0.4 * len(card)))
    return image


@cache
def crowded_table(cards, slant=30, card_px=74):
    """With a diamond, the power card and draw piles."""
    rng = np.random.default_rng(3)
    view, top = View(1280, 720, card_px, slant), tables.wood(rng, paint.hsv(28, 0.55, 0.6))
    played = PlayedTable(rng, BuiltinDeck(), 5, True, view, top)
    for flip in range(cards // 5):
        played.advance(played.flip(3 * flip))
    return played.frame(99)


def foreign_table():
    image, art = table(()).copy(), RandomDeck(np.random.default_rng(1))
    for number, spot in enumerate(_SPOTS.values()):
        draw_card(
            image, _VIEW, Laid(art.face(Card("thief", art.colours[number % 3], 1 + number // 3)), spot, 0)
        )
    return image


def place(card):
    """Where the card lies, in fractions of the picture."""
    return tuple((_VIEW.to_pixels(_SPOTS[card]) / (_VIEW.width, _VIEW.height)).tolist())


def write_video(path, seconds=2):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (_VIEW.width, _VIEW.height))
    for _ in range(10 * seconds):
        writer.write(table())
    writer.release()
    return path


class ScriptedCamera(Camera):
    status = Status.LIVE

    def __init__(self):
        super().__init__()
        self.t, self.image = 0.0, table()

    def now(self):
        return self.t

    def start(self):
        self.live = self

    def poll(self):
        self.fresh = Frame(self.t, self.image) if self.live and self.status.usable else None
        self.frame = self.fresh or self.frame

    def stop(self):
        self.live = self.frame = self.fresh = None


class Transcript(Speech):
    """Spares each test an engine's process. tests/referee/voice uses a real one."""

    def __init__(self):
        super().__init__()
        self.lines = []

    def prepare(self):
        pass

    def say(self, text, patience):
        self.lines.append(text)


class Driver:
    def __init__(self, language="en", recordings=None):
        self.app = App(language=language, listen=Listen("127.0.0.1", 0))
        self.app.camera = self.camera = ScriptedCamera()
        self.app.speech = Transcript()
        self._pressed_at = {}
        self.launcher = Launcher(self.app, recordings)

    def play(self, players=("Zoë", "Łukasz"), game=HANDS_UP, **choices):
        self.app.push(self.launcher.play(Plan(game, players, **choices)))
        self.wait(1.5)

    @property
    def screen(self):
        return self.app.screens[-1]

    @property
    def view(self):
        return self.screen.view

    @property
    def text(self):
        return "\n".join(self.app.canvas.texts)

    @property
    def spoken(self):
        return self.app.speech.lines

    @property
    def scores(self):
        return list(self.view.scores)

    def wait(self, seconds, step=0.25):
        for _ in range(round(seconds / step)):
            self.camera.t += step
            self.app.step()

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        self.wait(0.05, 0.05)

    def press(self, *names):
        for name in names:
            if self.camera.t - self._pressed_at.get(name, -1) < SAME_PRESS and name in ("space", "f"):
                self.wait(0.5)
                for match in self.app.matches:
                    match.feed._started -= 0 if match.feed.camera else 0.5  # that feed keeps real time
            self._pressed_at[name] = self.camera.t
            self.post(pygame.KEYDOWN, key=pygame.key.key_code(name))

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)

    def click(self, at, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEBUTTONDOWN, pos=[side * self.app.canvas.scale for side in at], button=button)

    def click_card(self, card, button=pygame.BUTTON_LEFT):
        self.click(self.screen.viewport.point(_VIEW.to_pixels(_SPOTS[card])), button)

    def choose(self, label):
        """Click the first thing whose label starts like this."""
        spots = [spot for spot in self.app.canvas.spots if spot.label.startswith(label)]
        assert spots, f"no {label!r} among {[spot.label for spot in self.app.canvas.spots]}"
        self.click(spots[0].rect.center)

    def claim(self, cards, seat="1"):
        self.press("space", *seat)
        for card in cards:
            self.click_card(card)
