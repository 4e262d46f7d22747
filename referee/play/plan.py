"""What a game starts from. A recording opens with this, so that it replays without any flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from calibration.decks.deck import Deck
from calibration.decks.library import BUILTIN
from referee.games.hands_up.centre import Area
from referee.games.hands_up.ledger import Ledger
from referee.games.hands_up.session import HandsUpSession
from referee.games.tower.session import TowerSession
from referee.play.session import Input
from referee.storage.saves import SavedGame
from referee.storage.settings import Settings
from rules.errors import InputError
from rules.players import check_players

HANDS_UP, TOWER = GAMES = ("hands-up", "tower")
DEMO_SEEDS = {HANDS_UP: 1, TOWER: 0}  # well-lit scenes
AnySession: TypeAlias = HandsUpSession | TowerSession


@dataclass(frozen=True)
class Plan:
    game: str
    players: tuple[str, ...]
    deck: str = BUILTIN
    power: bool | None = None  # None: off, unless a power card is in view
    area: Area | None = None
    hints: bool = False
    saved: dict[str, Any] | None = None  # the game so far, if it is resumed

    def session(self, deck: Deck | None) -> AnySession:
        """Only Hands Up! needs the deck. Raises InputError if `saved` makes no sense."""
        if self.game == TOWER:
            return TowerSession(self.players) if self.saved is None else TowerSession.resume(self.saved)
        assert deck is not None
        if self.saved is None:
            return HandsUpSession(deck, self.players, self.power, self.area, self.hints)
        return HandsUpSession.resume(self.saved, deck, self.area, self.hints)

    def scores_so_far(self) -> tuple[int, ...] | None:
        """Of a saved game; None if nobody has claimed or built anything. Raises InputError."""
        if self.game == TOWER:
            session = TowerSession.resume(self.saved)
            return session.game.totals if session.can_undo else None
        game = Ledger.resume(self.saved).game
        return game.scores if game.log or any(game.scores) else None

    @staticmethod
    def of_saved(saved: SavedGame) -> "Plan":
        """Raises InputError."""
        match saved.state:
            case {"players": list(players)} if saved.game in GAMES:
                deck = saved.state.get("deck")
                name = deck if isinstance(deck, str) else BUILTIN
                return Plan(saved.game, check_players(players), name, saved=saved.state)
        raise InputError("this is not a saved game")

    def to_action(self) -> dict[str, Any]:
        """Without the deck's name, which could be a path: a recording has its own copy of the deck."""
        return {"name": "start"} | {name: value for name, value in vars(self).items() if name != "deck"}

    @staticmethod
    def of_recording(inputs: Sequence[Input]) -> "Plan | None":
        """None unless the inputs open with a `start` action. Raises InputError."""
        match inputs[0].action if inputs else None:
            case {
                "name": "start",
                "game": game,
                "players": list(players),
                "power": bool() | None as power,
                "area": area,
                "hints": bool(hints),
                "saved": dict() | None as saved,
            } if game in GAMES:
                return Plan(
                    game, check_players(players), BUILTIN, power, Settings(area=area).area, hints, saved
                )
            case {"name": "start"}:
                raise InputError("its start action is damaged")
        return None


def recorded_deck(inputs_path: Path) -> Path:
    """Where a recording keeps its deck, which later corrections then cannot change."""
    return inputs_path.with_suffix(".recorded.deck")
