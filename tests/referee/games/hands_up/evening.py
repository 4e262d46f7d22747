"""A simulated table and a referee that watches it through its pixels."""

from functools import cache

import numpy as np

from calibration.decks.deck_file import read_deck
from calibration.decks.library import BUILTIN_FILE
from models.synthetic import paint, tables
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import View
from referee.games.hands_up.session import HandsUpSession
from referee.play.session import Input
from rules.hands_up.cards import Card

THEFT = ["thief:red:1", "fingerprint:blue:2", "diamond:yellow:3"]
OTHERS = ["diamond:red:2", "diamond:blue:3", "thief:yellow:3"]
WRONG_COUNTS = ["thief:red:1", "fingerprint:blue:2", "diamond:red:2"]
WRONG_COLOURS = ["thief:red:1", "fingerprint:blue:2", "diamond:blue:3"]


@cache
def builtin():
    return read_deck(BUILTIN_FILE)[0]


class Evening:
    def __init__(self, cards=(*THEFT, *OTHERS), power=True, players="ABC", power_card=False, **options):
        rng = np.random.default_rng(5)
        top = tables.wood(rng, paint.hsv(25, 0.5, 0.55))
        view = View(800, 450, 62, slant=10, distance=16)
        self.table = PlayedTable(rng, BuiltinDeck(), 3, power_card, view, top, tempo=1.3)
        self.session = HandsUpSession(builtin(), list(players), power, **options)
        self.t, self.events, self.filter = 0.0, [], lambda frame: frame
        self.until(0.3)
        self.flip(*cards)

    def until(self, end):
        while self.t < end:
            self.t = round(self.t + 0.1, 1)
            self.events += self.session.see(self.t, self.filter(self.table.frame(self.t)))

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

    def sent(self, name):
        return [event for event in self.events if event["event"] == name]

    @property
    def verdicts(self):
        return [(event["result"], event["reason"], event["player"]) for event in self.sent("verdict")]

    @property
    def scores(self):
        return self.session.ledger.game.scores

    @property
    def in_play(self):
        return sorted(str(track.card) for track in self.session.centre.lying)
