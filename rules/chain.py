"""A list that never changes, and grows by one item in constant time."""

from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)
Item = TypeVar("Item")


class Chain(Generic[T]):
    """Each chain shares all its earlier items with the one that it grew from."""

    __slots__ = ("_before", "_last", "_length")
    _before: "Chain[T]"
    _last: T

    def __init__(self) -> None:
        self._length = 0

    def plus(self: "Chain[Item]", item: Item) -> "Chain[Item]":
        longer: Chain[Item] = Chain()
        longer._before, longer._last, longer._length = self, item, self._length + 1
        return longer

    @property
    def last(self) -> T | None:
        return self._last if self._length else None

    def without_last(self) -> "Chain[T]":
        return self._before if self._length else self

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[T]:
        link = self
        while link._length:
            yield link._last
            link = link._before

    def __iter__(self) -> Iterator[T]:
        return reversed(list(reversed(self)))

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Chain) and list(reversed(self)) == list(reversed(other)))

    def __repr__(self) -> str:
        return f"Chain({list(self)!r})"
