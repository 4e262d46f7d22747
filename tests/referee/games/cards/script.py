"""A table that exists only as observations, so that a ruling is tested without a picture.

Positions are in card sizes from the middle of the table. A, B and C sit at the left, the top and the right.
"""

import json
import math
from dataclasses import replace
from itertools import count

import numpy as np

from referee.games.cards.centre.pieces import Place
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.storage.inputs import Input
from rules.hands_up.cards import Card
from tests.referee.games.hands_up.evening import OTHERS, THEFT, builtin, names
from vision.flatten import Shape
from vision.hands.reaches import Arm
from vision.observation import Diamond, Hand, Observation, State, TableCard, reading

CARD = 70  # pixels
SIDES = (270.0, 0.0, 90.0)
SEATS = tuple(enumerate(SIDES))
PILES = ((-7, 0), (0, -4.5), (7, 0))
SPOTS = sorted(
    ((x * 1.3, y * 1.3) for x in range(-3, 4) for y in range(-2, 3)), key=lambda at: math.hypot(*at)
)[1:]
SECOND = ["thief:blue:2", "fingerprint:blue:1", "diamond:blue:3"]


class Script:
    game = "hands-up"

    def __init__(self, cards=(*THEFT, *OTHERS), power=True, players="ABC", diamond=True, rate=15, **options):
        self.session = self.start(players, power=power, **options)
        self.t, self.events, self.observations, self.step = 0.0, [], [], 1 / rate
        self.size, self.view_number, self.turn, self.usable = (1280, 720), 1, 0.0, True
        self.cards, self.spots, self.hands, self._tracks = {}, {}, (), count()
        self.diamond = Diamond(self.pixels((0, 0)), CARD / 3, State.THERE, 0.0) if diamond else None
        self._shown = ()
        self.wait(0.2)
        self.flip(*cards)

    def start(self, players, **options):
        return HandsUpSession(Plan(self.game, tuple(players), **options), builtin())

    # What the camera sees.

    def pixels(self, spot):
        turned = complex(*spot) * np.exp(1j * math.radians(self.turn)) * CARD
        return np.array(self.size) / 2 + [turned.real, turned.imag]

    def arm(self, seat, off=0.0):
        return Arm(
            (SIDES[seat] + off + self.turn) % 360, ((0.0, 0.0, 0.0), *[(0.6 * seat, 0.0, -0.6 * seat)] * 4)
        )

    def wait(self, seconds):
        end = self.t + seconds - 1e-6
        while self.t < end:
            self.t = round(self.t + self.step, 4)
            cards = tuple(card for card in self.cards.values() if card.state.lying or self.t - card.since < 8)
            self._shown = self._shown if cards == self._shown else cards
            seen = Observation(
                self.t,
                self.size,
                self.view_number,
                _STILL,
                self._shown,
                self.hands,
                self.diamond,
                None,
                self.usable,
            )
            self.observations.append(seen)
            self.events += self.session.observe(seen)

    def lay(self, name, spot=None, doubt=None, firm=True):
        taken = [self.spots[track] for track, card in self.cards.items() if card.state.lying]
        spot = next(free for free in SPOTS if free not in taken) if spot is None else spot
        (x, y), track = self.pixels(spot), next(self._tracks)
        shape = Shape(np.array([[CARD / 2, 0, x], [0, CARD / 2, y], [0, 0, 1]]), square=False)
        seen = reading(shape, name and Card.parse(name, self.game), doubt)
        self.cards[track], self.spots[track] = TableCard(track, seen, firm, State.THERE, *[self.t] * 3), spot
        return track

    def track(self, name):
        """Of the first such card that lies nearest the middle. A number stands for itself."""
        if isinstance(name, int):
            return name
        lying = (
            track for track, card in self.cards.items() if card.state.lying and str(card.seen.guess) == name
        )
        return min(lying, key=lambda track: math.hypot(*self.spots[track]))

    def become(self, name, state, seat=None):
        track = self.track(name)
        card = self.cards[track]
        hidden_at = self.t if card.state is State.THERE else card.hidden_at
        since = card.since if state.lying == card.state.lying else self.t
        arms = () if seat is None else (self.arm(seat),)
        self.cards[track] = replace(card, state=state, hidden_at=hidden_at, since=since, arms=arms)
        return track

    def new_picture(self, turn, size=(1280, 720), keep=lambda name: True):
        lying = [
            (str(card.seen.guess), self.spots[track])
            for track, card in self.cards.items()
            if card.state.lying
        ]
        self.turn, self.size, self.view_number, self.cards = turn, size, self.view_number + 1, {}
        self.diamond = self.diamond and replace(self.diamond, at=self.pixels((0, 0)))
        for name, spot in lying:
            if keep(name):
                self.lay(name, spot)
        self.wait(2)

    # What the players do.

    def flip(self, *names):
        for name in names:
            self.lay(name)
        self.wait(1)

    def grab(self, *seats, foreseen=True):
        self.diamond = replace(
            self.diamond, state=State.TAKEN, since=self.t, arms=tuple(map(self.arm, seats)), foreseen=foreseen
        )
        self.wait(0.3)

    def put_diamond_back(self):
        self.diamond = replace(self.diamond, state=State.THERE, since=self.t, arms=())
        self.wait(0.8)

    def point(self, names, seat=0, rest=0.4, pointing=0.97, off=0.0, beside=()):
        for name in names:
            self.hands = (
                Hand(self.pixels(self.spots[self.track(name)]), pointing, (self.arm(seat, off),)),
                *beside,
            )
            self.wait(rest)
        self.hands = ()

    def take(self, names, seat=0, to_pile=True, pause=0.3):
        faces = []
        for name in names:
            track = self.become(name, State.HIDDEN)
            self.wait(pause)
            faces.append(str(self.cards[self.become(track, State.TAKEN, seat)].seen.guess))
        self.wait(0.3)
        if to_pile:
            self.lay(faces[-1], PILES[seat])
        self.wait(0.5)

    def move(self, name, spot, seat=0):
        self.take([name], seat, to_pile=False)
        self.lay(name, spot)
        self.wait(0.5)

    def press(self, *keys):
        for key in keys:
            self.events += self.session.handle(Input(self.t, key=key))

    def click(self, names):
        for name in names:
            at = self.pixels(self.spots[self.track(name)]) / self.size
            self.events += self.session.handle(Input(self.t, click=tuple(at)))

    def act(self, name, **fields):
        self.events += self.session.handle(Input(self.t, action={"name": name, **fields}))

    def claim(self, seat, names):
        self.press("space", seat)
        self.click(names)
        self.wait(0.5)

    def resume(self, turn=None, keep=lambda name: True):
        saved = json.loads(json.dumps(self.session.snapshot()()))
        self.session = self.start(saved["players"], saved=saved)
        self.new_picture(self.turn if turn is None else turn, keep=keep)

    # What the referee made of it.

    @property
    def view(self):
        return self.session.view()

    def sent(self, name):
        return [event.to_json() for event in self.events if event.name == name]

    @property
    def verdicts(self):
        """As each stands now."""
        last = {event["entry"]: event for event in self.sent("verdict")}
        return [(event["result"], event["reason"], event["player"]) for event in last.values()]

    @property
    def offers(self):
        return [sorted(event["offered"]) for event in self.sent("question")]

    @property
    def rounds(self):
        return self.view.game.round

    @property
    def scores(self):
        return self.view.scores

    @property
    def in_play(self):
        return names(piece for piece in self.view.at(Place.CENTRE) if not piece.won)


_STILL = np.eye(3)
