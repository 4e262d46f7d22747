"""Finding a storey anywhere in the picture, when the tower's place and size are not yet known."""

from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Image, Mask
from vision.tower.backdrop import View, is_ghost
from vision.tower.box import CELL, Box
from vision.tower.pixels import coloured_like, edge_energy, opened, share
from vision.tower.storey import Reading, Shape, read_storey

LOWEST = 8  # pixels; a smaller storey cannot be read
TALLEST = 0.3  # of the picture's height


def find_storey(view: View, walls: Box | None) -> Reading:
    """The likeliest new storey. `walls` is where bare walls were last seen, if anywhere."""
    strength = _small_changes(view)
    if walls is not None:  # the pile slides when a ceiling is pulled, and is not part of the storey
        walls.grown(2 * walls.width).rows(walls.bottom, len(strength)).of(strength)[:] = 0
    readings = [_read(view, strength, box) for box in _groups(strength > view.threshold)]
    found = [(reading, reading.box) for reading in readings if reading.box is not None]
    near = [pair for pair in found if walls is not None and _same_place(pair[1], walls)]
    # Walls elsewhere prove nothing about these walls, but a whole storey shows that we had the wrong ones.
    if walls is not None:
        found = near or [pair for pair in found if pair[0].shape is Shape.CEILING]
    if not found:
        return Reading(Shape.NOTHING)
    return max(found, key=lambda pair: (pair[0].shape is Shape.CEILING, pair[0].cover))[0]


def column_vanished(view: View) -> bool:
    """Whether something with the build of a tower has left the picture."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(view.changed_cells.view(np.uint8))
    for x, y, width, height, area in stats[1:].tolist():
        cells = Box(x, y, x + width, y + height)
        if area < 24 or y == 0 or x == 0 or cells.right == view.cells.shape[1]:
            continue
        box = Box(x * CELL, y * CELL, cells.right * CELL, (y + height * 2 // 3) * CELL)
        if share(cells.of(view.rested) > 0.3) > 0.9 and is_ghost(view, box):
            upright, level = edge_energy(box.of(view.expected))
            if min(upright, level) > 6 * box.width * box.height:
                return True
    return False


def _same_place(box: Box, walls: Box) -> bool:
    beside = abs(box.middle - walls.middle) < walls.width + walls.height
    return beside and abs(box.bottom - walls.bottom) < 0.6 * walls.height


def _small_changes(view: View) -> Image:
    """The change without people. Walls in front of someone who has moved are kept, by their colour."""
    strength = view.strength.copy()
    _, labels, stats, _ = cv2.connectedComponentsWithStats(view.changed_cells.view(np.uint8))
    rows, columns = labels.shape
    for label, (x, y, width, height, _) in enumerate(stats[1:].tolist(), 1):
        reaches_out = x == 0 or y == 0 or x + width == columns
        if not reaches_out and height < TALLEST * rows:
            continue
        own = labels[y : y + height, x : x + width] == label
        own = own.repeat(CELL, axis=0).repeat(CELL, axis=1)
        box = Box(x * CELL, y * CELL, (x + width) * CELL, (y + height) * CELL)
        if height >= TALLEST * rows and share(view.rested[labels == label] < 0.3) < 0.3:
            seeds = own & (box.of(strength) > view.threshold // 2)
            seeds[len(seeds) * 2 // 3 :] = False
            own = coloured_like(box.of(view.picture), seeds) | seeds
        box.of(strength)[own] = 0
    return strength


def _groups(changed: Mask) -> list[Box]:
    """Upright things, those that stand side by side taken together."""
    x0, y0, width, height = cv2.boundingRect(changed.view(np.uint8))
    if height < LOWEST:
        return []
    area = Box(x0, y0, x0 + width, y0 + height).grown(3, 3, 3).within(changed)
    _, _, stats, _ = cv2.connectedComponentsWithStats(opened(area.of(changed), 3, 5))
    parts = [Box(x, y, x + w, y + h).moved(area.left, area.top) for x, y, w, h, _ in stats[1:].tolist()]
    groups: list[Box] = []
    for part in sorted(parts, key=lambda box: -box.height)[:40]:
        for index, group in enumerate(groups):
            level = min(part.bottom, group.bottom) - max(part.top, group.top) > 0.6 * part.height
            if level and max(part.left - group.right, group.left - part.right) < group.height:
                groups[index] = group.joined(part)
                break
        else:
            groups.append(part)
    return [box for box in groups if LOWEST <= box.height < TALLEST * len(changed)]


def _read(view: View, strength: Image, box: Box) -> Reading:
    box = _without_pile(strength > view.threshold, box)
    if not 0.5 < box.width / box.height < 4.5 or is_ghost(view, box.grown(2, 2, 2)):
        return Reading(Shape.NOTHING)
    # Piles and fallen cards lie flat, so their edges are level.
    upright, level = edge_energy(box.grown(2, -0.35 * box.height, -0.1 * box.height).of(view.picture))
    if upright < 1.2 * level or share(box.cells().of(view.rested) < 0.1) > 0.3:
        return Reading(Shape.NOTHING)
    window = box.grown(0.6 * box.width, 0.4 * box.height).within(strength)
    top = box.top
    while top > window.top and share(box.rows(top - 1, top).of(strength) > view.threshold) > 0.3:
        top -= 1  # a thin ceiling is no upright thing, so the box stops beneath it
    reading = read_storey(window.of(strength), view.threshold, window, top, None)
    if reading.box is None or reading.cover < 0.4 * box.width or not _on_something(view, reading.box):
        return Reading(Shape.NOTHING)
    if reading.shape is Shape.CEILING and not 1 < reading.box.width / reading.box.height < 4.5:
        return replace(reading, shape=Shape.WALLS)
    return reading


def _without_pile(changed: Mask, box: Box) -> Box:
    """Cut off a foot that is wider than the waist: a pile that was put down with the walls."""
    rows = box.of(changed)
    extent = box.width - rows.argmax(axis=1) - rows[:, ::-1].argmax(axis=1)
    waist = float(np.median(extent[box.height * 2 // 5 : box.height * 3 // 5 + 1]))
    start = box.height * 3 // 5
    wide = np.flatnonzero((extent[start:] > 1.12 * waist + 1) & (rows[start:].mean(axis=1) > 0.8))
    return box.rows(box.top, box.top + start + wide[0]) if wide.size else box


def _on_something(view: View, box: Box) -> bool:
    """Whether a row just beneath differs from the table on both sides of it, as a pile does."""
    below = box.rows(box.bottom - 1, box.bottom + 0.5 * box.height)
    step = round(1.1 * max(box.width, 1.6 * box.height))
    middle = below.grown(-0.2 * box.width)
    strips = [part.of(view.picture) for part in (middle, middle.moved(-step, 0), middle.moved(step, 0))]
    if not strips[0].size:
        return False
    centre, *sides = (np.median(strip, axis=1) for strip in strips if strip.size)
    return bool(sides) and bool(
        np.min([np.abs(centre - side).max(axis=1) for side in sides], axis=0).max() > 8
    )
