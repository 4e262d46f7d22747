"""The file of keys, clicks and actions that `--record` writes and `replay --inputs` reads."""

import json
import math
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calibration.files import read_limited
from referee.storage.json_lines import json_objects
from rules.errors import InputError

MAX_BYTES = 20_000_000
_KEY_ALIASES = {"esc": "escape", "spacebar": "space", "": "space"}
_WHOLE_NUMBERS, _SWITCHES = (
    ("seat", "entry", "total", "thieves"),
    ("valid", "taken", "keep", "central", "power"),
)
_TRUTHS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


@dataclass(frozen=True)
class Input:
    """One thing the operator did at `t` seconds on the video's clock.

    Exactly one of `key`, `click` and `action` is set. Positions are fractions of the picture.
    An action is a choice made in a menu, such as `{"name": "set-total", "seat": 0, "total": 12}`.
    """

    t: float = 0.0
    key: str | None = None
    click: tuple[float, float] | None = None
    action: dict[str, Any] | None = None


def read_inputs(path: Path | str) -> list[Input]:
    """The inputs in order of time; those at the same time keep the file's order."""
    inputs = []
    for place, line in json_objects(read_limited(Path(path), MAX_BYTES), str(path)):
        try:
            inputs.append(input_of(line))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return sorted(inputs, key=lambda given: given.t)


def input_line(given: Input) -> str:
    """One line of the file, without its newline. Numbers keep every digit, so a replay is exact."""
    return json.dumps(input_json(given))


def input_json(given: Input) -> dict[str, Any]:
    return {name: value for name, value in vars(given).items() if value is not None}


def input_of(line: dict[str, Any]) -> Input:
    """Raises InputError."""
    t = _number(line.get("t"))
    if not 0 <= t < math.inf:
        raise InputError(f'"t" must be the time in seconds, from 0, not {line.get("t")!r:.60}')
    if sum(name in line for name in ("key", "click", "action")) != 1:
        raise InputError('needs exactly one of "key", "click" and "action"')
    if "key" in line:
        return Input(t, key=_key(line["key"]))
    return (
        Input(t, click=_point("click", line["click"]))
        if "click" in line
        else Input(t, action=_action(line["action"]))
    )


def _key(value: object) -> str:
    if type(value) not in (str, int) or value == "":
        raise InputError(f'"key" must be a name such as "space" or "1", not {value!r:.60}')
    key = unicodedata.normalize("NFKC", str(value)).strip().lower()
    if key.endswith(".") and key[:-1].isalnum():  # would be an unknown key, and silently do nothing
        raise InputError(f"there is no key {key!r:.60}; remove the full stop")
    return _KEY_ALIASES.get(key, key)


def _point(name: str, value: object) -> tuple[float, float]:
    point = [_number(part) for part in value] if isinstance(value, list) else []
    if len(point) != 2 or not all(0 <= part <= 1 for part in point):
        raise InputError(f'"{name}" must be [x, y] in fractions from 0 to 1, not {value!r:.60}')
    return point[0], point[1]


def _action(value: object) -> dict[str, Any]:
    action = {name.strip().lower(): part for name, part in value.items()} if isinstance(value, dict) else {}
    if not isinstance(action.get("name"), str):
        raise InputError(f'"action" must be an object with a "name", not {value!r:.60}')
    return {name: _field(name, part) for name, part in action.items()}


def _field(name: str, value: object) -> object:
    """Numbers and truths may be written as text, as spreadsheets and people do."""
    if value is None:
        return None
    if name in _WHOLE_NUMBERS:
        if not _number(value).is_integer():
            raise InputError(f'"{name}" must be a whole number, not {value!r:.60}')
        return int(_number(value))
    if name in _SWITCHES:
        if (truth := _TRUTHS.get(str(value).strip().lower())) is None:
            raise InputError(f'"{name}" must be true or false, not {value!r:.60}')
        return truth
    if name in ("name", "call") and isinstance(value, str):
        return value.strip().lower()
    return list(_point(name, value)) if name == "at" else value


def _number(value: object) -> float:
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return math.nan
