"""What a step costs late in a game, against early: `python -m benchmarks.long_game`."""

import time

from calibration.decks.library import BUILTIN, load_deck
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan
from referee.storage.inputs import Input

_KEYS = ("space", "f", "1", "o", "backspace", "insert", "n")  # a claim, its player, second thoughts, a flip


def main() -> None:
    session, costs = HandsUpSession(Plan(NAME, ("A", "B")), load_deck(BUILTIN)), []
    for hundred in range(10):
        started = time.process_time()
        for claim in range(100 * hundred, 100 * hundred + 100):
            for key in _KEYS:
                session.handle(Input(10.0 * claim, key=key))
                session.view()
        costs.append(time.process_time() - started)
    print(f"Claims 901 to {len(session.view().game.log)} cost {costs[-1] / costs[0]:.2f} times the first 100")


if __name__ == "__main__":
    main()
