"""Questions that nobody answered. They neither score nor fine, and wait in the log (H25)."""

from dataclasses import dataclass, replace
from typing import Any

from models.arrays import Image
from rules.cards.events import Claim
from rules.cards.game import CardGame
from rules.cards.notation import Notation
from rules.errors import InputError

_KEPT = 50


@dataclass(frozen=True, eq=False)
class Waiting:
    number: int
    claim: Claim  # the verdict that accepting the offer gives
    portraits: tuple[Image, ...] = ()

    def answered(self, answer: object) -> Claim | None:
        if answer == "false-alarm":
            return self.claim.overrule(False)
        return self.claim if answer == "accept" else None


class Unanswered:
    def __init__(self, saved: object, notation: Notation) -> None:
        """Saved games before version 4 have none. Raises InputError."""
        if not isinstance(saved, list | None):
            raise InputError("the saved questions are damaged")
        self._notation = notation
        self._all = [_waiting(item, notation) for item in (saved or [])[-_KEPT:]]

    def add(self, claim: Claim, portraits: tuple[Image, ...]) -> None:
        number = self._all[-1].number + 1 if self._all else 0
        self._all = [*self._all[1 - _KEPT :], Waiting(number, claim, portraits)]

    def dismiss(self, question: Waiting) -> None:
        """Its number stays in use."""
        self._all = [
            replace(q, claim=replace(q.claim, round=None)) if q is question else q for q in self._all
        ]

    def open_in(self, game: CardGame) -> tuple[Waiting, ...]:
        """An answer that is undone puts its question back."""
        if not self._all:
            return ()
        answered = {(entry.claim.round, entry.claim.t) for entry in game.log}
        waiting = (
            q for q in self._all if q.claim.round is not None and (q.claim.round, q.claim.t) not in answered
        )
        return tuple(q for q in waiting if not any(map(game.is_won, q.claim.numbers)))

    def to_json(self) -> list[Any]:
        return [[question.number, self._notation.to_json(question.claim)] for question in self._all]


def _waiting(item: object, notation: Notation) -> Waiting:
    match item:
        case [int(number), event] if isinstance(claim := notation.from_json(event), Claim):
            return Waiting(number, claim)
    raise InputError(f"{item!r:.60} is not a saved question")
