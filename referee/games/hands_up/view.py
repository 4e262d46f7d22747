"""A game of Hands Up! at one moment, for showing."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.games.cards.film import FilmedGrab
from referee.games.cards.view import CardView
from rules.hands_up.game import HandsUpGame
from vision.observation import State


@dataclass(frozen=True)
class HandsUpView(CardView):
    game: HandsUpGame
    last_round: bool  # the draw piles are gone
    last_grab: FilmedGrab | None
    grabs: Mapping[int, FilmedGrab]  # of the latest verdicts, by entry

    @property
    def diamond_unseen(self) -> bool:
        return self.table.diamond is None or self.table.diamond.state is State.MISSING

    @property
    def busy(self) -> bool:
        """Whether a claim is being made or cleared up."""
        held = self.table.diamond and self.table.diamond.state is State.TAKEN
        return bool(self.claim or self.unclaimed or self.go_back or held) or self.waving is not None
