"""Prints peak memory over hours of one unbroken game: `python -m benchmarks.memory [HOURS]`. Linux."""

import resource
import sys

import numpy as np

from benchmarks import one_thread
from calibration.decks.library import BUILTIN, load_deck
from models.synthetic.cards.builtin import BuiltinDeck
from models.synthetic.cards.game import RandomGame
from referee.games.hands_up.session import HandsUpSession
from vision.pictures import decode_picture, encode_jpeg

RATE = 3  # frames a second: memory grows with the play, not with the frames


def main(hours: float = 2.0) -> None:
    one_thread()
    game = RandomGame(np.random.default_rng(0), BuiltinDeck(), 4, True)
    film = [encode_jpeg(frame, 70) for _, frame in game.frames(RATE)]
    session = HandsUpSession(load_deck(BUILTIN), ["A", "B", "C", "D"], True)
    for number in range(1, round(hours * 3600 * RATE) + 1):
        session.see(number / RATE, decode_picture(film[number % len(film)], "a frame"))
        if number % (RATE * 1200) == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"{number // RATE // 60} min, {len(session.ledger.game.log)} verdicts: {peak:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
