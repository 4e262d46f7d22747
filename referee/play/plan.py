"""What a game starts from. A recording opens with this, so that it replays without any flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from calibration.decks.library import BUILTIN
from models.arrays import Box
from referee.storage.inputs import Input
from referee.storage.saves import SavedGame
from referee.storage.settings import Settings
from rules.errors import InputError
from rules.players import check_players
from rules.seats import Seats

RECORDING_VERSION = 4
# Not the deck's name: it could be a path.
_RECORDED = ("game", "players", "power", "area", "hints", "saved", "seats")


@dataclass(frozen=True)
class Plan:
    """A game uses the choices that mean something to it."""

    game: str
    players: tuple[str, ...]
    deck: str = BUILTIN
    power: bool | None = None  # None: off, unless a power card is in view
    area: Box | None = None
    hints: bool = False
    saved: dict[str, Any] | None = None  # the game so far, if it is resumed
    camera: bool = True
    seats: tuple[tuple[int, float], ...] = ()  # where the players sat in the game before

    @staticmethod
    def of_saved(saved: SavedGame) -> "Plan":
        """Raises InputError."""
        match saved.state:
            case {"players": list(players)}:
                deck = saved.state.get("deck")
                name = deck if isinstance(deck, str) else BUILTIN
                return Plan(saved.game, check_players(players), name, saved=saved.state)
        raise InputError("this is not a saved game")

    def to_action(self) -> dict[str, Any]:
        return {"name": "start", "version": RECORDING_VERSION} | {n: getattr(self, n) for n in _RECORDED}

    @staticmethod
    def of_recording(inputs: Sequence[Input]) -> "Plan | None":
        """None unless the inputs open with a `start` action. Raises InputError."""
        match inputs[0].action if inputs else None:
            case {"name": "start", "version": int(version)} if version > RECORDING_VERSION:
                raise InputError("was recorded by a newer version of table-referee; update to replay it")
            case {
                "name": "start",
                "game": str(game),
                "players": list(players),
                "power": bool() | None as power,
                "area": area,
                "hints": bool(hints),
                "saved": dict() | None as saved,
                **others,
            }:
                names, area = check_players(players), Settings(area=area).area
                seats = Seats.of(len(names), others.get("seats", ())).known
                return Plan(game, names, BUILTIN, power, area, hints, saved, seats=seats)
            case {"name": "start"}:
                raise InputError("its start action is damaged")
        return None
