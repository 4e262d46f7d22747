"""Tells from the cards that the camera has moved."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from models.arrays import Floats
from vision.cards.looks import Looks
from vision.cards.reading import read_shapes
from vision.cards.recogniser import Recogniser
from vision.observation import UNSEEN, State
from vision.placing import placing
from vision.steady.picture import Steadied
from vision.tracking.tracks import Track


def upset(tracks: Sequence[Track], t: float) -> list[Track]:
    """The cards that have just stopped showing in one moment, if they are most of those that lay there."""
    known = [track for track in tracks if track.seen.checked and track.confirmed]
    gone = [track for track in known if track.state is not State.THERE and not track.partly_shows]
    moments = Counter(track.hidden_at for track in gone if t - track.hidden_at < UNSEEN)
    moment, count = moments.most_common(1)[0] if moments else (0.0, 0)
    old = [track for track in known if track.born < moment and (track.state.lying or track.since >= moment)]
    return old if count >= max(2, 0.6 * len(old)) else []


def movement(old: Sequence[Track], picture: Steadied, recogniser: Recogniser) -> Floats | None:
    """From where these cards lay to where they lie. None if they are only hidden, and zeros if it is unknown."""
    looks = Looks(picture.frame, recogniser.square)
    fresh = [s for s in looks.at(looks.best_scale()).shapes if all(s.apart(t.shape) > 0.15 for t in old)]
    lay = [(track.seen.guess, track.shape.centre) for track in old if track.seen.guess]
    faces = {face for face, _ in lay}  # a flip hides the piles at once too, but lays other faces
    read = read_shapes(picture.best, fresh if len(fresh) > 1 else [], recogniser)
    seen = [(card.guess, card.shape) for card in read if card.guess and card.guess in faces and card.checked]
    if len(seen) < max(2, len(old) / 3):
        return None
    back = placing(lay, seen, None)
    return np.zeros((3, 3)) if back is None else np.linalg.inv(back)
