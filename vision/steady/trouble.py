"""What is wrong with the picture and cannot be removed."""

import math
from collections.abc import Collection
from enum import StrEnum

_MEMORY = 1.5  # seconds; a passing fault is not worth a word
_RAISED, _DROPPED = 0.65, 0.3  # shares of the recent frames; apart, so that a warning does not blink


class Trouble(StrEnum):
    """In the order in which they are named: an earlier one can cause the later ones."""

    BLANK = "blank"
    DARK = "dark"
    FLICKER = "flicker"
    SHAKE = "shake"
    BLUR = "blur"


class TroubleMeter:
    def __init__(self) -> None:
        self.lasting: Trouble | None = None
        self._shares = dict.fromkeys(Trouble, 0.0)

    def note(self, seconds: float, faults: Collection[Trouble]) -> None:
        """A frame that stood for this long had these faults."""
        weight = 1 - math.exp(-min(seconds, _MEMORY / 3) / _MEMORY)
        for trouble, share in self._shares.items():
            self._shares[trouble] = share + weight * (float(trouble in faults) - share)
        self.lasting = next(
            (
                trouble
                for trouble, share in self._shares.items()
                if share > (_DROPPED if trouble is self.lasting else _RAISED)
            ),
            None,
        )
