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
        self._failing: dict[type, str] = {}  # a cause for each kind of error in the last round
        self._closing = False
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

    @property
    def unwritten(self) -> str | None:
        """After `close`: why something is lost, if it is."""
        return next(iter(self._failing.values()), None)

    def _run(self) -> None:
        last = False
        while not last:
            self._wake.wait(_RETRY if self._failing else None)
            self._wake.clear()
            last = self._closing
            with self._lock:
                jobs, self._jobs = self._jobs, {}
            failing: dict[type, str] = {}
            for file, job in jobs.items():
                if error := self._attempt(file, job):
                    failing.setdefault(type(error), _cause(error))
            for kind, cause in failing.items():
                if kind not in self._failing:
                    self._failures.put(cause)
            self._failing = failing

    def _attempt(self, file: Hashable, job: Callable[[], object]) -> Exception | None:
        try:
            job()
        except Exception as error:  # whatever is wrong with one file, the others must still be saved
            with self._lock:
                self._jobs.setdefault(file, job)
            return error
        return None


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"a file cannot be saved: {error!r:.200}"
