"""What a game starts from. A recording opens with this, so that it replays without any flags."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from calibration.decks.library import BUILTIN
from models.arrays import Box
from referee.storage.inputs import Input
from referee.storage.saves import SavedGame
from referee.storage.settings import Settings
from rules.errors import InputError
from rules.helps import Helps, helps_from_json, helps_to_json, with_easy
from rules.players import check_players
from rules.seats import Seats

RECORDING_VERSION = 5
_RECORDED = ("game", "players", "power", "area", "hints", "seats")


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
    helps: Helps = field(default_factory=dict)  # a resumed game keeps those that it began with

    @staticmethod
    def of_saved(saved: SavedGame) -> "Plan":
        """Raises InputError."""
        match saved.state:
            case {"players": list(players)}:
                deck = saved.state.get("deck")
                name = deck if isinstance(deck, str) else BUILTIN
                helps = helps_from_json(saved.state.get("helps"))
                return Plan(saved.game, check_players(players), name, saved=saved.state, helps=helps)
        raise InputError("this is not a saved game")

    @property
    def helps_in_force(self) -> Helps:
        """Raises InputError."""
        return self.helps if self.saved is None else helps_from_json(self.saved.get("helps"))

    def with_easy(self, names: Sequence[str]) -> "Plan":
        """For `--easy`. In a resumed game it also takes back their fines. Raises InputError."""
        if not names:
            return self
        helps = with_easy(self.helps_in_force, self.players, names)
        saved = self.saved and self.saved | {"helps": helps_to_json(helps.items())}
        return replace(self, helps=helps, saved=saved)

    def to_action(self) -> dict[str, Any]:
        """Without the deck's name, which could be a path."""
        return {
            "name": "start",
            "version": RECORDING_VERSION,
            **{name: getattr(self, name) for name in _RECORDED},
            "saved": self.saved and {name: part for name, part in self.saved.items() if name != "deck"},
            "helps": helps_to_json(self.helps.items()),
        }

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
                helps = helps_from_json(others.get("helps"))
                return Plan(game, names, BUILTIN, power, area, hints, saved, seats=seats, helps=helps)
            case {"name": "start"}:
                raise InputError("its start action is damaged")
        return None
