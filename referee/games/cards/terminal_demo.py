"""The demo for a computer without a screen."""

import itertools
from collections.abc import Callable, Sequence

from calibration.decks.library import BUILTIN
from calibration.files import home
from models.arrays import Image
from referee.games.cards.centre.pieces import Place
from referee.games.cards.events import Judged
from referee.games.cards.game_of_cards import GameOfCards
from referee.play.feeds import Simulation
from referee.play.plan import Plan
from referee.play.terminal import narrate, open_deck
from referee.words.complaints import complain
from rules.errors import InputError
from vision.cards.reading import SeenCard
from vision.pictures import write_picture

_CLAIMS = 3
_FPS = 8
_LONGEST = 120  # seconds of play


def run_terminal_demo(
    game: GameOfCards, plan: Plan, demo: Simulation, marked: Callable[[Image, Sequence[SeenCard]], Image]
) -> None:
    print("There is no screen, so here are a few claims from a simulated table, judged from its pixels.\n")
    session = game.session(plan, open_deck(BUILTIN, game.name))
    picture = None
    for t in (step / _FPS for step in itertools.count()):
        events = session.see(t, demo.frame(t))
        for given in demo.inputs(t, session.view()):
            events += session.handle(given)
        for event in events:
            print(narrate(event), flush=True)
        view = session.view()
        if view.still is not None and any(isinstance(event, Judged) for event in events):
            picture = marked(view.still, [piece.reading for piece in view.at(Place.CENTRE)])
        if len(view.game.log) >= _CLAIMS or demo.over(t) or t > _LONGEST:
            break
    print(narrate(session.finish(t)[-1]))
    path = home() / "demo.png"
    try:
        write_picture(path, marked(demo.frame(t), []) if picture is None else picture)
        print(f"\nThe table at the last claim, as the referee read it: {path}")
    except InputError as error:
        complain(error)
