"""Shares slow work between two threads. The models and OpenCV let go of the interpreter's lock."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


def on_two_cores(work: Callable[[Given], Made], items: Iterable[Given]) -> Generator[Made, None, None]:
    """The results in order. Once it is closed, the work that has not begun is dropped."""
    pool = ThreadPoolExecutor(2)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
