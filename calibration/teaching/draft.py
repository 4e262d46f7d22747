"""Keeps a teaching on disk until its deck is saved, so that one that was broken off can be carried on."""

import base64
import json
import os
from typing import Any

import numpy as np

from calibration.decks.names import is_path
from calibration.files import DamagedError, home, read_versioned, set_aside, write_atomically
from calibration.teaching.chart import Chart, Place, colours_in, declared_colours
from calibration.teaching.finding import Found
from calibration.teaching.lesson import Lesson
from calibration.teaching.shots import Shot, cells_of, steps_of
from calibration.teaching.spread import MOST_CARDS
from models.networks import CROP, run_reader
from rules.errors import InputError
from rules.faces import GameFaces
from vision.flatten import CLOSE_UP, CloseUp, Shape
from vision.pictures import decode_picture, encode_jpeg

VERSION = 2
MAX_BYTES = 20_000_000


class Draft:
    """Both ways of teaching in the window: from a spread, and from layouts. `name` is a `DECK` argument."""

    def __init__(self, name: str | None, faces: GameFaces) -> None:
        self.faces, self._name, self._path = faces, name, home() / f"teaching-{faces.game}.json"
        self.spread, self.layouts = Lesson(name), Lesson(name)
        self._kept = self._contents()
        self._ours = True  # False while the file is one that this program cannot read

    @property
    def cards(self) -> int:
        return len(self.spread.shown) + len(self.layouts.shown)

    def carry_on(self) -> None:
        """Takes up the teaching that was broken off, if there is one. Raises InputError."""
        try:
            if stored := read_versioned(self._path, VERSION, MAX_BYTES):
                self.spread, self.layouts = self._lessons(stored)
                self._kept = self._contents()
        except DamagedError as error:
            raise InputError(f"{error}; it was set aside as {set_aside(self._path).name}") from None
        except InputError:
            self._ours = False
            raise

    def keep(self) -> None:
        """Writes only what has changed since it was kept or discarded. Raises InputError."""
        if (contents := self._contents()) != self._kept and self.cards and self._ours:
            write_atomically(self._path, contents)
            self._kept = contents

    def discard(self) -> None:
        self._kept = self._contents()
        try:
            if self._ours and os.path.lexists(self._path):
                self._path.unlink()
        except OSError as error:
            raise InputError(f"{self._path}: cannot be removed: {error.strerror}") from None

    def start_afresh(self) -> None:
        self.spread, self.layouts = Lesson(self._name), Lesson(self._name)
        self.discard()

    def _contents(self) -> bytes:
        lessons = {"spread": _stored(self.spread), "layouts": _stored(self.layouts)}
        return json.dumps({"version": VERSION} | lessons).encode()

    def _lessons(self, stored: dict[str, Any]) -> tuple[Lesson, Lesson]:
        try:
            spread, layouts = (_lesson(stored[way], self._name, self.faces) for way in ("spread", "layouts"))
            return spread, layouts
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise DamagedError(f"{self._path}: is not a usable teaching") from None


def _stored(lesson: Lesson) -> dict[str, Any]:
    def entry(card: Found) -> dict[str, Any]:
        place = lesson.named.get(card)
        return {
            "jpeg": base64.b64encode(encode_jpeg(card.close_up.picture, 95)).decode(),
            "square": card.shape.square,
            "matrix": card.shape.matrix.tolist(),
            "place": place and vars(place),
            "left_out": card in lesson.left_out,
        }

    return {
        # A file must never decide where a deck is written.
        "name": None if is_path(lesson.name or "") else lesson.name,
        "colours": lesson.colours,
        "cards": [entry(card) for card in lesson.cards],
        "shots": {
            step: [entry(card) | {"cell": list(map(int, cell))} for cell, card in shot.cards.items()]
            for step, shot in lesson.shots.items()
        },
    }


def _lesson(stored: Any, name: str | None, faces: GameFaces) -> Lesson:
    earlier_name = str(stored["name"] or "")
    lesson = Lesson(name or (None if is_path(earlier_name) else earlier_name or None))
    lesson.colours = tuple(map(str, stored["colours"]))
    places = Chart(faces, colours_in(faces)).places
    answers = {place: place for place in (*places, *(Place(kind.name) for kind in faces.kinds))}

    def card(entry: Any) -> Found:
        found = _found(entry)
        if place := entry["place"]:
            further = tuple(map(tuple, place.get("further", ())))
            lesson.named[found] = answers[Place(place["kind"], place["colour"], place["count"], further)]
        # Version 1 gave a card of SET its text, which was empty if it was left out.
        if text := entry.get("card"):
            lesson.named[found] = Place.of(faces.parse(text), declared_colours(faces))
        if entry.get("left_out") or text == "":
            lesson.left_out.add(found)
        return found

    if len(lesson.colours) not in (0, colours_in(faces)) or len(stored["cards"]) > MOST_CARDS:
        raise ValueError
    lesson.cards += map(card, stored["cards"])
    for step, entries in stored["shots"].items():
        cells = [tuple(entry["cell"]) for entry in entries]
        if (
            step not in steps_of(faces)
            or not set(cells_of(step)).issuperset(cells)
            or len(set(cells)) < len(cells)
        ):
            raise ValueError
        lesson.shots[step] = Shot(step, dict(zip(cells, map(card, entries), strict=True)))
    return lesson


def _found(entry: Any) -> Found:
    picture = decode_picture(base64.b64decode(entry["jpeg"]), "a card", CLOSE_UP**2)
    matrix, square = np.array(entry["matrix"], float).reshape(3, 3), bool(entry["square"])
    usable = np.isfinite(matrix).all() and matrix[2, 2] and np.linalg.det(matrix)
    if picture.shape[:2] != (CLOSE_UP, CLOSE_UP) or not usable:
        raise ValueError
    close_up = CloseUp(picture, square)
    return Found(Shape(matrix, square), run_reader([close_up.card(CROP)]), close_up)
