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
from rules.faces import FIRST_GAME, Attribute, Card, GameFaces, Value, faces_of, tidy_kind

MAX_BYTES = 5_000_000
MAX_ROWS = 20_000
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


def columns_of(game: str = FIRST_GAME) -> tuple[str, ...]:
    return ("path", "x", "y", "kind", *(attribute.name for attribute in faces_of(game).attributes))


def read_labels(path: Path | str, game: str = FIRST_GAME) -> list[Label]:
    """Every row, with its picture's path made usable from here. Raises InputError naming the line."""
    path, faces = Path(path), faces_of(game)
    data = read_limited(path, MAX_BYTES)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: is a spreadsheet; save it as CSV")
    labels: list[Label] = []
    for line, row in _rows(decode_text(data, str(path)), path, columns_of(game)):
        if len(labels) == MAX_ROWS:
            raise InputError(f"{path}: has more than the limit of {MAX_ROWS} rows")
        try:
            card = _card(row, faces)
            if card is None and all(row[axis].lower() in _BLANK for axis in "xy"):
                continue  # only a note that the picture shows no cards
            picture = _picture(path.parent, row["path"])
            labels.append(Label(picture, _fraction(row, "x"), _fraction(row, "y"), card, line))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not labels:
        raise InputError(f"{path}: has no labelled cards below its header")
    return labels


def _rows(text: str, path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, dict[str, str]]]:
    lines = text.split("\n")
    above, delimiter, header = _find_header(lines, path, columns)
    reader = csv.reader(io.StringIO("\n".join(lines[above:])), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            row = dict.fromkeys(columns, "") | dict(zip(header, cells, strict=False))
            comment = bool(cells) and cells[0].startswith("#") and not row["kind"]
            if comment or not any(row[column] for column in columns) or _column(row["kind"]) == "kind":
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, line {above + reader.line_num}: has more cells than the header; "
                    f"put quotes around a value that contains {delimiter!r}"
                )
            yield above + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"{path}, line {above + reader.line_num}: {error}") from None


def _find_header(lines: list[str], path: Path, columns: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its column names."""
    missing = list(columns)
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            header = [_column(cell) for cell in cells]
            missing = min(missing, [column for column in columns if column not in header], key=len)
            if missing:
                continue
            if twice := [column for column in columns if header.count(column) > 1]:
                raise InputError(f"{path}, line {number}: has two columns called {twice[0]}")
            return number, delimiter, header
    raise InputError(f"{path}: needs a header with {','.join(columns)}; found no {', '.join(missing)}")


def _column(cell: str) -> str:
    name = cell.strip().lstrip("# ").lower()
    return "colour" if name == "color" else name


def _card(row: dict[str, str], faces: GameFaces) -> Card | None:
    kind = tidy_kind(row["kind"])
    if not kind:
        raise InputError("the kind is empty; fill it in or remove the row")
    if kind in _NO_CARD:
        return None
    # What a kind does not have is ignored: people fill in "black" for Lights Out, or 1 for a camera.
    return faces.card(kind, {own.name: _value(own, row[own.name], kind) for own in faces.attributes_of(kind)})


def _value(attribute: Attribute, cell: str, kind: str) -> Value | None:
    if not attribute.values:
        return None if cell.lower() in _BLANK else cell
    spelt = next((value for value in attribute.values if value == _number(cell)), attribute.read(cell))
    try:
        return attribute.checked(spelt, kind)
    except InputError as error:
        raise InputError(f"{error}, not {cell!r:.40}") from None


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
