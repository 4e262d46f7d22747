"""Writes a game's files in the background, so that a slow or full disk never holds up the window."""

import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from rules.errors import InputError


class Autosave:
    def __init__(self) -> None:
        self._writer = ThreadPoolExecutor(1, "save")
        self._failures: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._failing = False

    def write(self, job: Callable[[], object]) -> None:
        """Jobs run in the order given."""
        self._writer.submit(self._attempt, job)

    def failures(self) -> list[str]:
        """What went wrong since the last call. A disk that stays full is reported once."""
        return [self._failures.get() for _ in range(self._failures.qsize())]

    def close(self) -> None:
        self._writer.shutdown()

    def _attempt(self, job: Callable[[], object]) -> None:
        try:
            job()
        except InputError as error:
            if not self._failing:
                self._failures.put(str(error))
            self._failing = True
        else:
            self._failing = False
