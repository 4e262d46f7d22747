"""What holds whatever the camera sees and the players press."""

import json
import random
from collections import Counter

import pytest

from benchmarks import traces
from referee.games.cards.claims.claim import Phase
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from rules.hands_up.claims import valid_claims
from tests.referee.games.cards.script import SEATS, Script
from vision.cards.reading import Doubt
from vision.hands.reaches import Arm
from vision.observation import Hand, State

FACES = [
    f"{k}:{c}:{n}"
    for k in ("thief", "fingerprint", "diamond")
    for c in ("red", "blue", "yellow")
    for n in "123"
]
KEYS = [
    "space",
    "space",
    "1",
    "2",
    "3",
    "f",
    "o",
    "b",
    "n",
    "q",
    "return",
    "tab",
    "backspace",
    "insert",
    "escape",
    "a",
    "c",
]
ENDINGS = {"verdict", "question", "no-claim"}


def some_cards(rng, script):
    """Mostly a valid claim, also of cards that were won and still lie there."""
    lying = [track for track, card in script.cards.items() if card.state.lying]
    found = valid_claims([script.cards[track].seen.card for track in lying], power=True)
    if found and rng.random() < 0.7:
        return [lying[position] for position in rng.choice(found).positions]
    return rng.sample(lying, min(len(lying), rng.randint(1, 4)))


def stray_hands(rng, script):
    arms = tuple(Arm(rng.uniform(0, 360)) for _ in range(rng.randint(0, 2)))
    for _ in range(rng.randint(1, 8)):
        script.hands = (Hand(script.pixels((rng.uniform(-3, 3), rng.uniform(-2, 2))), rng.random(), arms),)
        script.wait(script.step)
    script.hands = ()


def moves(rng, script, pack, wild):
    polite = [
        lambda: script.flip(*(pack.pop() for _ in range(min(3, len(pack))))),
        lambda: script.press(*rng.choices(KEYS, k=rng.randint(1, 3))),
        lambda: script.press("space"),
        lambda: script.point(some_cards(rng, script), rng.randrange(3), rng.uniform(0.05, 0.8)),
        lambda: script.take(some_cards(rng, script), rng.randrange(3), to_pile=False),
        lambda: script.click(some_cards(rng, script)),
        lambda: script.grab(*rng.sample(range(3), rng.randint(0, 2))),
        script.put_diamond_back,
        lambda: script.wait(rng.choice([0.1, 1, 7])),
        lambda: script.new_picture(rng.uniform(0, 360)),
        lambda: script.act(
            "answer", question=rng.randrange(3), answer=rng.choice(["accept", "false-alarm", 7])
        ),
        lambda: stray_hands(rng, script),
    ]
    glitches = [
        lambda: [script.become(track, rng.choice(list(State))) for track in some_cards(rng, script)],
        lambda: script.lay(
            rng.choice([*FACES, "lights-out", "camera:red", "back"]),
            (rng.uniform(-8, 8), rng.uniform(-5, 5)),
            rng.choice([None, *Doubt]),
        ),
        lambda: script.new_picture(90, (720, 1280), keep=lambda name: rng.random() < 0.4),
        lambda: setattr(script, "usable", rng.random() < 0.7),
        lambda: script.cards.pop(rng.choice([*script.cards, None]), None),
        lambda: script.events.extend(script.session.lose_picture(script.t)),
    ]
    return polite + glitches * wild


def watch_claims(script):
    """Notes each claim that gives way to another, or to none, without one of the three endings."""
    session, silent, pending = script.session, [], []

    def watched(step):
        def call(given):
            events = step(given)
            claim, ended = session._claims.claim, any(event.name in ENDINGS for event in events)
            if pending and not ended and (claim is None or claim.opened != pending[0].opened):
                silent.append(pending[0])
            pending[:] = [claim] if session._claims.phase is Phase.OPEN else []
            assert all(json.dumps(event.to_json()) and event.words() for event in events)
            return events

        return call

    session.observe, session.handle, session.lose_picture = map(
        watched, (session.observe, session.handle, session.lose_picture)
    )
    return silent


@pytest.mark.parametrize("wild", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_every_claim_ends_no_card_scores_twice_and_nothing_raises(seed, wild):
    rng = random.Random(seed)
    pack = rng.sample(FACES, len(FACES))  # no twins, so a face is a physical card
    script = Script(
        [pack.pop() for _ in range(9)], power=seed % 2 == 0, rate=rng.choice([3, 8]), seats=SEATS[: seed % 4]
    )
    silent = watch_claims(script)
    for _ in range(50):
        rng.choice(moves(rng, script, pack, wild))()
        game = script.view.game
        won = Counter(number for entry in game.log for number in entry.won)
        faces = Counter(
            card
            for e in game.log
            for n, card in zip(e.claim.numbers, e.claim.cards, strict=True)
            if n in e.won
        )
        assert set(won.values()) <= {1} and (wild or set(faces.values()) <= {1})
        assert game.scores == tuple(
            sum(e.points for e in game.log if e.claim.seat == seat) for seat in range(3)
        )
    script.usable = True
    script.wait(25)
    assert silent == [] and script.view.claim is None
    assert any(event.name in ENDINGS for event in script.events)
    before = script.view.game
    script.resume()
    assert script.view.game.log == before.log


def test_a_trace_that_is_written_and_read_is_ruled_alike():
    rng, script = random.Random(1), Script(FACES[::2], seats=SEATS)
    for seat in range(3):
        script.grab(seat)
        script.point(cards := some_cards(rng, script), seat)
        script.take(cards, seat)
        script.put_diamond_back()
    again = HandsUpSession(Plan("hands-up", tuple("ABC"), power=True, seats=SEATS), script.session.deck)
    events = [
        e for seen in traces.from_lines(traces.to_lines(script.observations)) for e in again.observe(seen)
    ]
    assert [event.to_json() for event in events] == [event.to_json() for event in script.events]
    assert len(script.verdicts) > 1
