"""The history of a game of Kaartenhuis."""

from referee.games.tower.events import Collapsed, RanOutOfCards, RoundReplayed, StoreyStood
from referee.play.book import Book
from referee.play.events import Event, TotalSet, Undone
from referee.play.plan import Plan
from referee.words.catalogue import say
from rules.errors import InputError
from rules.history import History, Step
from rules.tower.game import Built, Ending, SetTotal, TowerEvent, TowerGame, event_from_json

NAME = "tower"


class TowerBook(Book[TowerEvent, TowerGame]):
    @staticmethod
    def of(plan: Plan) -> "TowerBook":
        """Raises InputError."""
        match plan.saved:
            case None:
                return TowerBook(History(TowerGame.new(plan.players, plan.helps)))
            case {"game": game, "players": list(players), "history": steps} if game == NAME:
                empty: History[TowerEvent, TowerGame] = History(TowerGame.new(players, plan.helps_in_force))
                return TowerBook(empty.with_saved(steps, event_from_json))
        raise InputError("this is not a saved game of Kaartenhuis")

    @property
    def last_call(self) -> tuple[int, TowerEvent, TowerGame] | None:
        """With its index, and the game before it."""
        return self.history.latest(lambda event: not isinstance(event, SetTotal))

    def add(self, t: float, event: TowerEvent) -> list[Event]:
        before, self.history = self.game, self.history.add(event)
        return [_told(t, before, event)]

    def overrule(self, t: float, event: TowerEvent) -> list[Event]:
        if self.last_call is None or self.last_call[1] == event:
            return []
        index, old, before = self.last_call
        self.history = self.history.replace(index, event)
        return [Undone(t, *_described(old)), _told(t, before, event)]

    def take_back(self, t: float, storeys: int) -> list[Event]:
        """Unlike an undo, this keeps the totals that the players have corrected since."""
        events = self.history.events
        first = [index for index, event in enumerate(events) if isinstance(event, Built)][-storeys]
        while len(self.history) > first:
            self.history = self.history.undo()
        for event in events[first:]:
            if isinstance(event, SetTotal):
                self.history = self.history.add(event)
        return [Undone(t, *_described(Built()))] * storeys

    def describe(self, step: Step[TowerEvent, TowerGame]) -> tuple[str, str]:
        return ("overrule", say("the change of a call")) if step.replaced else _described(step.event)


def _described(event: TowerEvent) -> tuple[str, str]:
    if isinstance(event, SetTotal):
        return "total", say("the changed score")
    if isinstance(event, Built):
        return "storey", say("the last storey")
    fell = event.ending in (Ending.COLLAPSE, Ending.ACCIDENT)
    return ("collapse", say("the collapse")) if fell else (event.ending.value, say("the end of the round"))


def _told(t: float, before: TowerGame, event: TowerEvent) -> Event:
    if isinstance(event, SetTotal):
        return TotalSet(t, before.players[event.seat], event.total)
    builder, storey = before.players[before.turn or 0], before.height + 1
    if isinstance(event, Built):
        return StoreyStood(t, builder, storey, before.stake)
    if event.ending in (Ending.COLLAPSE, Ending.ACCIDENT):
        return Collapsed(t, builder if event.ending is Ending.COLLAPSE else None, storey)
    return RoundReplayed(t) if event.ending is Ending.REPLAY else RanOutOfCards(t)
