"""Tells from the cards that the camera has moved."""

from collections import Counter
from collections.abc import Sequence

from rules.faces import Card
from vision.cards.looks import Looks
from vision.cards.reading import read_shapes
from vision.cards.recogniser import Recogniser
from vision.flatten import Shape
from vision.observation import UNSEEN, State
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


def found_elsewhere(
    old: Sequence[Track], picture: Steadied, recogniser: Recogniser
) -> list[tuple[Card, Shape]]:
    """Their faces in other places, if there are enough. Otherwise these cards are only hidden."""
    looks = Looks(picture.frame, recogniser.square)
    fresh = [s for s in looks.at(looks.best_scale()).shapes if all(s.apart(t.shape) > 0.15 for t in old)]
    faces = {track.seen.guess for track in old}  # a flip hides the piles at once too, but lays other faces
    read = read_shapes(picture.best, fresh if len(fresh) > 1 else [], recogniser)
    seen = [(card.guess, card.shape) for card in read if card.guess and card.guess in faces and card.checked]
    return seen if len(seen) >= max(2, len(old) / 3) else []
