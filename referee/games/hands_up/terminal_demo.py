"""The demo for a computer without a screen."""

import itertools

from calibration.decks.library import BUILTIN
from calibration.files import home
from referee.cli import complain
from referee.commands.options import open_deck
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window.overlay import overlay
from referee.play.narration import narrate
from rules.errors import InputError
from vision.pictures import write_picture

_CLAIMS = 3
_FPS = 8
_LONGEST = 120  # seconds of play


def run_terminal_demo(seed: int) -> int:
    print("There is no screen, so here are a few claims from a simulated table, judged from its pixels.\n")
    demo = DemoGame(seed, eager=True)
    session = HandsUpSession(open_deck(BUILTIN), demo.players, demo.power)
    picture = None
    for t in (step / _FPS for step in itertools.count()):
        events = session.see(t, demo.frame(t))
        for given in demo.step(t, session):
            events += session.handle(given)
        for event in events:
            print(narrate(event), flush=True)
        if session.still is not None and any(event["event"] == "verdict" for event in events):
            picture = overlay(session.still, [track.reading for track in session.centre.cards], demo.power)
        if len(session.ledger.game.log) >= _CLAIMS or demo.over or t > _LONGEST:
            break
    print(narrate(session.finish(t)[-1]))
    path = home() / "demo.png"
    try:
        write_picture(path, overlay(demo.frame(t), [], demo.power) if picture is None else picture)
        print(f"\nThe table at the last claim, as the referee read it: {path}")
    except InputError as error:
        complain(error)
    return 0
