"""The demo for a computer without a screen."""

import itertools

from calibration.decks.library import BUILTIN
from calibration.files import home
from referee.games.cards.centre.pieces import Place
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.events import Judged
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window.overlay import overlay
from referee.play.plan import Plan
from referee.play.terminal import narrate, open_deck
from referee.words.complaints import complain
from rules.errors import InputError
from vision.pictures import write_picture

_CLAIMS = 3
_FPS = 8
_LONGEST = 120  # seconds of play


def run_terminal_demo(seed: int) -> None:
    print("There is no screen, so here are a few claims from a simulated table, judged from its pixels.\n")
    demo = DemoGame(seed, eager=True)
    session = HandsUpSession(Plan(NAME, demo.players, power=demo.power, seats=demo.seats), open_deck(BUILTIN))
    picture = None
    for t in (step / _FPS for step in itertools.count()):
        events = session.see(t, demo.frame(t))
        for given in demo.inputs(t, session.view()):
            events += session.handle(given)
        for event in events:
            print(narrate(event), flush=True)
        view = session.view()
        if view.still is not None and any(isinstance(event, Judged) for event in events):
            picture = overlay(view.still, [piece.reading for piece in view.at(Place.CENTRE)], demo.power)
        if len(view.game.log) >= _CLAIMS or demo.over(t) or t > _LONGEST:
            break
    print(narrate(session.finish(t)[-1]))
    path = home() / "demo.png"
    try:
        write_picture(path, overlay(demo.frame(t), [], demo.power) if picture is None else picture)
        print(f"\nThe table at the last claim, as the referee read it: {path}")
    except InputError as error:
        complain(error)
