"""Reading JSON Lines as people and their tools save them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from calibration.files import decode_text
from rules.errors import InputError

_BETWEEN = re.compile(r"(?:[\s,\[\]]|(?:#|//|```).*)*+")


def json_objects(data: bytes, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object with its place ("NAME, line 3"), its field names in lower case and null fields dropped.

    Blank lines, comment lines, objects spread over lines and an array around them all are accepted.
    """
    text = decode_text(data, name)
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while (between := _BETWEEN.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, between.end())
        start = between.end()
        place = f"{name}, line {line}"
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"{error.msg}, at line {error.lineno}, column {error.colno}"
            raise InputError(f"{place}: is not a complete JSON object: {cause}") from None
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            shown = text[start : start + 80].partition("\n")[0]
            raise InputError(f"{place}: {shown!r} is not a complete JSON object")
        yield place, {key.strip().lower(): field for key, field in value.items() if field is not None}
