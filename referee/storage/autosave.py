"""Writes a game's files in the background, so that a slow or full disk never holds up the window."""

import queue
import threading
from collections.abc import Callable, Hashable

from rules.errors import InputError

_RETRY = 5.0  # seconds between attempts while the disk fails


class Autosave:
    """Each file has one job at a time: a newer one replaces it, and one that failed is tried again."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Callable[[], object]] = {}
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._failures: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._failing = self._closing = False
        self._writer = threading.Thread(target=self._run, name="save", daemon=True)
        self._writer.start()

    def write(self, file: Hashable, job: Callable[[], object]) -> None:
        with self._lock:
            self._jobs[file] = job
        self._wake.set()

    def failures(self) -> list[str]:
        """What went wrong since the last call. A disk that stays full is reported once."""
        return [self._failures.get() for _ in range(self._failures.qsize())]

    def close(self) -> None:
        """Makes a last attempt at all that is unwritten."""
        self._closing = True
        self._wake.set()
        self._writer.join()

    def _run(self) -> None:
        last = False
        while not last:
            self._wake.wait(_RETRY if self._failing else None)
            self._wake.clear()
            last = self._closing
            with self._lock:
                jobs, self._jobs = self._jobs, {}
            errors = [error for file, job in jobs.items() if (error := self._attempt(file, job))]
            if errors and not self._failing:
                self._failures.put(errors[0])
            self._failing = bool(errors)

    def _attempt(self, file: Hashable, job: Callable[[], object]) -> str | None:
        try:
            job()
        except InputError as error:
            with self._lock:
                self._jobs.setdefault(file, job)
            return str(error)
        return None
