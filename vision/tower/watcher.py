"""Compares the measured tower with the score, and calls, asks or waits."""

import math
from enum import Enum, StrEnum, auto

from models.arrays import Image
from models.networks import threshold
from vision.steady.picture import Steadied
from vision.steady.steadier import Steadier
from vision.steady.trouble import Trouble
from vision.tower.aftermath import Aftermath, AsItStood
from vision.tower.height import Count, Height
from vision.tower.lookout import Lookout, Sight
from vision.tower.storeys import Tower
from vision.tower.wavering import Wavering
from vision.tower.work import PILE_APART, PULL_AND_LAY, Work

MUST_STAND = 3.0  # seconds without hands
_STEP = 0.16  # seconds between looks
_RELEASED, _CLEARED, _FALLEN, _LOST = 0.6, 1.0, 1.5, 8.0  # seconds for which each must show
_CLEARING_UP = 12.0  # seconds from one collapse to the next, at least
_UNCLEAR, _LINGERING = 4.0, 20.0  # seconds of a tower that will not be measured, and of an arm that stays


class State(Enum):
    """What the tower is doing, against the score. `_state_of` says which follows from what."""

    HANDLED = auto()  # hands are at it, or it has not been measured since
    AGREED = auto()  # as many storeys as scored, perhaps with new walls on top
    UNSEEN_WORK = auto()  # the same, although hands did what would finish a storey
    RISEN = auto()  # one more storey than scored
    SHRUNK = auto()  # fewer levels than were last seen, or as many with another top and fallen cards
    MISCOUNTED = auto()  # another number than scored, and how that came about was not seen
    OVERRULED = auto()  # the players have had their say about this very sight
    CLEARING = auto()  # the round is over, and its tower or stump is still there


_UNEXPLAINED = (State.UNSEEN_WORK, State.SHRUNK, State.MISCOUNTED)


class Call(Enum):
    STOREY = auto()
    COLLAPSE = auto()
    UNTOUCHED_COLLAPSE = auto()  # nobody was near
    RECOUNT = auto()  # the players have built on while a question about the count was open


class Obstacle(StrEnum):
    IN_THE_WAY = "in-the-way"
    NO_TOWER = "no-tower"


class TowerWatcher:
    def __init__(self, towers_ended: int, height: int) -> None:
        self.state, self._entered_at = State.HANDLED, -math.inf
        self.doubt: Call | None = None  # the call that it asks about
        self.standing = 0.0  # from 0 to 1: how much of its three seconds a new storey has stood
        self.stood_at = -math.inf  # when the tower was last seen whole
        self._towers_ended, self._scored = towers_ended, height
        self._scored_at = -math.inf
        self._uncounted = 0  # storeys that stand but, by the players' word, are not in the score
        self._steadier, self._t = Steadier(), -math.inf
        self._lookout: Lookout | None = None
        self._stood: AsItStood | None = None
        self._agreed: Count | None = None  # when the tower last matched the score
        self._seen = self._stump = self._asked = Count()  # last; after the round; at a question on the count
        self._asked_whole = 0  # storeys, at the last such question about a tower with its ceiling on
        self._work, self._hands_at, self._found_at = Work(), -math.inf, math.inf
        self._arrived_at = self._explained_at = -math.inf  # the hands; the tower was last as the score allows
        self._fetched_at = -math.inf  # when a ceiling may last have been pulled for bare walls
        self._risen_at = math.inf  # since when a storey that is not yet scored has stood untouched
        self._owed_since = math.inf  # the same, touched or not
        self._toppled = False  # its top has changed and cards have landed, whatever the count says
        self._hidden = self._unanswered = False  # the second: whether a storey is finished
        self._wavering: Wavering | None = None  # None until hands come, and after a call or an answer

    @property
    def tower(self) -> Tower | None:
        return self._lookout.tower if self._lookout and self._lookout.found else None

    @property
    def measured(self) -> int:
        """The finished storeys, when the tower was last seen without hands."""
        return self._seen.storeys

    @property
    def trouble(self) -> Trouble | Obstacle | None:
        if self._steadier.trouble or self.state is State.CLEARING:
            return self._steadier.trouble
        if self._hidden:
            return Obstacle.IN_THE_WAY
        return Obstacle.NO_TOWER if self._t - self._found_at > _LOST else None

    def wants(self, t: float) -> bool:
        return not 0 <= t - self._t < _STEP

    def see(self, t: float, frame: Image) -> Call | None:
        if not self.wants(t):
            return None
        self._t, picture = t, self._steadier.see(t, frame)
        if picture is None:
            return None
        sight = self._lookout_for(picture).see(picture, self._awaits_ceiling)
        self._note_pile(sight)
        self._note_hands(sight)
        in_view = sight.hands or (self.tower and (self.tower.levels or self._due <= 0))
        self._found_at = t if in_view else min(self._found_at, t)
        was_hidden = self._hidden
        self.standing, self._hidden = 0.0, sight.hands and t - self._arrived_at > _LINGERING
        self._owed_since = min(self._owed_since, t) if self._rise_is_firm else math.inf
        if sight.height is None:
            if t - self._owed_since > _UNCLEAR:  # whatever keeps passing for a hand must not hide a storey
                self.doubt = Call.STOREY
            return None
        held = t - max(sight.height.since, self._hands_at)
        self._look_for_a_fall(picture, sight)
        before, self.state = self.state, self._state_of(sight.height, held)
        self._entered_at = self._entered_at if self.state is before else t
        unseen_since = self._hands_at if before is State.SHRUNK and t - self._hands_at < MUST_STAND else t
        self._time_storey(sight, sight.height, t - held if before is State.HANDLED else unseen_since)
        if self._steadier.trouble or was_hidden or self.state not in _UNEXPLAINED:
            self._explained_at = t
        if self._steadier.trouble:  # it is too poor a picture to call or to remember anything by
            self.doubt = Call.STOREY if self.state is State.RISEN and held > MUST_STAND else None
            return None
        if (
            self.state in (State.AGREED, State.UNSEEN_WORK, State.RISEN)
            and held > _RELEASED
            and sight.height.firm
        ):
            self._remember(picture, sight.measured)
        call = self._act(picture, sight.height, held)
        self._ask_if_unsettled(sight.height)
        return call

    def follow(self, towers_ended: int, height: int, called: bool) -> None:
        """The score has changed: by the camera's call, or else by the players."""
        if (towers_ended, height) == (self._towers_ended, self._scored):
            return
        if towers_ended > self._towers_ended:
            self.state, self._stump, self._agreed = State.CLEARING, self._seen, None
        elif towers_ended < self._towers_ended or height < self._scored:
            self.state, self._agreed = State.OVERRULED, None
            if self._lookout:  # a storey too many may come of taking them too small
                self._lookout.forget_size()
        elif self._seen.levels >= height and not called:
            self._agreed = self._seen
        elif self.state is State.SHRUNK:  # by their word it stands
            self.state, self._agreed = State.OVERRULED, None
        if not called or towers_ended != self._towers_ended:
            self._uncounted = 0
        self._towers_ended, self._scored, self._work = towers_ended, height, Work()
        self.doubt, self.standing, self._unanswered, self._explained_at = None, 0.0, False, self._t
        self._risen_at, self._owed_since, self._scored_at = math.inf, math.inf, self._t
        self._wavering = None

    def dismiss(self) -> None:
        """The players answered no."""
        if self.doubt is Call.RECOUNT:
            self._uncounted = self.measured - self._scored
        elif self.doubt and self.state not in (State.AGREED, State.UNSEEN_WORK):
            self.state, self._agreed = State.OVERRULED, None
        self.doubt, self._work, self._unanswered = None, Work(bare=self._work.roof), False
        self._wavering = None

    def lose_picture(self) -> None:
        """The camera may come back pointing elsewhere."""
        self._steadier, self._lookout, self._stood, self.standing = Steadier(), None, None, 0.0
        self._found_at = self._risen_at = math.inf
        self._work.turn.unwatched, self._toppled = True, False
        self._wavering = self._wavering and Wavering()
        if self._agreed:  # with no picture of them, new walls cannot be missed
            self._agreed = Count(self._agreed.storeys, self._agreed.storeys)

    @property
    def _due(self) -> int:
        return self._scored + self._uncounted

    @property
    def _rise_is_firm(self) -> bool:
        """Several measurements in a row have shown a storey that is not yet scored."""
        return self._agreed is not None and self._agreed.storeys > self._due

    @property
    def _awaits_ceiling(self) -> int | None:
        """The level that is being built. Once there is a question about it, the next walls may answer."""
        building = self._agreed and self._due <= self._agreed.levels <= self._due + 1 and not self._unanswered
        return self._due + 1 if building else None

    def _lookout_for(self, picture: Steadied) -> Lookout:
        if self._lookout is None or self._lookout.frame_shape != picture.frame.shape:
            self._lookout, self._stood = Lookout(picture), None
        elif picture.shift is not None:
            self._lookout.shift(picture.shift, picture)
            if self._stood:
                self._stood.shift(picture.shift, picture)
        return self._lookout

    def _note_pile(self, sight: Sight) -> None:
        if sight.pile_stirred and self.state is not State.RISEN:  # a ceiling is fetched before it shows
            self._work.note_stir_at_pile()
        hidden_pull = sight.pile_stirred and self._seen.levels >= PILE_APART and not self._work.pulled
        if (sight.at_pile or hidden_pull) and self._seen == Count(self._due + 1, self._due):
            # Any question came too soon: the ceiling is only fetched now, and its hand stands no walls.
            self._unanswered, self._fetched_at = False, sight.t

    def _note_hands(self, sight: Sight) -> None:
        if sight.hands:
            arrived = sight.t - self._hands_at > _RELEASED
            if self.state is State.SHRUNK and sight.t - self._entered_at > _CLEARED:
                self.doubt = Call.COLLAPSE  # they may be clearing up what seemed only hidden
            self._work.note_hand(sight.t, self._seen, sight.at_pile, arrived)
            self._hands_at, self._arrived_at = sight.t, sight.t if arrived else self._arrived_at
            self.state = State.CLEARING if self.state is State.CLEARING else State.HANDLED
            self._wavering = None if self.state is State.CLEARING else Wavering()
        if sight.touching or (sight.hands and not self._rise_is_firm):
            self._unanswered |= self._rise_is_firm  # too briefly to be called, so the next walls will tell
            self._risen_at = math.inf

    def _look_for_a_fall(self, picture: Steadied, sight: Sight) -> None:
        """Books behind the top can pass for the walls that fell from there, so the count is not enough."""
        now, stood = sight.measured, self._stood
        if now and stood and picture.usable:
            as_many = now.levels == stood.tower.levels > 0
            self._toppled = as_many and stood.aftermath(picture, None) is Aftermath.LANDED

    def _time_storey(self, sight: Sight, height: Height, rose_at: float) -> None:
        """A ceiling that leaps into view was laid just now, by a hand that was missed."""
        now = sight.measured
        if now and now.levels == height.levels and now.roof - height.roof > threshold("ceiling_leap"):
            self._risen_at = self._work.leapt_at = sight.t
        if self.state is State.RISEN:  # a ceiling that seemed to show before it was fetched counts from then
            self._risen_at = max(min(self._risen_at, rose_at), self._work.laid_at)
        elif self.state is not State.SHRUNK:  # someone may be walking by, and it stands on behind them
            self._risen_at = math.inf

    def _state_of(self, height: Height, held: float) -> State:
        before, agreed, seen = self._seen, self._agreed, self._count(height)
        self._seen = seen
        if self.state is State.CLEARING or not (self._due or self.tower or (agreed and agreed.levels)):
            self._work = Work()  # clearing up builds nothing, and it goes on until there is a pile
        if self.state is State.CLEARING and not self._cleared(held):
            return State.CLEARING
        if self.state is State.OVERRULED and seen == before:
            return State.OVERRULED
        fewer = agreed and (seen.levels < agreed.levels or (seen.levels == agreed.levels and self._toppled))
        if fewer and seen.storeys <= self._due:
            return State.SHRUNK
        if before.bare_walls and before.levels == self._due and not self._work.begun:
            self._work = Work()  # the storey was keyed in early, so the work on its ceiling is no news
        if self._due in seen:
            unseen = self._work.may_have_built(self._t, seen.levels > self._due)
            return State.UNSEEN_WORK if unseen else State.AGREED
        return State.RISEN if agreed and seen.storeys == self._due + 1 else State.MISCOUNTED

    def _count(self, height: Height) -> Count:
        if height.levels > max(self._seen.levels, self._agreed.levels if self._agreed else 0):
            self._work = self._work.on_new_walls(self._t)
        self._work.note_roof(height.roof, height.firm, height.levels > self._due)
        # A ceiling that has been scored, or that stands on a tower that was never followed, needs no witness.
        unwitnessed = self._agreed is None or height.levels <= self._due
        so_far = self._seen.storeys == height.levels
        return height.count(height.roof > 0 if unwitnessed else self._work.roofed(height.levels, so_far))

    def _cleared(self, held: float) -> bool:
        """Whether the last tower has gone. A stump that is built upon counts too, and leads to a question."""
        if held < _CLEARED:
            return False
        self._stump = min(self._stump, self._seen)
        return not self._seen.storeys or self._seen.levels > self._stump.levels

    def _remember(self, picture: Steadied, measured: Tower | None) -> None:
        self._agreed, self._asked, self._asked_whole = self._seen, Count(), 0
        if measured and measured.levels == self._seen.levels:
            self._stood, self.stood_at = AsItStood(picture, measured, self._stood), picture.t
            self._toppled = False

    def _act(self, picture: Steadied, height: Height, held: float) -> Call | None:
        """`held` is for how long the tower has been like this without hands."""
        self.doubt = None
        unclear_for = picture.t - max(self._explained_at, self._hands_at)
        match self.state:
            case State.UNSEEN_WORK if self._work_is_over(picture.t, held) or unclear_for > _UNCLEAR:
                toppled = self._work.pulled and self._seen.levels == self._due  # nobody pulls without walls
                self.doubt = Call.COLLAPSE if toppled else Call.STOREY
                self._unanswered |= picture.t - self._fetched_at > PULL_AND_LAY
            case State.RISEN:
                return self._after_a_rise(picture.t, height, held)
            case State.SHRUNK if held > _FALLEN and self._agreed and height.most < self._agreed.levels:
                return self._after_a_loss(picture, held)
            case State.SHRUNK if unclear_for > _UNCLEAR:
                self.doubt = Call.COLLAPSE
            case State.MISCOUNTED if held > MUST_STAND or unclear_for > _UNCLEAR or self._asked == self._seen:
                return self._recount(height)
        return None

    def _ask_if_unsettled(self, height: Height) -> None:
        """Hands have been at it, and no state lasts long enough to say what they did."""
        if wavering := self._wavering:
            wavering.note(self._t, height.firm, self.state is State.SHRUNK)
            if wavering.lasts and not self.doubt:
                self.doubt = Call.COLLAPSE if wavering.mostly_shrunk else Call.STOREY

    def _work_is_over(self, t: float, held: float) -> bool:
        """The first hint of a ceiling is no reason to ask: the next measurement may show it."""
        left_alone = t - self._hands_at if self._work.visits else max(held, t - self._entered_at)
        return left_alone > MUST_STAND and t - self._entered_at > _CLEARED

    def _after_a_rise(self, t: float, height: Height, held: float) -> Call | None:
        built_upon = self._unanswered and self._seen.bare_walls and height.firm and held > _RELEASED
        built_upon &= t - self._fetched_at > PULL_AND_LAY + MUST_STAND  # the next walls cannot come sooner
        self.standing = min(max(t - self._risen_at, 0) / MUST_STAND, 1)
        real = self._due > 0 or (self._lookout is not None and self._lookout.vouched_for)
        sure = self._rise_is_firm and self._work.bears_out(self._seen)
        if sure and (built_upon or (self.standing == 1 and real)):
            return Call.STOREY
        self.doubt = Call.STOREY if t - min(self._risen_at, self._owed_since) > _UNCLEAR else None
        self._unanswered |= self.doubt is not None
        return None

    def _after_a_loss(self, picture: Steadied, held: float) -> Call | None:
        """A collapse needs evidence of its own. Without it the top may only be hidden."""
        aftermath = self._stood.aftermath(picture, self.tower) if self._stood else Aftermath.UNCLEAR
        # A heap that is being cleared up can pass for the first walls, and so can a thing beside the pile.
        moved = self._stood and self.tower and not self.tower.stands_at(self._stood.tower)
        cleared_up = picture.t - self._scored_at > _CLEARING_UP
        credible = (self._work.visits and cleared_up and not moved) or (
            self._agreed and self._agreed.storeys and self._due
        )
        if aftermath is Aftermath.LANDED and picture.usable and credible:
            begun = self._agreed and self._agreed.levels > self._due
            touched = begun or self._hands_at > self._scored_at
            return Call.COLLAPSE if touched else Call.UNTOUCHED_COLLAPSE
        self._hidden = aftermath is Aftermath.IN_THE_WAY
        only_walls = self._agreed and self._agreed.storeys == self._seen.storeys
        if aftermath is Aftermath.UNCHANGED and only_walls:
            self._agreed = self._seen  # those walls never stood
        elif held > (MUST_STAND if aftermath in (Aftermath.UNCLEAR, Aftermath.LANDED) else _LOST):
            self.doubt = Call.COLLAPSE
        return None

    def _recount(self, height: Height) -> Call | None:
        """A miscount can grow too. Building on takes a pull, and adds exactly one finished storey."""
        one_more = self._asked_whole > 0 and self._seen == Count(self._asked_whole + 1, self._asked_whole + 1)
        built_on = one_more and height.firm and self._work.pulled and self._lookout and self._lookout.built
        if not self._seen.levels:  # a bare pile where a resumed game has a tower
            self.doubt = Call.COLLAPSE if self.tower and self._agreed is None else None
        elif built_on and self.measured > self._scored:
            return Call.RECOUNT
        else:
            self.doubt, self._asked = Call.RECOUNT, self._seen
            self._asked_whole = self._asked_whole if self._seen.bare_walls else self.measured
        return None
