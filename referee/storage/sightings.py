"""Writes what the camera saw as JSON, and reads it back to the last digit. Reports hold this format.

A sighting is a frozen dataclass, written by the names of its fields. Only those that are not the very
objects of the sighting before are written, so what stayed the same object does so when it is read, and the
game relies on that. A field that a later release adds needs a default, and one that it drops is skipped.
"""

import math
import types
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from rules.errors import InputError
from rules.faces import Card

# Pixels and advice for another look, which no ruling needs, and what stands in for them.
_LEFT_OUT = {
    "crop": np.zeros((1, 1, 3), np.uint8),
    "features": np.zeros(0, np.float32),
    "close_up": None,
    "hint": None,
}
_SHAPES = {"matrix": (3, 3), "drift": (3, 3), "tip": (2,), "at": (2,)}
_NUMBER = "track"  # an item of a list that has this field is written against the earlier one of that number
_ABSENT = object()


def to_json(new: Any, old: Any = None) -> Any:
    if isinstance(new, Card):
        return [str(new), new.game]
    if isinstance(new, Enum):
        return new.name
    if isinstance(new, np.ndarray | np.generic):
        return new.tolist()
    if isinstance(new, tuple):
        known = _numbered(old)
        return [to_json(item, known.get(getattr(item, _NUMBER, None))) for item in new]
    if not is_dataclass(new):
        return new
    kind: Any = type(new)
    pairs = ((name, getattr(new, name), getattr(old, name, _ABSENT)) for name in _types(kind))
    return {name: to_json(now, was) for name, now, was in pairs if now is not was or name == _NUMBER}


def from_json(kind: type, value: object, old: object = None) -> Any:
    """Raises InputError."""
    try:
        return _read(kind, value, old)
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError) as error:
        raise InputError(f"what the camera saw is damaged: {error!s:.120}") from None


def _read(kind: Any, value: Any, old: Any, name: str = "") -> Any:
    if get_origin(kind) in (types.UnionType, Union):
        return _either(get_args(kind), value, old, name)
    if kind is Card:
        return Card.parse(*value)
    if get_origin(kind) is tuple:
        return _items(get_args(kind), value, _numbered(old))
    if kind in (int, float, bool, str):
        return _plain(kind, value)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind[value]
    return _object(kind, value, old) if is_dataclass(kind) else _array(value, name)


def _either(kinds: tuple[Any, ...], value: Any, old: Any, name: str) -> Any:
    if value is None and types.NoneType in kinds:
        return None
    *others, last = (kind for kind in kinds if kind is not types.NoneType)
    return _read(next((kind for kind in others if value in kind.__members__), last), value, old, name)


def _items(kinds: tuple[Any, ...], value: Any, known: dict[Any, Any]) -> tuple[Any, ...]:
    each = kinds[:1] * len(value) if kinds[-1] is ... else kinds
    return tuple(
        _read(kind, item, known.get(item.get(_NUMBER)) if known else None)
        for kind, item in zip(each, value, strict=True)
    )


def _plain(kind: type, value: Any) -> Any:
    if not isinstance(value, str if kind is str else int | float) or (
        isinstance(value, float) and math.isnan(value)
    ):
        raise ValueError(f"{value!r:.60} is no {kind.__name__}")
    return kind(value)


def _array(value: Any, name: str) -> Any:
    array = np.array(value, np.float64)
    if array.shape != _SHAPES.get(name, array.shape) or not np.isfinite(array).all():
        raise ValueError(f"{value!r:.60} is no {name}")
    return array


def _object(kind: Any, value: Any, old: Any) -> Any:
    known = _types(kind)
    given = {n: _read(known[n], part, getattr(old, n, None), n) for n, part in value.items() if n in known}
    if old is None:
        return kind(**given, **{f.name: _LEFT_OUT[f.name] for f in fields(kind) if f.name in _LEFT_OUT})
    return replace(old, **given) if given.keys() - {_NUMBER} else old


def _numbered(items: object) -> dict[Any, Any]:
    each = items if isinstance(items, tuple) else ()
    return {getattr(item, _NUMBER): item for item in each if hasattr(item, _NUMBER)}


@cache
def _types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.name not in _LEFT_OUT}
