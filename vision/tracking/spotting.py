"""Finds and reads the cards that no track accounts for, and reads again those that are in doubt."""

import itertools
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from models.arrays import Mask, Points, Window
from models.networks import CORE, threshold
from rules.faces import Card
from vision import finder
from vision.cards.looks import Looks
from vision.cards.reading import SeenCard, read_closely, read_shapes, read_table
from vision.cards.search import usual_size
from vision.cards.snap import snap
from vision.flatten import Shape, zoom
from vision.outlines import outlines
from vision.tracking.arrivals import admit, credible
from vision.tracking.attention import windows
from vision.tracking.cards import SAME_PLACE, Cards
from vision.tracking.hands import CARD_IN_HANDS
from vision.tracking.scene import SURROUNDINGS, Scene
from vision.tracking.tracks import Track

CARD_IN_FINDER = 38  # pixels; near the least that the model does well with
_MOST_VAGUE, _MOST_READINGS = 2, 4  # outlines and second readings in one look, so that no frame takes long
_A_CARD = (0.5, 1.7)  # of a card's area; its middle may be all that shows, or its shadow show too
_A_MARK = (0.55, CARD_IN_FINDER / 2)  # the least strength and size that are worth an outline
_NO_CARD_AFTER_ALL = 3  # readings in a row that find nothing


class Spotter:
    def __init__(self, scene: Scene, cards: Cards, numbers: Iterator[int]) -> None:
        self.awaited: list[Shape] = []  # found under a hand, and to be read when it has gone
        self._scene, self._cards, self._numbers = scene, cards, numbers
        self._things: list[Shape] = []  # that are no cards, and need not be read again
        self._attempts = itertools.count()  # so that the next close look is another one

    def search(self) -> list[Shape]:
        """Read the frame as a photo is read, at whatever size its cards are. Arms may be in it already."""
        scene, found = self._scene, read_table(self._scene.picture.best, self._cards.recogniser)
        self._suit([seen for seen in found if seen.sure] or (found if len(found) > 2 else []))
        scene.arms.look(scene.picture, None, CARD_IN_HANDS / scene.card_size)
        self._take_in(found)
        return [seen.shape for seen in found]

    def elsewhere(self, old: Sequence[Track]) -> list[tuple[Card, Shape]]:
        """The faces of these cards in other places, if there are enough. Otherwise they are only hidden."""
        picture, recogniser = self._scene.picture, self._cards.recogniser
        looks = Looks(picture.frame, recogniser.square)
        fresh = [s for s in looks.at(looks.best_scale()).shapes if all(s.apart(t.shape) > 0.15 for t in old)]
        faces = {t.seen.guess for t in old}  # a flip hides the piles at once too, but lays other faces
        read = (card for card in read_shapes(picture.best, fresh, recogniser) if card.checked)
        seen = [(card.guess, card.shape) for card in read if card.guess and card.guess in faces]
        return seen if len(seen) >= max(2, len(old) / 3) else []

    def forget_things(self, where: Mask) -> None:
        """A card may have been laid on one."""
        self._things = [thing for thing in self._things if not self._scene.place(thing).count(where)]

    def look(self, places: Sequence[Points] | None, nearer: float) -> list[Shape]:
        """At these places, or everywhere, and at the cards that were awaited. Gives all that is marked."""
        frame, scale = self._scene.picture.frame, nearer * CARD_IN_FINDER / self._scene.card_size
        due = [shape for shape in self.awaited if places is None or self._scene.clear_at(shape)]
        self.awaited = [shape for shape in self.awaited if shape not in due]
        parts = [None] if places is None else windows([*places, *map(Shape.outline, due)], scale, frame.shape)
        marked: dict[Shape, float] = {}
        for window in parts:
            known = [track.shape.centre for track in self._cards.there if window or track.seen.checked]
            found = finder.mark(frame, scale, self._cards.recogniser.square, window).cards(known, *_A_MARK)
            marked |= {shape: strength for shape, strength in found if _whole(shape, window, frame.shape)}
        self._read(marked)
        return list(marked)

    def read_changes(self, changed: Mask) -> None:
        """On some cloths the finder misses a card. But the change that it made has its shape."""
        scale, solid = self._scene.picture.scale, cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3)))
        least, most = np.multiply(_A_CARD, self._scene.card_area)
        found = outlines(solid - np.float32(0.5), self._cards.recogniser.square, [], (least, most))
        self._read({s.adjusted(np.diag([CORE, CORE, 1])).moved(zoom(1 / scale)): v for s, v in found})

    def read_again(self, astray: Sequence[Track]) -> None:
        """The cards that are not firm yet, and the places that stay unexplained before they are given up."""
        picture, cards = self._scene.picture, self._cards
        self._read({track.shape: 0 for track in astray if track.gone_before or not track.state.lying})
        for track in (t for t in cards.there if t.was_hidden and self._scene.clear_at(t.shape)):
            track.look_for_a_swap(picture)
        due = [t for t in cards.there if t.wants_reading(picture.t) and self._scene.clear_at(t.shape)]
        for track in sorted(due, key=lambda track: track.readings)[:_MOST_READINGS]:
            seen = self._closely(track.shape, track.readings)
            if seen and seen.sure and not track.confirmed and not track.seen.sure:
                cards.tracks.remove(track)  # now that it has a name, it may prove to be a known card
                self._take_in([seen])
            else:
                track.read(picture, seen)
        # A motif in the cloth can pass for a card until the real ones come.
        for track in [track for track in cards.there if not track.seen.sure]:
            if track.misses >= _NO_CARD_AFTER_ALL or not credible(track.seen, cards):
                cards.tracks.remove(track)
                self._things.append(track.shape)

    def _read(self, marked: dict[Shape, float]) -> None:
        """A vague outline counts only if it gives a sure reading, as it is or after a closer look."""
        if not marked:
            return
        scene, cards, frame = self._scene, self._cards, self._scene.picture.best
        sure = [track.shape for track in cards.lying if track.seen.sure]
        known = [track.shape for track in cards.there if track.seen.checked] + self._things
        new = [shape for shape in marked if all(shape.apart(old) > SAME_PLACE for old in known)]
        clear = [shape for shape in new if marked[shape] > threshold("readable_outline")]
        for shape in (s for s in clear if marked[s] > threshold("clear_outline") and not scene.clear_at(s)):
            if scene.place(shape, 1).share(scene.arms.idle(scene.picture.moving)) > 0.5:
                scene.place(shape, 1.4).fill(scene.arms.mask, 0)  # a row of cards can pass for an arm
        vague = [s for s in new if s not in clear and usual_size(s, sure, True) and scene.clear_at(s)]
        shapes, read = [*filter(self._free, clear), *sorted(vague, key=marked.__getitem__)[-_MOST_VAGUE:]], []
        snapped = [snap(frame, shape, marked[shape]) for shape in shapes]
        for shape, seen in zip(shapes, read_shapes(frame, snapped, cards.recogniser), strict=True):
            familiar = seen.guess or seen.likeness > threshold("alien_likeness")
            if shape in vague:
                closer = seen if seen.sure else self._closely(seen.shape, next(self._attempts))
                read += [closer] if closer and closer.sure else []
            elif credible(seen, cards) and (familiar or marked[shape] > threshold("clear_outline")):
                read.append(seen)
            elif not scene.place(seen.shape, SURROUNDINGS).count(scene.arms.mask):
                self._things.append(seen.shape)
        self._take_in(read)
        self._suit([track.seen for track in cards.lying if track.seen.sure])

    def _take_in(self, read: Sequence[SeenCard]) -> None:
        for seen in sorted(read, key=lambda seen: -seen.likeness):
            if self._free(seen.shape):
                admit(seen, self._scene.picture, self._cards, self._numbers)

    def _closely(self, shape: Shape, attempt: int) -> SeenCard | None:
        return read_closely(self._scene.picture.best, shape, self._cards.recogniser, attempt)

    def _free(self, shape: Shape) -> bool:
        """Otherwise it is awaited."""
        clear = self._scene.clear_at(shape)
        self.awaited += [] if clear else [shape]
        return clear

    def _suit(self, cards: Sequence[SeenCard]) -> None:
        if cards:
            least = CARD_IN_FINDER / (finder.LARGEST_ZOOM * finder.first_scale(self._scene.picture.frame))
            self._scene.card_size = max(float(np.median([seen.shape.size for seen in cards])), least)


def _whole(shape: Shape, window: Window | None, frame_shape: tuple[int, ...]) -> bool:
    """Whether the window's edge leaves a shape whole. The picture's own edge may cut it."""
    outline = shape.outline(0.9).clip(0, frame_shape[1::-1])
    return window is None or bool((outline >= window[:2]).all() and (outline <= window[2:]).all())
