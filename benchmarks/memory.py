"""Prints peak memory over hours of one unbroken game. Linux."""

import resource

import numpy as np

from benchmarks import one_thread
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.library import BUILTIN, load_deck
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.game import RandomGame
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from vision.pictures import decode_picture, encode_jpeg

RATE = 3  # frames a second: memory grows with the play, not with the frames


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--hours", type=float, default=2)
    arguments = parsed(parser)
    one_thread()
    game = RandomGame(np.random.default_rng(arguments.seed), BuiltinDeck(), 4, True)
    film = [encode_jpeg(frame, 70) for _, frame in game.frames(RATE)]
    session = HandsUpSession(Plan(NAME, tuple("ABCD"), power=True), load_deck(BUILTIN))
    for number in range(1, round(arguments.hours * 3600 * RATE) + 1):
        session.see(number / RATE, decode_picture(film[number % len(film)], "a frame"))
        if number % (RATE * 1200) == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"{number // RATE // 60} min, {len(session.view().game.log)} verdicts: {peak:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
