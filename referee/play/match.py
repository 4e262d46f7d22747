"""A live game: it takes frames from a feed and inputs from one queue, and tells its listeners."""

import queue
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Generic, TypeAlias

from calibration.decks.deck_file import write_deck
from models.arrays import Image
from referee.play.events import Event
from referee.play.feats import Feats
from referee.play.feeds import Feed
from referee.play.logbook import Logbook
from referee.play.plan import Plan
from referee.play.saving import Saving
from referee.play.session import Session, V
from referee.sources.frame import Frame
from referee.storage.autosave import Autosave
from referee.storage.inputs import Input
from referee.storage.recording import LOSE_PICTURE, Recorder, recorded_deck
from referee.storage.saves import GameStore

Listener: TypeAlias = Callable[[Event], object]


class Match(Generic[V]):
    """`give` may be called from any thread, and all else from one. Without a `store`, nothing is saved."""

    def __init__(
        self,
        plan: Plan,
        session: Session[V],
        feed: Feed,
        store: GameStore | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        self.plan, self.feed, self.store = plan, feed, store
        self.listeners: list[Listener] = []
        self.frame: Image | None = None  # the latest
        self.watching = True  # False while the camera serves something else
        self._session, self._recorder = session, recorder
        self._view: V | None = None
        self._inputs: queue.SimpleQueue[Input] = queue.SimpleQueue()
        self._blind = False
        self._writer = Autosave()
        self.logbook = Logbook(plan, session) if feed.camera else None  # only a camera can be wrong
        if recorder:
            recorder.input(Input(0.0, action=plan.to_action()))
            if session.deck:
                self._writer.write(
                    "copy", partial(write_deck, recorded_deck(recorder.inputs_path), session.deck)
                )
        if store:
            saving = Saving(session, plan.deck, store, self._writer)
            saving.save_game()  # a resumed game may have been saved as finished
            self.listeners.append(saving)

    @property
    def view(self) -> V:
        self._view = self._view or self._session.view()
        return self._view

    def give(self, given: Input) -> None:
        """Its time is set when it is handled."""
        self._inputs.put(given)

    def step(self) -> None:
        """Take the newest frame, if there is one, and then the inputs."""
        if self.watching and (frame := self.feed.poll()):
            self._see(frame)
            for given in self.feed.inputs(self.view):
                self.give(given)
        elif not self._blind and not (self.watching and self.feed.usable):
            self._blind = True
            self._take(Input(self.feed.now(), action=LOSE_PICTURE))
        self.take_inputs()

    def take_inputs(self) -> None:
        while not self._inputs.empty():
            self._take(replace(self._inputs.get(), t=self.feed.now()))

    def finish(self) -> None:
        self._tell(self._session.finish(self.feed.now()))

    def feats(self) -> list[Feats]:
        return self._session.feats()

    @property
    def can_report(self) -> bool:
        return self.logbook is not None

    @property
    def choices(self) -> Plan:
        """The plan with whatever the players have changed since."""
        return self._session.choices(self.plan)

    def as_it_stands(self) -> Plan:
        """A plan that carries on from here."""
        return replace(self.choices, saved=self._session.snapshot()())

    def problems(self) -> list[str]:
        """What could not be written since the last call."""
        problems = self._writer.failures()
        if self._recorder and self._recorder.problem:
            problems.append(self._recorder.problem)
            self._recorder = None  # it writes nothing more, and closing it would wait for a stuck disk
        return problems

    def losses(self) -> list[str]:
        """After `close`: why something that was played is not on disk."""
        causes = (self._writer.unwritten, self._recorder.problem if self._recorder else None)
        return [cause for cause in causes if cause]

    def hand_over(self) -> GameStore | None:
        """Close, but keep the saved game locked for a match that carries on with it."""
        store, self.store = self.store, None
        self.close()
        return store

    def close(self) -> None:
        """Waits until all is written."""
        self._writer.close()
        if self._recorder:
            self._recorder.close()
        if self.store:
            self.store.close()

    def _see(self, frame: Frame) -> None:
        """A frame that the session does not want changes no ruling, so it is kept nowhere."""
        frame = self._recorder.timed(frame) if self._recorder else frame
        wanted = self._session.wants_frame(frame.t)
        frame = self._recorder.frame(frame) if self._recorder and wanted else frame
        self.frame, self._blind = frame.image, False
        events = self._session.see(frame.t, frame.image)
        if self.logbook and wanted:
            self.logbook.frame(frame, events)
        self._tell(events)

    def _take(self, given: Input) -> None:
        given = self._recorder.input(given) if self._recorder else given
        lost = given.action == LOSE_PICTURE
        events = self._session.lose_picture(given.t) if lost else self._session.handle(given)
        if self.logbook:
            self.logbook.input(given, events)
        self._tell(events)

    def _tell(self, events: list[Event]) -> None:
        self._view = None
        for event in events:
            for listener in self.listeners:
                listener(event)
