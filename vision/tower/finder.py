"""Finding a storey anywhere in the picture, when the tower's place and size are not yet known."""

from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Image, Mask
from vision.tower.backdrop import Glance, is_ghost, without_shifts
from vision.tower.box import CELL, Box
from vision.tower.pixels import contrast, edge_energy, opened, share
from vision.tower.storey import Phase, Reading, read_storey

LOWEST = 9  # pixels; a smaller storey cannot be read
TALLEST = 0.3  # of the picture's height


def find_storeys(view: Glance, walls: Box | None) -> list[Reading]:
    """Everything new that could be a storey or its walls. `walls` is where we last saw those."""
    strength = _small_changes(view)
    if walls is not None:  # the pile slides when a ceiling is pulled, and is not part of the storey
        walls.grown(walls.width).rows(walls.bottom, walls.bottom + walls.height).of(strength)[:] = 0
    readings = (_read(view, strength, box) for box in _groups(strength > view.threshold))
    return [reading for reading in readings if reading.box is not None]


def column_vanished(view: Glance) -> bool:
    """Whether something with the build of a tower has left the picture."""
    # Fallen cards lie flat, so keeping only what is upright leaves them out.
    upright = opened(view.changed_cells & ~view.reaching & (view.rested > 0), 1, 5)
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(upright, np.ones((1, 3), np.uint8)))
    for x, y, width, height, _ in stats[1:].tolist():
        cells = Box(x, y, x + width, y + height)
        box = cells.grown(down=-height / 3).pixels()
        if width >= 6 and is_ghost(view, box) and share(box.of(view.strength) > view.threshold) > 0.4:
            return True
    return False


def _small_changes(view: Glance) -> Image:
    """The change without people. Walls in front of someone who has moved are kept, by their colour."""
    strength = view.strength.copy()
    _, labels, stats, _ = cv2.connectedComponentsWithStats(view.changed_cells.view(np.uint8))
    for label, (x, y, width, height, _) in enumerate(stats[1:].tolist(), 1):
        cells = Box(x, y, x + width, y + height)
        own = cells.of(labels) == label
        reaches_out = cells.of(view.reaching)[own].any()
        if not reaches_out and height < (TALLEST if width > height else 0.12) * len(labels):
            continue
        box = cells.pixels()
        pixels = own.repeat(CELL, axis=0).repeat(CELL, axis=1)
        rest = np.zeros(1, np.uint8)
        if not reaches_out or share(cells.of(view.rested)[own] < 0.3) < 0.2:
            rest = without_shifts(view, box, len(strength) // 14)[pixels]
        an_arm = reaches_out and share(rest > view.threshold) > 0.3
        box.of(strength)[pixels] = 0 if an_arm else rest
    return strength


def _groups(changed: Mask) -> list[Box]:
    """Upright things, those that stand side by side taken together."""
    x0, y0, width, height = cv2.boundingRect(changed.view(np.uint8))
    if height < LOWEST:
        return []
    area = Box(x0, y0, x0 + width, y0 + height).grown(3, 3, 3).within(changed)
    # Where a wall crosses a sharp line in the room, a row or two of it goes unnoticed.
    mended = cv2.morphologyEx(area.of(changed).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 1), np.uint8))
    _, _, stats, _ = cv2.connectedComponentsWithStats(opened(mended, 3, 5))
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


def _read(view: Glance, strength: Image, box: Box) -> Reading:
    strength, box = _without_shirt(view, strength, box)
    changed = strength > view.threshold
    box = _without_pile(changed, _without_spire(changed, box))
    if not _stands_up(view, box) or not _is_new(view, box):
        return Reading(Phase.NOTHING)
    window = box.grown(0.6 * box.width, 0.4 * box.height).within(strength)
    top = box.top  # a thin ceiling is no upright thing, so the box may stop beneath it
    for row in range(box.top - 1, window.top - 1, -1):
        if top - row <= 3 and share(box.rows(row, row + 1).of(strength) > view.threshold) > 0.4:
            top = row
    reading = read_storey(window.of(strength), view.threshold, window, top, None)
    if reading.box is None or reading.cover < 0.4 * box.width or not _on_something(view, reading.box):
        return Reading(Phase.NOTHING)
    if reading.box.width < 0.3 * reading.box.height:  # the sliver beside someone who has leant over
        return Reading(Phase.NOTHING)
    if reading.shape is Phase.CEILING and not _well_built(reading, reading.box):
        return replace(reading, shape=Phase.WALLS)
    return reading


def _stands_up(view: Glance, box: Box) -> bool:
    """Piles and fallen cards lie flat: their edges are level, and they have no fold or gap."""
    if not 0.3 < box.width / box.height < 4.5:
        return False
    waist = box.grown(2, -0.35 * box.height, -0.1 * box.height)
    upright, level = edge_energy(waist.of(view.picture))
    folds, _ = edge_energy(waist.grown(-0.2 * waist.width).of(view.picture))
    return not (upright < 0.8 * level or (box.width > box.height and folds < 0.15 * upright))


def _is_new(view: Glance, box: Box) -> bool:
    """It has come to rest, and is neither something that has shifted nor the place that something left."""
    if is_ghost(view, box.grown(2, 2, 2)) or share(box.cells().of(view.rested) < 0.1) > 0.3:
        return False
    unexplained = share(without_shifts(view, box, len(view.strength) // 14) > view.threshold)
    return unexplained >= max(0.2, 0.5 * share(box.of(view.strength) > view.threshold)) and not _vacated(
        view, box
    )


def _well_built(reading: Reading, box: Box) -> bool:
    """A ceiling lies about in the middle of its walls, and is longer than they are high."""
    centred = abs(reading.inset[0] - reading.inset[1]) < 0.3 * box.width
    return centred and reading.cover > 0.35 * box.width and 1.1 < box.width / box.height < 4.5


def _without_shirt(view: Glance, strength: Image, box: Box) -> tuple[Image, Box]:
    """Cut off a top that a sideways shift explains: someone behind has moved, and joins the storey."""
    around = box.grown(0.6 * box.width, 0.4 * box.height).within(strength)
    cleaned = strength.copy()
    around.of(cleaned)[:] = np.minimum(around.of(strength), without_shifts(view, around, len(strength) // 14))
    cards = box.of(cleaned) > view.threshold
    shirt = int((cards.mean(axis=1) > 0.25).argmax())
    if not 0.2 * box.height < shirt <= box.height - LOWEST:
        return strength, box
    x, _, width, _ = cv2.boundingRect(cards[shirt:].astype(np.uint8))
    return cleaned, Box(box.left + x, box.top + shirt, box.left + x + width, box.bottom)


def _vacated(view: Glance, box: Box) -> bool:
    """Whether the change has its outline in the backdrop: a shoulder was there, and has moved on."""
    box = box.grown(3, 3, 3)
    changed = (without_shifts(view, box, len(view.strength) // 14) > view.threshold).astype(np.uint8)
    outline = cv2.morphologyEx(changed, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
    now, then = (contrast(box.of(image))[outline].sum() for image in (view.picture, view.expected))
    return bool(now < 0.7 * then)


def _without_spire(changed: Mask, box: Box) -> Box:
    """Cut off a thin top: the edge of someone behind, who has leant over."""
    thin = int((box.of(changed).mean(axis=1) > 0.3).argmax())
    return box.grown(up=-thin) if 0.2 * box.height < thin <= box.height - LOWEST else box


def _without_pile(changed: Mask, box: Box) -> Box:
    """Cut off a foot that is wider than the waist: a pile that was put down with the walls."""
    rows = box.of(changed)
    extent = box.width - rows.argmax(axis=1) - rows[:, ::-1].argmax(axis=1)
    waist = float(np.median(extent[box.height * 2 // 5 : box.height * 3 // 5 + 1]))
    start = box.height * 3 // 5
    wide = np.flatnonzero((extent[start:] > 1.12 * waist + 1) & (rows[start:].mean(axis=1) > 0.8))
    return box.rows(box.top, box.top + start + wide[0]) if wide.size else box


def _on_something(view: Glance, box: Box) -> bool:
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
