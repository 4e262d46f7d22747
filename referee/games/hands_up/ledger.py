"""The book of a game: every step can be undone, and every verdict corrected."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from referee.play.session import Event
from rules.errors import InputError
from rules.hands_up import game as hands_up
from rules.hands_up.game import Claim, CountThieves, Entry, Flip, GameEvent, SetPower, SetTotal
from rules.history import History


class Ledger:
    """Each change gives the events that announce it, or raises InputError and changes nothing."""

    def __init__(
        self, players: Iterable[str], power: bool, history: History[GameEvent] | None = None
    ) -> None:
        self.history: History[GameEvent] = history or History()
        self._first_power = power
        self.game = hands_up.play(players, power, self.history.events)

    @staticmethod
    def resume(saved: object) -> "Ledger":
        match saved:
            case {"game": "hands-up", "players": list(players), "power": bool(power), "history": history}:
                steps = History.from_json(history, hands_up.event_from_json)
                hands_up.play(
                    players, power, (event for _, event in steps.steps)
                )  # undone steps must be sound too
                return Ledger(players, power, steps)
        raise InputError("this is not a saved game of Hands Up!")

    def saved(self) -> dict[str, Any]:
        history = self.history.to_json(hands_up.event_to_json)
        return {
            "game": "hands-up",
            "players": list(self.game.players),
            "power": self._first_power,
            "history": history,
        }

    def entry(self, index: object) -> Entry | None:
        return next((entry for entry in self.game.log if entry.index == index), None)

    def start_with(self, power: bool) -> None:
        """Set the mode from the power card. That is no step of the game, so it is not undone."""
        self._first_power = power
        self._turn_to(self.history)

    def add(self, t: float, event: GameEvent) -> list[Event]:
        self._turn_to(self.history.add(event))
        match event:
            case Flip():
                return [{"t": t, "event": "round", "number": self.game.round}]
            case Claim():
                return [self._announce(t, self.game.log[-1])]
            case SetTotal():
                return [
                    {"t": t, "event": "total", "player": self.game.players[event.seat], "total": event.total}
                ]
            case SetPower():
                return [{"t": t, "event": "power", "power": "on" if event.power else "off"}]
            case CountThieves():
                return [
                    {
                        "t": t,
                        "event": "thieves",
                        "player": self.game.players[event.seat],
                        "thieves": event.thieves,
                    }
                ]

    def amend(self, t: float, index: int, claim: Claim) -> list[Event]:
        before = self.entry(index)
        if before is None or before.claim == claim:
            return []
        self._turn_to(self.history.replace(index, claim))
        if claim == replace(before.claim, bonus_taken=claim.bonus_taken):
            return [{"t": t, "event": "bonus", "entry": index, "taken": claim.bonus_taken}]
        return [self._announce(t, entry) for entry in self.game.log if entry.index == index]

    def undo(self, t: float) -> list[Event]:
        return self._step(t, "undo", self.history.undo())

    def redo(self, t: float) -> list[Event]:
        return self._step(t, "redo", self.history.redo())

    def end(self, t: float) -> Event:
        game = self.game
        scores = dict(zip(game.players, game.scores, strict=True))
        return {
            "t": t,
            "event": "end",
            "scores": scores,
            "winners": [game.players[seat] for seat in game.winners],
        }

    def _step(self, t: float, name: str, history: History[GameEvent]) -> list[Event]:
        if history.done == self.history.done:
            return []
        self._turn_to(history)
        return [{"t": t, "event": name}]

    def _turn_to(self, history: History[GameEvent]) -> None:
        self.game = hands_up.play(self.game.players, self._first_power, history.events)
        self.history = history

    def _announce(self, t: float, entry: Entry) -> Event:
        claim = entry.claim
        overruled_to = (
            "ok" if claim.result == "valid" else "overruled" if claim.reason in ("ok", "unreadable") else None
        )
        return {
            "t": t,
            "event": "verdict",
            "result": claim.result,
            "type": claim.type,
            "reason": (claim.overruled and overruled_to) or claim.reason,
            "player": None if claim.seat is None else self.game.players[claim.seat],
            "cards": [str(card) if card else "unsure" for card in claim.cards],
            "entry": entry.index,
            "points": entry.points,
            "void": entry.void,
            "assisted": claim.assisted,
        }
