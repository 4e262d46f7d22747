"""The label file of `referee teach --labels`, as people and spreadsheets save it."""

import csv
import io
import math
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from calibration.files import decode_text, read_limited
from rules.errors import InputError
from rules.hands_up.cards import COLOURED_KINDS, THEFT_KINDS, Card, tidy_kind

MAX_BYTES = 5_000_000
MAX_ROWS = 20_000
COLUMNS = ("path", "x", "y", "kind", "colour", "count")
_NO_CARD = ("ignore", "other", "none")
_BLANK = ("", "-", "n/a", "na", "#n/a", "nan", "null", "none")
_LINES_ABOVE_HEADER = 30


@dataclass(frozen=True)
class Label:
    """A point on a card, in fractions of the upright picture. `card` is None if it teaches nothing."""

    path: Path
    x: float
    y: float
    card: Card | None
    line: int


def read_labels(path: Path | str) -> list[Label]:
    """Every row, with its picture's path made usable from here. Raises InputError naming the line."""
    path = Path(path)
    data = read_limited(path, MAX_BYTES)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: is a spreadsheet; save it as CSV")
    labels: list[Label] = []
    for line, row in _rows(decode_text(data, str(path)), path):
        if len(labels) == MAX_ROWS:
            raise InputError(f"{path}: has more than the limit of {MAX_ROWS} rows")
        try:
            card = _card(row)
            if card is None and all(row[axis].lower() in _BLANK for axis in "xy"):
                continue  # only a note that the picture shows no cards
            picture = _picture(path.parent, row["path"])
            labels.append(Label(picture, _fraction(row, "x"), _fraction(row, "y"), card, line))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not labels:
        raise InputError(f"{path}: has no labelled cards below its header")
    return labels


def _rows(text: str, path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    lines = text.split("\n")
    above, delimiter, header = _find_header(lines, path)
    reader = csv.reader(io.StringIO("\n".join(lines[above:])), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            row = dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
            comment = bool(cells) and cells[0].startswith("#") and not row["kind"]
            if comment or not any(row[column] for column in COLUMNS) or _column(row["kind"]) == "kind":
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, line {above + reader.line_num}: has more cells than the header; "
                    f"put quotes around a value that contains {delimiter!r}"
                )
            yield above + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"{path}, line {above + reader.line_num}: {error}") from None


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its column names."""
    missing = list(COLUMNS)
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            header = [_column(cell) for cell in cells]
            missing = min(missing, [column for column in COLUMNS if column not in header], key=len)
            if missing:
                continue
            if twice := [column for column in COLUMNS if header.count(column) > 1]:
                raise InputError(f"{path}, line {number}: has two columns called {twice[0]}")
            return number, delimiter, header
    raise InputError(f"{path}: needs a header with {','.join(COLUMNS)}; found no {', '.join(missing)}")


def _column(cell: str) -> str:
    name = cell.strip().lstrip("# ").lower()
    return "colour" if name == "color" else name


def _card(row: dict[str, str]) -> Card | None:
    kind = tidy_kind(row["kind"])
    if not kind:
        raise InputError("the kind is empty; fill it in or remove the row")
    if kind in _NO_CARD:
        return None
    # What a kind does not have is ignored: people fill in "black" for Lights Out, or 1 for a camera.
    colour = row["colour"] if kind in COLOURED_KINDS and row["colour"].lower() not in _BLANK else None
    if kind not in THEFT_KINDS:
        return Card(kind, colour)
    count = _number(row["count"])
    if count not in (1, 2, 3):
        raise InputError(f"a {kind} card needs a count of 1, 2 or 3, not {row['count']!r:.40}")
    return Card(kind, colour, int(count))


def _fraction(row: dict[str, str], axis: str) -> float:
    text = row[axis]
    value = _number(text[:-1]) / 100 if text.endswith("%") else _number(text)
    if not 0 <= value <= 1:
        raise InputError(f"{axis} must be a fraction of the picture from 0 to 1, not {text!r:.40}")
    return value


def _number(text: str) -> float:
    # No value here reaches a thousand, so a comma can only be a decimal one.
    try:
        return float(text.lstrip("'").replace(",", "."))
    except ValueError:
        return math.nan


def _picture(folder: Path, text: str) -> Path:
    if not text:
        raise InputError("the path of the picture is empty")
    text = text.replace("\\", "/")
    # macOS and other systems store the same accent in different ways.
    spellings = [folder / name for name in (text, *(unicodedata.normalize(f, text) for f in ("NFC", "NFD")))]
    return next(filter(os.path.exists, spellings), spellings[0])
