"""A simulated table and a referee that watches it through its pixels."""

import json
from functools import cache

import numpy as np

from benchmarks import polite_games, traces
from calibration.decks.deck_file import read_deck
from calibration.decks.library import BUILTIN_FILE
from models.synthetic import paint, tables
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import View
from referee.games.cards.centre.pieces import Place
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.storage.inputs import Input
from rules.hands_up.cards import Card

THEFT = ["thief:red:1", "fingerprint:blue:2", "diamond:yellow:3"]
OTHERS = ["diamond:red:2", "diamond:blue:3", "thief:yellow:3"]
WRONG_COUNTS = ["thief:red:1", "fingerprint:blue:2", "diamond:red:2"]
WRONG_COLOURS = ["thief:red:1", "fingerprint:blue:2", "diamond:blue:3"]


@cache
def builtin():
    return read_deck(BUILTIN_FILE)[0]


def played(game, deck, **limits):
    """The truth and the events of a whole random game."""
    truth, observations = polite_games.watched(game, deck, game.frames(polite_games.RATE, **limits))
    return truth, traces.ruled(truth, observations, truth["keys"], deck)


def names(pieces):
    return sorted(str(piece.card) for piece in pieces)


class Evening:
    def __init__(
        self,
        cards=(*THEFT, *OTHERS),
        power=True,
        players="ABC",
        power_card=False,
        deck=None,
        diamond=None,
        **options,
    ):
        rng = np.random.default_rng(5)
        top = tables.wood(rng, paint.hsv(25, 0.5, 0.55))
        view = View(800, 450, 62, slant=10, distance=16)
        self.table = PlayedTable(rng, BuiltinDeck(), 3, power_card, view, top, tempo=1.3)
        self.table.diamond_look = diamond or self.table.diamond_look
        self.session = HandsUpSession(
            Plan("hands-up", tuple(players), power=power, **options), deck or builtin()
        )
        self.t, self.events, self.filter = 0.0, [], lambda t, frame: frame
        self.until(0.3)
        if cards:
            self.flip(*cards)

    def until(self, end):
        while self.t < end:
            self.t = round(self.t + 0.1, 1)
            self.events += self.session.see(self.t, self.filter(self.t, self.table.frame(self.t)))

    def wait(self, seconds):
        self.until(self.t + seconds)

    def placed(self, names):
        return [next(p for p in self.table.centre if str(p.card) == name) for name in names]

    def flip(self, *names):
        self.until(self.table.flip(self.t, [Card.parse(name) for name in names]) + 0.6)

    def take(self, names, won=True, seat=0):
        cards = self.placed(names)
        self.until(self.table.take(self.t, seat, cards, won) + 0.6)
        return cards

    def grab(self, seat=0):
        self.until(self.table.grab(self.t, seat) + 0.2)

    def put_diamond_back(self, seat=0):
        self.until(self.table.return_diamond(self.t, seat) + 0.4)

    def point(self, names, seat=0):
        self.until(self.table.point(self.t, seat, self.placed(names)))

    def press(self, *keys):
        for key in keys:
            self.events += self.session.handle(Input(self.t, key=key))

    def click(self, names):
        for placed in self.placed(names):
            self.events += self.session.handle(Input(self.t, click=self.table.where(placed)))

    def act(self, name, on=None, **fields):
        at = {"at": list(self.table.where(*self.placed([on])))} if on else {}
        self.events += self.session.handle(Input(self.t, action={"name": name, **at, **fields}))

    def claim(self, seat, names):
        self.press("space", seat)
        self.click(names)

    def click_at(self, spot):
        """A place on the table, in card sizes from its middle."""
        at = self.table.view.to_pixels(np.array(spot)) / (self.table.view.width, self.table.view.height)
        self.events += self.session.handle(Input(self.t, click=tuple(at)))

    def resume(self):
        saved = json.loads(json.dumps(self.session.snapshot()()))
        self.session = HandsUpSession(Plan("hands-up", tuple(saved["players"]), saved=saved), builtin())
        self.wait(1)

    @property
    def view(self):
        return self.session.view()

    @property
    def grabs(self):
        return [event["player"] for event in self.sent("grab")]

    def sent(self, name):
        return [event.to_json() for event in self.events if event.name == name]

    @property
    def verdicts(self):
        return [(event["result"], event["reason"], event["player"]) for event in self.sent("verdict")]

    @property
    def scores(self):
        return self.view.scores

    @property
    def in_play(self):
        return names(self.view.at(Place.CENTRE))
