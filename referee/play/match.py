"""A live game: its session, with everything saved and recorded on the way in and out."""

import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from calibration.decks.deck import Deck
from calibration.decks.deck_file import write_deck
from calibration.decks.library import save_deck
from referee.games.hands_up.session import HandsUpSession
from referee.play.plan import Plan, recorded_deck
from referee.play.session import Event, Input
from referee.sources.frame import Frame
from referee.storage.autosave import Autosave
from referee.storage.recording import Recorder
from referee.storage.saves import GameStore


class Recordings:
    """One recording a game: NAME, then NAME-2 and so on. The first is made at once, to refuse a bad name."""

    def __init__(self, path: Path) -> None:
        self._unused: Recorder | None = Recorder(path)
        self._stem = self._unused.inputs_path.with_suffix("")

    def next(self) -> Recorder:
        first, self._unused = self._unused, None
        names = (Path(f"{self._stem}-{number}.mkv") for number in itertools.count(2))
        return first or Recorder(next(name for name in names if not name.exists()))

    def close(self) -> None:
        if self._unused:
            self._unused.close()
            self._unused.video_path.unlink(missing_ok=True)
            self._unused.inputs_path.unlink(missing_ok=True)


class Match:
    """Without a `store`, as in a demo, nothing is saved. Raises InputError if the plan cannot start."""

    def __init__(
        self,
        plan: Plan,
        deck: Deck | None,
        store: GameStore | None = None,
        recordings: Recordings | None = None,
    ) -> None:
        self.plan, self.store = plan, store
        self.session = plan.session(deck)
        self._deck = deck
        self._saved = (self.session.saved(), self.session.over)
        self._blind = False
        self._recorder = recordings.next() if recordings else None
        self._autosave = Autosave()
        if self._recorder:
            self._recorder.input(Input(0.0, action=plan.to_action()))
            if deck:
                self._autosave.write(partial(write_deck, recorded_deck(self._recorder.inputs_path), deck))
        if store and plan.saved:
            self._write_game(store)  # it may have been saved as finished

    def see(self, frame: Frame) -> list[Event]:
        frame = self._recorder.frame(frame) if self._recorder else frame
        self._blind = False
        return self._keep(self.session.see(frame.t, frame.image))

    def lose_picture(self, t: float) -> list[Event]:
        if self._blind:
            return []
        self._blind = True
        return self._keep(self.session.lose_picture(self._recorder.lose_picture(t) if self._recorder else t))

    def handle(self, given: Input) -> list[Event]:
        events = self.session.handle(self._recorder.input(given) if self._recorder else given)
        if self.store and isinstance(self.session, HandsUpSession) and self.session.deck is not self._deck:
            self._deck = self.session.deck
            self._autosave.write(partial(save_deck, self.plan.deck, self._deck))
        return self._keep(events)

    def finish(self, t: float) -> list[Event]:
        return self._keep(self.session.finish(t))

    def as_it_stands(self) -> Plan:
        """A plan that carries on from here."""
        plan = replace(self.plan, saved=self.session.saved())
        if isinstance(session := self.session, HandsUpSession):
            return replace(
                plan, power=session.ledger.game.power, area=session.centre.area, hints=session.hints
            )
        return plan

    def problems(self) -> list[str]:
        """What could not be written since the last call."""
        problems = self._autosave.failures()
        if self._recorder and self._recorder.problem:
            problems.append(self._recorder.problem)
            self._recorder = None  # it writes nothing more, and closing it would wait for a stuck disk
        return problems

    def hand_over(self) -> GameStore | None:
        """Close, but keep the saved game locked for a match that carries on with it."""
        store, self.store = self.store, None
        self.close()
        return store

    def close(self) -> None:
        """Waits until all is written."""
        self._autosave.close()
        if self._recorder:
            self._recorder.close()
        if self.store:
            self.store.close()

    def _keep(self, events: list[Event]) -> list[Event]:
        if not events or self.store is None:
            return events
        if (now := (self.session.saved(), self.session.over)) != self._saved:
            self._saved = now
            self._write_game(self.store)
        for event in events:
            if event["event"] == "verdict" and isinstance(self.session, HandsUpSession):
                ruling = self.session.judging.rulings.get(event["entry"])
                if ruling and ruling.jpeg:
                    self._autosave.write(partial(self.store.save_picture, ruling.index, ruling.jpeg))
        return events

    def _write_game(self, store: GameStore) -> None:
        state: dict[str, Any] = self._saved[0] | {"deck": self.plan.deck}
        self._autosave.write(partial(store.save, state, self._saved[1]))
