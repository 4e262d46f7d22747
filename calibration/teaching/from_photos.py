"""Teaching shots from photos: one for each kind that has counts, and perhaps one of the special cards."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from calibration.teaching.face_checks import Faces
from calibration.teaching.finding import look
from calibration.teaching.shots import SPECIALS, Fault, Shot, steps_of
from calibration.teaching.sorting import sort_shot
from rules.errors import InputError
from rules.faces import GameFaces
from vision.cards.reading import LONGEST_SIDE
from vision.pictures import read_picture


def shots_from_photos(faces: GameFaces, paths: Sequence[Path], insist: bool = False) -> list[Shot]:
    """A shot for each photo, with its problems. With `insist`, faulty shots guide the later ones too."""
    steps = steps_of(faces)
    kinds = [step for step in steps if step != SPECIALS]
    if len(paths) not in (len(kinds), len(steps)):
        numbers = " or ".join(map(str, dict.fromkeys((len(kinds), len(steps)))))
        specials = ", and any specials" if SPECIALS in steps else ""
        raise InputError(f"give {numbers} photos, not {len(paths)}: {', '.join(kinds)}{specials}")
    shots: list[Shot] = []
    for step, path in zip(steps, paths, strict=False):
        frame = read_picture(path, LONGEST_SIDE)
        shots.append(sort_shot(frame, look(frame), step, [s for s in shots if insist or not s.problems]))
    good = [shot for shot in shots if not shot.problems]
    return [_with_hindsight(shot, good) if shot in good else shot for shot in shots]


def _with_hindsight(shot: Shot, good: Sequence[Shot]) -> Shot:
    """A card of another kind shows up better once the shot of that kind is known."""
    problems = Faces(shot.step, shot.cards, good).problems()
    return replace(shot, problems=tuple(p for p in problems if p.fault is Fault.WRONG_KIND))
