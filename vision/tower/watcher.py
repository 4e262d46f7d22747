"""Frames in, calls out: a storey is finished, the tower fell, or one of those is in doubt."""

import copy
import math
from dataclasses import dataclass
from enum import StrEnum

from models.arrays import Image
from vision.tower.lookout import Lookout, Sight
from vision.tower.pixels import working_picture
from vision.tower.stack import Stack
from vision.tower.storey import Phase, Reading

# All in seconds.
LOOK_EVERY = 0.16
HANDS_AWAY = 3.0
STEADY = 0.7  # a shape is believed once it has lasted this long
LINGERS = 0.6  # a hand may have stayed this much longer, if the tower was out of sight as it went
SURELY_A_HAND = 0.55
STAYS_DOWN = 1.8  # longer than someone in the wall's own colour takes to walk past
ASK_AFTER = 4.0
ASK_WHEN_IDLE = 12.0
LONGEST_GAP = 2.5  # between frames; time that was not watched does not count as time standing

_CAPPED = (Phase.CEILING, Phase.BUILT_ON)
_TWO_HIGH = (Phase.BUILT_ON, Phase.OVERBUILT)


class Call(StrEnum):
    STOREY = "storey"
    COLLAPSE = "collapse"
    UNTOUCHED_COLLAPSE = "untouched-collapse"  # nobody had been near since the last storey


@dataclass
class _Turn:
    """What has happened since the last finished storey."""

    began: float
    shape: Phase = Phase.HIDDEN
    since: float = 0.0  # when `shape` was first seen
    handless_at: float = -math.inf  # the last look without a hand, or with a body that may seem to have one
    released: float = 0.0  # when hands let go of what stands now
    hand_left: bool = False  # we saw it go, and have not seen the tower since
    touched: bool = False
    moved_on: bool = False  # a ceiling stood, and then a hand came to the top again
    lost_since: float | None = None
    dismissed: bool = False  # the operator denied what stands now


class TowerWatcher:
    """Knows nothing of players or points. Tell it the game's state with `follow` after every change."""

    def __init__(self, tower: int = 0, height: int = 0) -> None:
        self.doubt: Call | None = None
        self.stood_at = 0.0  # when everything was last seen standing
        self._tower, self._height = tower, height
        self._owed = 0  # storeys that the operator counted and the camera has yet to see
        self._lookout: Lookout | None = None
        self._t = -math.inf
        self._turn = _Turn(0.0)
        self._below: list[Stack | None] = []  # the stack before its top storey, while that can be undone
        self._earlier: tuple[int, Lookout | None, list[Stack | None]] | None = None
        self._fall_denied = False
        self._guessed = False  # the last storey was counted with no ceiling seen

    @property
    def box(self) -> tuple[float, float, float, float] | None:
        """The finished storeys: left, top, right and bottom, as fractions of the picture."""
        if self._lookout is None or self._lookout.stack is None:
            return None
        box, (width, height) = self._lookout.stack.whole, self._lookout.size
        return (
            max(box.left / width, 0),
            max(box.top / height, 0),
            min(box.right / width, 1),
            min(box.bottom / height, 1),
        )

    @property
    def room_for(self) -> int | None:
        """How many storeys fit in the picture, once the size of one is known."""
        if self._lookout is None or (stack := self._lookout.stack) is None:
            return None
        return self._height - self._owed + max(stack.top.top - 1, 0) // stack.pitch

    @property
    def standing(self) -> float:
        """From 0 to 1: how much of its time without hands a new ceiling has stood."""
        turn = self._turn
        if turn.shape is not Phase.CEILING or turn.dismissed or self._owed:
            return 0.0
        return min(max(self._t - turn.released, 0) / HANDS_AWAY, 1.0)

    def see(self, t: float, frame: Image) -> Call | None:
        if 0 <= t - self._t < LOOK_EVERY:
            return None
        if not 0 <= t - self._t <= LONGEST_GAP:
            self._turn = _Turn(t, touched=True, dismissed=self._turn.dismissed, shape=self._turn.shape)
            self._turn.since = self._turn.released = t
        self._t = t
        picture = working_picture(frame)
        if self._lookout is None or self._lookout.size != picture.shape[1::-1]:
            self._lookout, self._below = Lookout(t, picture), []
        sight = self._lookout.look(t, picture, self._height - self._owed)
        sight = self._trusted(sight)
        self._note(t, sight)
        return self._judge(t, sight, self._lookout)

    def lose_picture(self) -> None:
        self._t = -math.inf

    def follow(self, tower: int, height: int) -> None:
        """The game is at its `tower`th tower, with `height` storeys. The game is always right."""
        if (tower, height) == (self._tower, self._height):
            return
        if tower == self._tower and height > self._height and self._off_the_tower():
            self._start_afresh(height)
        self.doubt = None
        if tower != self._tower:
            self._change_tower(tower, height)
        if height > self._height:
            if self._lookout is not None:
                self._owed = min(self._owed + height - self._height, 2)  # no more can be read at once
            self._turn.began, self._turn.dismissed = self._t, False
        elif height < self._height:
            self._take_back(self._height - height)
        self._height = height
        if height == 0 and self._lookout is not None and self._lookout.stack is not None:
            self._lookout.forget_tower()

    def dismiss(self) -> None:
        """The operator answered no to the doubt."""
        if self.doubt is Call.STOREY:
            self._turn.dismissed = True
        elif self.doubt is not None and self._lookout is not None:
            self._lose_track(self._lookout)
        self.doubt = None

    def _change_tower(self, tower: int, height: int) -> None:
        earlier, self._earlier = self._earlier, None
        self._turn, self._owed = _Turn(self._t, touched=True), 0
        self._fall_denied = tower < self._tower
        if tower == self._tower - 1 and earlier is not None:
            self._height, self._lookout, self._below = earlier
        else:
            if tower == self._tower + 1:
                self._earlier = (self._height, copy.deepcopy(self._lookout), self._below)
            self._height, self._below = height, []
            if self._lookout is not None:
                self._lookout.forget_tower()
        self._tower = tower

    def _off_the_tower(self) -> bool:
        """Whether a storey that the operator enters now shows that we are watching the wrong place."""
        turn, lookout = self._turn, self._lookout
        if self.doubt is Call.COLLAPSE:
            return True
        if lookout is None or self._t <= turn.began + HANDS_AWAY:
            return False
        if self._owed:
            return True
        if lookout.stack is None or turn.shape in _CAPPED:
            return False
        if lookout.handled:  # hands built something and left, and we see none of it
            return turn.shape is Phase.NOTHING and self._t > turn.released + 2 * STEADY
        return self._guessed

    def _start_afresh(self, height: int) -> None:
        """The players build on while we see a fall, or nothing: what we are following is not the tower."""
        if self._lookout is not None:
            self._lookout.forget_tower()
        self._height, self._owed, self._below, self._turn = height, 0, [], _Turn(self._t, touched=True)

    def _take_back(self, storeys: int) -> None:
        """Look again at the top storey, but do not repeat the call until someone has touched it."""
        unseen = min(storeys, self._owed)
        self._owed -= unseen
        if storeys > unseen and self._below and self._lookout is not None:
            self._lookout.set_stack(self._below.pop())
            self._turn = _Turn(self._t, touched=True)
        self._turn.dismissed = True

    def _lose_track(self, lookout: Lookout) -> None:
        """The tower stands but we cannot see it: find it again by the next storey."""
        if self._turn.shape is Phase.TOPPLED:
            lookout.set_stack(lookout.stack)
        else:
            lookout.forget_tower()
            self._below = []
        self._turn, self._fall_denied = _Turn(self._t, touched=True), False

    def _trusted(self, sight: Sight) -> Sight:
        """Someone behind the tower can look like more of it, or make a ceiling hard to see."""
        shape = sight.reading.shape
        spoilt = shape in _TWO_HIGH or (
            self._turn.shape is Phase.CEILING and shape in (Phase.WALLS, Phase.NOTHING)
        )
        return Sight(Reading(Phase.HIDDEN), sight.hands) if sight.hands.body and spoilt else sight

    def _note(self, t: float, sight: Sight) -> None:
        turn, shape, hands = self._turn, sight.reading.shape, sight.hands
        if shape is not Phase.HIDDEN:
            if shape is not turn.shape and not (shape in _CAPPED and turn.shape in _CAPPED):
                turn.since = t
                unseen = min(max(t - turn.released - LINGERS, 0), LINGERS)
                turn.released = turn.released + unseen if turn.hand_left else t
            turn.shape = shape
            if shape not in (Phase.TOPPLED, Phase.FALLEN):
                self.stood_at = t
        # Part of a passer-by can look like a hand, but not for long with no body in sight.
        if hands.body or not hands.near:
            turn.handless_at = t
        settled = turn.shape in _CAPPED and t - turn.since > 1.5 * STEADY
        if hands.near and (not settled or t - turn.handless_at > SURELY_A_HAND):
            turn.released = t
            turn.moved_on |= settled and hands.at_top
        turn.hand_left = not hands.body if hands.near else turn.hand_left and shape is Phase.HIDDEN
        turn.touched |= hands.near or hands.body or shape in (Phase.WALLS, Phase.CEILING)
        turn.dismissed &= not hands.at_top
        if not sight.lost:
            turn.lost_since = None
        elif turn.lost_since is None:
            turn.lost_since = t

    def _judge(self, t: float, sight: Sight, lookout: Lookout) -> Call | None:
        turn, shape = self._turn, sight.reading.shape
        if turn.lost_since is not None and t - turn.lost_since > ASK_AFTER:
            self.doubt = Call.COLLAPSE
        if shape is Phase.HIDDEN or t - turn.since < STEADY:
            return None
        if shape in (Phase.TOPPLED, Phase.FALLEN):
            return self._judge_fall(t, sight, lookout)
        self._fall_denied = False
        # Without a stack, an empty table says nothing about a tower that vanished from it.
        if self.doubt is Call.COLLAPSE and (lookout.stack is not None or shape is not Phase.NOTHING):
            self.doubt = None
        return None if sight.hands.near else self._judge_untouched(t, sight, lookout)

    def _judge_untouched(self, t: float, sight: Sight, lookout: Lookout) -> Call | None:
        turn, shape, away = self._turn, sight.reading.shape, t - self._turn.released
        if shape is Phase.NOTHING:
            self.doubt = None if self.doubt is Call.STOREY else self.doubt
            if self._owed and min(away, t - turn.began) > HANDS_AWAY:  # our count was short, not late
                self._owed, self._below, self._guessed = 0, [], True  # unless it happens again
            return None
        if self._owed:
            if shape is not Phase.WALLS or away > HANDS_AWAY:
                self._owed -= 1
                self._add_storey(t, sight.reading, lookout)
            return None
        return None if turn.dismissed else self._judge_storey(t, sight, lookout)

    def _judge_storey(self, t: float, sight: Sight, lookout: Lookout) -> Call | None:
        turn, shape, away = self._turn, sight.reading.shape, t - self._turn.released
        # Walls do not stand on walls, so the next ones answer a question that nobody else did.
        answered = shape in _TWO_HIGH and lookout.handled and self.doubt is Call.STOREY
        hurried = shape is Phase.BUILT_ON and lookout.handled and turn.moved_on
        if answered or hurried or (shape in _CAPPED and away >= HANDS_AWAY):
            self._height += 1
            self._add_storey(t, sight.reading, lookout)
            return Call.STOREY
        handled = lookout.handled or shape is Phase.OVERBUILT
        if shape is not Phase.CEILING and turn.touched and away > (HANDS_AWAY if handled else ASK_WHEN_IDLE):
            self.doubt = Call.STOREY if handled or lookout.stack is not None else self.doubt
        return None

    def _judge_fall(self, t: float, sight: Sight, lookout: Lookout) -> Call | None:
        turn = self._turn
        fallen = turn.shape is Phase.FALLEN
        if t - turn.since < STAYS_DOWN or (not fallen and sight.hands.body):
            return None
        if self._fall_denied:
            self._lose_track(lookout)
        elif fallen and lookout.stack is not None:
            return Call.COLLAPSE if turn.touched else Call.UNTOUCHED_COLLAPSE
        elif sight.debris:
            return Call.COLLAPSE
        elif fallen or not sight.hands.near:
            self.doubt = Call.COLLAPSE
        return None

    def _add_storey(self, t: float, reading: Reading, lookout: Lookout) -> None:
        self._below, self._guessed = [lookout.stack], reading.shape not in _CAPPED
        lookout.add_storey(reading, self._height - self._owed)
        self._turn, self.doubt = _Turn(t), None
