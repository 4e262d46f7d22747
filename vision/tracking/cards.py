"""Decides, for each card on its own evidence, whether it is there, hidden or gone."""

from collections import Counter
from collections.abc import Sequence

from models.arrays import Floats, Mask
from vision.cards.recogniser import Recogniser
from vision.flatten import Shape
from vision.observation import UNSEEN, State, TableCard
from vision.steady.reference import as_around
from vision.tracking.scene import ON_IT, SURROUNDINGS, TOUCHED, Scene
from vision.tracking.tracks import LIFTING, MISTAKEN, PROBATION, Track

_SWEPT = 0.2  # of a card moves: an arm is passing over it, and it cannot match its picture
GIVEN_UP = 4.0  # seconds for which a place may show neither its card, nor an arm, nor the table
SAME_PLACE = 0.45  # card widths between two centres
_A_WHOLE_CARD = 0.7  # of its size; a smaller mark is a motif in the cloth


class Cards:
    def __init__(self, scene: Scene, recogniser: Recogniser) -> None:
        self.tracks: list[Track] = []  # with those that have just left
        self.recogniser, self._scene = recogniser, scene
        self._frozen: tuple[TableCard, ...] = ()

    @property
    def lying(self) -> list[Track]:
        return [track for track in self.tracks if track.state.lying]

    @property
    def there(self) -> list[Track]:
        return [track for track in self.tracks if track.state is State.THERE]

    @property
    def any_known(self) -> bool:
        return any(track.seen.checked for track in self.lying)

    def frozen(self) -> tuple[TableCard, ...]:
        """The same object until something changes."""
        now = tuple(track.frozen() for track in self.tracks if track.confirmed)
        self._frozen = self._frozen if now == self._frozen else now
        return self._frozen

    def cover(self, *states: State, margin: int = 3) -> Mask:
        return self._scene.cover(
            [track.shape for track in self.tracks if track.state in states], ON_IT, margin
        )

    def use(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        for track in self.tracks:
            track.rename(recogniser)

    def shift(self, change: Floats) -> None:
        picture = self._scene.picture
        for track in self.tracks:
            track.shift(change)
            in_view = (track.shape.centre > 0) & (track.shape.centre < picture.frame.shape[1::-1])
            if track.state.lying and not in_view.all():
                track.enter(State.MISSING, picture.t)

    def disturbed(self) -> list[Track]:
        """Those of which a look may tell something new."""
        scene = self._scene
        stirred = (t for t in self.tracks if scene.place(t.shape).count(scene.attention.unseen))
        changed = [
            t for t in stirred if scene.place(t.shape).count(scene.changed) or t.state is not State.THERE
        ]
        return [track for track in self.tracks if track.undecided or track in changed]

    def upset(self) -> list[Track]:
        """All that lay there, if most of them have just stopped showing in one moment."""
        known = [track for track in self.tracks if track.seen.checked and track.confirmed]
        gone = [track for track in known if track.state is not State.THERE and not track.partly_shows]
        moments = Counter(t.hidden_at for t in gone if self._scene.picture.t - t.hidden_at < UNSEEN)
        moment, count = moments.most_common(1)[0] if moments else (0.0, 0)
        old = [t for t in known if t.born < moment and (t.state.lying or t.since >= moment)]
        return old if count >= max(2, 0.6 * len(old)) else []

    def check(self, tracks: Sequence[Track]) -> list[Track]:
        """Compare these cards with their own pictures. Gives those whose places must be read to know more."""
        scene, astray = self._scene, []
        for track in tracks:
            if scene.place(track.shape, SURROUNDINGS).share(scene.arms.mask) > TOUCHED:
                track.handled_at = scene.picture.t
            if scene.picture.usable and not track.state.lying:
                astray += [track] * self._seems_back(track)
            if not (scene.picture.usable and track.state.lying) or self._shows(track):
                continue
            if not scene.clear_at(track.shape):
                track.unexplained_since = None
            elif not scene.picture.noisy and self._bare(track):  # in grain, that is too easily said
                self._leaves(track)
            else:
                astray.append(track)
        return astray

    def conclude(self, astray: Sequence[Track], marked: Sequence[Shape]) -> None:
        """What became of the cards that are still `astray`, now that the finder has looked."""
        t = self._scene.picture.t
        tops = [top for top in self.there if top.confirmed and top.seen.guess]
        for track in self.lying:
            if (track.state is State.HIDDEN or not track.seen.checked) and any(map(track.lies_under, tops)):
                track.enter(State.BURIED, t)
            elif track.state is State.HIDDEN and track in astray:
                near = (shape for shape in marked if shape.apart(track.shape) < SAME_PLACE)
                self._decide(track, any(shape.size > _A_WHOLE_CARD * track.shape.size for shape in near))
        self.tracks = [track for track in self.tracks if _worth_keeping(track, t)]

    def _seems_back(self, track: Track) -> bool:
        """A dark sleeve can pass for the bare table. But a similar card may have been laid there too."""
        covered = self._swept(track) or any(other.shape.reach(track.shape.centre) < 1 for other in self.lying)
        return not covered and track.shows(self._scene.picture)[0]

    def _swept(self, track: Track) -> bool:
        return self._scene.place(track.shape).share(self._scene.picture.moving) > _SWEPT

    def _shows(self, track: Track) -> bool:
        picture = self._scene.picture
        whole, track.partly_shows = (False, False) if self._swept(track) else track.shows(picture)
        track.enter(State.THERE if whole else State.HIDDEN, picture.t)
        track.confirmed |= whole and picture.t - track.born > PROBATION
        return whole

    def _decide(self, track: Track, marked: bool) -> None:
        picture = self._scene.picture
        if track.unexplained_since is None:
            track.unexplained_since = picture.t
        if track.partly_shows:
            if any(track.overlaps(other) and other.since > track.there_at for other in self.tracks):
                track.look_anew(picture)
        elif not marked and (self._bare(track) or self._like_the_table(track)):
            self._leaves(track)
        elif picture.t - track.unexplained_since > GIVEN_UP:
            track.enter(State.MISSING, picture.t)
        else:
            track.gone_before |= picture.t - track.unexplained_since > PROBATION

    def _bare(self, track: Track) -> bool:
        """A neighbour may lie over a part of its place."""
        scene, uncovered = self._scene, 1 - self.cover(State.THERE, margin=2)
        place, gains = scene.place(track.shape), scene.arms.gains
        return not track.partly_shows and scene.bare.as_before(scene.picture, place, uncovered, gains)

    def _like_the_table(self, track: Track) -> bool:
        """Its place may never have been seen bare."""
        scene, uncovered = self._scene, 1 - self.cover(State.THERE, margin=2)
        free = 1 - (self.cover(State.THERE, State.HIDDEN) | scene.changed | scene.arms.mask)
        place, around = scene.place(track.shape), scene.place(track.shape, SURROUNDINGS)
        now = place.pixels(scene.picture.small, uncovered)
        return 2 * len(now) > place.area and as_around(now, around.pixels(scene.picture.small, free))

    def _leaves(self, track: Track) -> None:
        t = self._scene.picture.t
        arms = self._scene.reaches.at(track.shape.centre, max(track.there_at, t - LIFTING))[1]
        taken = (arms or track.handled_at > track.there_at - UNSEEN) and not track.gone_before
        track.arms = tuple(arms) if taken else ()
        track.enter(State.TAKEN if taken else State.MISSING, t)


def _worth_keeping(track: Track, t: float) -> bool:
    if not track.confirmed:  # a grab may sweep over a card that has only just been flipped
        swept = track.state is State.HIDDEN and track.seen.sure and track.unexplained_since is None
        return swept or track.state is State.THERE
    return track.state.lying or t - track.since < MISTAKEN
