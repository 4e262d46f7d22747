"""The file of keys, clicks and actions that `--record` writes and `replay --inputs` reads."""

import json
import math
import unicodedata
from pathlib import Path
from typing import Any

from calibration.files import read_limited
from referee.play.session import Input
from referee.storage.json_lines import json_objects
from rules.errors import InputError

MAX_BYTES = 20_000_000
_KEY_ALIASES = {"esc": "escape", "spacebar": "space", "": "space"}


def read_inputs(path: Path | str) -> list[Input]:
    """The inputs in order of time; those at the same time keep the file's order."""
    inputs = []
    for place, line in json_objects(read_limited(Path(path), MAX_BYTES), str(path)):
        try:
            inputs.append(_input(line))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return sorted(inputs, key=lambda given: given.t)


def input_line(given: Input) -> str:
    """One line of the file, without its newline. Numbers keep every digit, so a replay is exact."""
    return json.dumps({name: value for name, value in vars(given).items() if value is not None})


def _input(line: dict[str, Any]) -> Input:
    t = _number(line.get("t"))
    if not 0 <= t < math.inf:
        raise InputError(f'"t" must be the time in seconds, from 0, not {line.get("t")!r:.60}')
    if sum(name in line for name in ("key", "click", "action")) != 1:
        raise InputError('needs exactly one of "key", "click" and "action"')
    if "key" in line:
        if type(line["key"]) not in (str, int) or line["key"] == "":
            raise InputError(f'"key" must be a name such as "space" or "1", not {line["key"]!r:.60}')
        key = unicodedata.normalize("NFKC", str(line["key"])).strip().lower()
        if key.endswith(".") and key[:-1].isalnum():  # would be an unknown key, and silently do nothing
            raise InputError(f"there is no key {key!r:.60}; remove the full stop")
        return Input(t, key=_KEY_ALIASES.get(key, key))
    if "click" in line:
        point = [_number(part) for part in line["click"]] if isinstance(line["click"], list) else []
        if len(point) != 2 or not all(0 <= part <= 1 for part in point):
            raise InputError(f'"click" must be [x, y] in fractions from 0 to 1, not {line["click"]!r:.60}')
        return Input(t, click=(point[0], point[1]))
    if not isinstance(line["action"], dict) or not isinstance(line["action"].get("name"), str):
        raise InputError(f'"action" must be an object with a "name", not {line["action"]!r:.60}')
    return Input(t, action=line["action"])


def _number(value: object) -> float:
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return math.nan
