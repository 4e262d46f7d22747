from itertools import count

import cv2
import pytest

from rules.faces import Card
from tests.vision.cards.set_tables import dealt, set_deck, set_table
from vision.tracking.observer import Observer


@pytest.mark.parametrize("covered", [False, True], ids=["after the bare table", "under an arm"])
def test_a_similar_card_in_the_very_place_of_another_is_read_anew(covered):
    observer, clock, others = Observer(set_deck().recogniser), count(0, 0.2), dealt(5)

    def watch(frame, looks=15):
        seen = [observer.see(next(clock), frame) for _ in range(looks)][-1]
        return {card.seen.card for card in seen.cards if card.state.lying}

    first, second = (Card.parse(f"{kind}:green:1:solid", "set") for kind in ("oval", "squiggle"))
    watch(bare := set_table(others)[0])
    frame, (*_, spot) = set_table([*others, first])
    assert watch(frame) == {*others, first}
    arm = cv2.line(frame.copy(), spot.astype(int), (1280, 0), (130, 160, 210), 220)
    watch(arm, 1) if covered else watch(bare)
    assert watch(set_table([*others, second])[0]) == {*others, second}
