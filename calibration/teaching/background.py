"""Work on a thread of its own, so that a window stays alive."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Generic, TypeVar

from calibration.decks.deck import Progress

T = TypeVar("T")


class Background(Generic[T]):
    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.progress = 0.0  # 0-1
        self._cancelled = threading.Event()
        self._worker = ThreadPoolExecutor(1, "teaching")
        self._result = self._worker.submit(work, self._report)
        self._worker.shutdown(wait=False)

    @property
    def done(self) -> bool:
        return self._result.done()

    def result(self) -> T:
        """Waits for it, and raises whatever the work raised."""
        return self._result.result()

    def cancel(self) -> None:
        self._cancelled.set()
        self._worker.shutdown()

    def _report(self, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self.progress = done / total
