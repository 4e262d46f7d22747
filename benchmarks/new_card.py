"""Prints how soon a flipped card is known, on the video's clock: `python -m benchmarks.new_card`."""

import statistics

import cv2
import numpy as np

from benchmarks import one_thread
from benchmarks.seeds import parsed, seeded_parser
from calibration.decks.library import BUILTIN, load_deck
from models.synthetic import paint, tables
from models.synthetic.cards.builtin import FACES, BuiltinDeck
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import View
from referee.games.hands_up.scorebook import NAME
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan

RATE, FLIPS = 30, 12


def main() -> None:
    one_thread()
    rng, view = np.random.default_rng(parsed(seeded_parser(__doc__)).seed), View(1280, 720, 84)
    table = PlayedTable(rng, BuiltinDeck(), 2, False, view, tables.wood(rng, paint.hsv(28, 0.55, 0.6)))
    session, t = HandsUpSession(Plan(NAME, ("A", "B")), load_deck(BUILTIN)), 0.0
    waits = []
    for number, card in enumerate(FACES[:FLIPS], 1):
        end, seen = table.flip(t + 0.3, [card]) + 1, []
        known_at = end
        while (t := t + 1 / RATE) < end:
            session.see(t, frame := table.frame(t))
            if len(table.centre) == number:
                middle = view.to_pixels(table.centre[-1].laid.centre).tolist()
                seen.append((t, cv2.getRectSubPix(frame, (60, 60), middle)))
            if card in [piece.card for piece in session.view().open_cards]:
                known_at = min(known_at, t)
        hidden_until = max(at for at, patch in seen if cv2.absdiff(patch, seen[-1][1]).mean() > 6)
        waits.append(1000 * (known_at - hidden_until))
    print(f"From uncovered to in play: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms")


if __name__ == "__main__":
    main()
