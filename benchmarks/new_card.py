"""Prints how soon a flipped card is known, on the video's clock: `python -m benchmarks.new_card`."""

import statistics

import cv2
import numpy as np

from benchmarks import one_thread
from calibration.decks.library import BUILTIN, load_deck
from models.synthetic import paint, tables
from models.synthetic.cards.builtin import FACES, BuiltinDeck
from models.synthetic.cards.played_table import PlayedTable
from models.synthetic.cards.stage import View
from referee.games.hands_up.session import HandsUpSession

RATE, FLIPS = 30, 12


def main() -> None:
    one_thread()
    rng, view = np.random.default_rng(0), View(1280, 720, 84)
    table = PlayedTable(rng, BuiltinDeck(), 2, False, view, tables.wood(rng, paint.hsv(28, 0.55, 0.6)))
    session, t = HandsUpSession(load_deck(BUILTIN), ["A", "B"]), 0.0
    delays: dict[str, list[float]] = {"read": [], "shown in play": []}
    for number, card in enumerate(FACES[:FLIPS], 1):
        end, seen = table.flip(t + 0.3, [card]) + 1, []
        known_at: dict[str, float] = {}
        while (t := t + 1 / RATE) < end:
            session.see(t, frame := table.frame(t))
            if len(table.centre) == number:
                middle = view.to_pixels(table.centre[-1].laid.centre).tolist()
                seen.append((t, cv2.getRectSubPix(frame, (60, 60), middle)))
            for stage, tracks in zip(delays, (session.tracker.tracks, session.centre.lying), strict=True):
                if card in [track.card for track in tracks]:
                    known_at.setdefault(stage, t)
        hidden_until = max(at for at, patch in seen if cv2.absdiff(patch, seen[-1][1]).mean() > 6)
        for stage, waits in delays.items():
            waits.append(1000 * (known_at[stage] - hidden_until))
    for stage, waits in delays.items():
        print(
            f"From uncovered to {stage}: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms"
        )


if __name__ == "__main__":
    main()
