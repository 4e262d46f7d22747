"""Sorts cards into rows and columns, however the camera leans and however untidily they lie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import TypeAlias

import numpy as np

from calibration.advice import typical_stretch
from models.arrays import Floats, Points
from vision.flatten import Shape

Cell: TypeAlias = tuple[int, int]  # row, column

COLUMNS = 3
_SLACK = 0.4  # how far from its place a card may lie, in grid steps
_ORIGINS = 7


@dataclass(frozen=True)
class Placement:
    """One way to read the cards as a grid."""

    turns: int  # quarter turns between the layout and the picture
    cells: dict[Cell, int]  # each card's position among the shapes
    strays: dict[int, Points]  # the other cards, each with its row and column as fractions


def placements(shapes: Sequence[Shape], rows: int) -> list[Placement]:
    """Every turn and shift of a `rows` x 3 grid that holds the most cards. The faces tell which."""
    if not shapes:
        return []
    spots = _lattice(shapes)
    found = []
    for turns in range(4):
        placed = _on_lattice(spots)
        for top, left in product(range(-rows - 1, 3), range(-COLUMNS - 1, 3)):
            cells = {
                (row - top, column - left): i
                for (row, column), i in placed.items()
                if 0 <= row - top < rows and 0 <= column - left < COLUMNS
            }
            strays = {i: spots[i] - (top, left) for i in range(len(shapes)) if i not in cells.values()}
            found.append(Placement(turns, dict(sorted(cells.items())), strays))
        spots = spots[:, ::-1] * (1, -1)
    most = max(len(placement.cells) for placement in found)
    return [placement for placement in found if len(placement.cells) == most]


def _lattice(shapes: Sequence[Shape]) -> Points:
    """Each card's row and column, as fractions, on the lattice that suits the most cards."""
    # Sizes give the perspective away, unless a card of another size misleads us: so try both.
    views = [shapes, _from_above(shapes)] if len(shapes) > 3 else [shapes]
    fits = []
    for view in views:
        points = np.array([shape.centre for shape in view]) @ np.linalg.inv(typical_stretch(view))
        fits += [_fit(points - origin, steps) for origin, steps in _guesses(points)]
    return max(fits, key=lambda fit: fit[0])[1]


def _from_above(shapes: Sequence[Shape]) -> list[Shape]:
    centres = np.array([shape.centre for shape in shapes])
    middle, unit = centres.mean(axis=0), np.mean([shape.size for shape in shapes])
    # In perspective, size to the power 2/3 is linear across the picture.
    nearness = np.array([shape.size for shape in shapes]) ** (2 / 3)
    offsets = (centres - middle) / unit
    slope = np.linalg.solve(offsets.T @ offsets + 0.1 * np.eye(2), offsets.T @ (nearness / nearness.mean()))
    if (offsets @ slope).min() < -0.6:
        return list(shapes)
    lean = np.array([[1, 0, 0], [0, 1, 0], [*slope / unit, 1]])
    shift = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])
    return [shape.moved(lean @ shift) for shape in shapes]


def _guesses(points: Points) -> Iterator[tuple[Points, Floats]]:
    """A card, and two steps that may lead from it to its neighbours. The unit is one card."""
    central = np.argsort(np.hypot(*(points - np.median(points, axis=0)).T))[:_ORIGINS]
    yield points[central[0]], np.eye(2) * 1.3
    for origin in points[central]:
        steps = [step for step in points - origin if np.hypot(*step) > 0.5]
        near = sorted(steps, key=lambda step: np.hypot(*step))[:4]
        for a, b in combinations(near, 2):
            if abs(a @ b) < 0.6 * np.hypot(*a) * np.hypot(*b):
                yield origin, np.array([a, b])
        if len(points) < 6:  # perhaps a single row, or neighbours with a gap between them
            for step in (step / parts for step in near for parts in (1, 2) if np.hypot(*step) > 0.9 * parts):
                yield origin, np.array([step, step[::-1] * (1, -1)])


def _fit(points: Points, steps: Floats) -> tuple[float, Points]:
    """How good a guess turns out, and the rows and columns that it gives."""
    across, down = sorted(steps, key=lambda step: -abs(step[0]) / np.hypot(*step))
    guess = np.array([down * np.copysign(1, down[1]), across * np.copysign(1, across[0]), [0, 0]])
    lattice, spots = guess, points @ np.linalg.inv(guess[:2])
    for _ in range(2):
        near = np.abs(spots).max(axis=1) < 2.5
        cells = np.column_stack([spots.round(), np.ones(len(spots))])[near]
        # The pull towards the guess settles what a single row leaves open.
        lattice = np.linalg.solve(cells.T @ cells + 0.05 * np.eye(3), cells.T @ points[near] + 0.05 * guess)
        spots = (points - lattice[2]) @ np.linalg.pinv(lattice[:2])
    worth = np.zeros((5, 5))
    for (row, column), i in _on_lattice(spots).items():
        if max(abs(row), abs(column)) <= 2:
            worth[row + 2, column + 2] = 1 - 2 * np.square(spots[i] - (row, column)).sum()
    held = np.lib.stride_tricks.sliding_window_view(worth, (3, 3)).sum(axis=(2, 3)).max()
    lengths = np.hypot(*lattice[:2].T) + 1e-9
    shear, roll = lattice[0] @ lattice[1] / lengths.prod(), lattice[1, 1] / lengths[1]
    odd = 4 * shear**2 + 0.5 * roll**2 + 0.3 * np.maximum(lengths - 2, 0).sum()
    return float(held - odd), spots


def _on_lattice(spots: Points) -> dict[Cell, int]:
    errors = np.abs(spots - spots.round()).max(axis=1)
    # Furthest first, so that of two cards at one place the nearer stays.
    return {
        (round(spots[i, 0]), round(spots[i, 1])): int(i) for i in np.argsort(-errors) if errors[i] < _SLACK
    }
