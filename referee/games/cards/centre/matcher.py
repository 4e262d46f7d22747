"""Decides which card is which. The cards that have just come are matched, all at once, to those that left.

Each way to explain an arrival has a cost, roughly in nats, and the cheapest are taken first.
"""

import math
from collections.abc import Iterator, Sequence

from referee.games.cards.centre.pieces import Known
from referee.games.cards.centre.stays import IN_THE_HAND, ONE_PLACE, TOGETHER, Places, Stay
from vision.observation import State

_FANNED = 1.3  # card sizes from a place where won cards lay
_THE_MIDDLE = 0.35  # table units from where the camera was aimed
_BESIDE, _APART = 0.7, 2.0  # card sizes outside the centre


class Matcher:
    def __init__(self, arrivals: Sequence[Stay], stays: Sequence[Stay], places: Places, known: Known) -> None:
        """`stays` holds the `arrivals` too."""
        self._arrivals, self._stays, self._places, self._known = arrivals, stays, places, known
        continued = {stay.before for stay in stays if stay not in arrivals}
        self._left = [stay for stay in stays if not stay.card.state.lying and stay not in continued]

    def match(self) -> None:
        options = [
            (cost, stay, before, aside) for stay in self._arrivals for cost, before, aside in self._ways(stay)
        ]
        open_arrivals, open_departures = set(self._arrivals), {None, *self._left}
        for _, stay, before, aside in sorted(options, key=lambda option: option[0]):
            if stay in open_arrivals and before in open_departures:
                open_arrivals.remove(stay)
                open_departures -= {before} - {None}
                stay.before, stay.aside = before, aside
                stay.mixed = before is not None and not (
                    self._alone(before) or stay.apart(before) < ONE_PLACE
                )
        for stay in sorted(self._arrivals, key=lambda stay: stay.card.born):
            stay.number = stay.before.number if stay.before else stay.own_number

    def _ways(self, stay: Stay) -> Iterator[tuple[float, Stay | None, bool]]:
        """The cost, the card that it would be, and whether it would lie on a pile."""
        outside, to_pile = self._places.outside(stay), self._places.to_a_pile(stay)
        fanned = to_pile < _FANNED
        in_centre = (
            1.2 * min(max(outside - _BESIDE, 0), 4) + 1.25 * (to_pile < ONE_PLACE) + self._as_a_twin(stay)
        )
        central = max(1 - math.hypot(*stay.shape.centre) / _THE_MIDDLE, 0)
        on_pile = 0 if fanned else 0.5 + 1.5 * max(_APART - outside, 0) + 4 * central
        as_flipped = self._as_flipped(stay)
        yield as_flipped + in_centre + 1.25 * fanned, None, False
        if self._piles_exist(stay) and _plays(stay):
            yield self._as_out_of_play(stay) + on_pile, None, True
        for old in filter(lambda old: _may_be(old, stay), self._left):
            away = max(stay.card.born - old.card.since, 0) / IN_THE_HAND
            near = 0.02 * stay.apart(old) + 0.2 * (not stay.card.seen.sure)  # only to choose among arrivals
            if self._known.is_won(old.number) or (old.aside and old.origin is None):
                held = away < 1 and (as_flipped >= 0 or fanned) and not self._put_down(old, stay)
                aside = outside > _BESIDE or fanned  # nobody carries a card from a pile back among the others
                yield (
                    near + on_pile + (1.2 * away - 2.4 if held and (aside or not old.aside) else 1.0),
                    old,
                    aside,
                )
                continue
            late = -1 if self._put_back(old, stay) else min(max(away - 1, 0), 1.5) - 1
            yield near + late + in_centre + 1.25 * (fanned and not self._alone(old)), old, False
            if stay.apart(old) > _FANNED:
                yield near + late + on_pile + 0.5 + (self._alone(old) and to_pile > ONE_PLACE), old, True

    def _alone(self, old: Stay) -> bool:
        """One card is only moved. Several that leave together are a take, on its way to a pile."""
        others = (stay for stay in self._left if stay is not old and not stay.aside and _plays(stay))
        unwon = (stay for stay in others if not self._known.is_won(stay.number))
        return not any(abs(stay.card.since - old.card.since) < IN_THE_HAND for stay in unwon)

    def _piles_exist(self, stay: Stay) -> bool:
        """Whether any card can have been carried off before this one came."""
        earlier = (other for other in self._stays if other.card.hidden_at < stay.card.born and _plays(other))
        return any(other.aside or other.card.state is State.TAKEN for other in earlier) or bool(
            self._known.won_faces
        )

    def _as_flipped(self, stay: Stay) -> float:
        """Cards come to the centre together, one from each player."""
        company = sum(
            abs(other.card.born - stay.card.born) < TOGETHER and self._unexplained(other)
            for other in self._stays
            if other is not stay
        )
        return 2 if not company else -0.8 * (company < self._known.players)

    def _as_a_twin(self, stay: Stay) -> float:
        """In a deck that has each face once, a face that was won comes into play only by a misreading."""
        seen = stay.card.seen
        if seen.guess is None or seen.guess.faces.twins or seen.guess not in self._known.won_faces:
            return 0
        return 8 if seen.sure else 3.5

    def _unexplained(self, stay: Stay) -> bool:
        if stay.card.seen.guess is None or not _plays(stay):
            return False
        if stay not in self._arrivals:
            return not (stay.aside or stay.before)
        piled = self._places.to_a_pile(stay) < ONE_PLACE
        may_be_out = piled or (self._piles_exist(stay) and self._as_out_of_play(stay) < 3)
        in_hand = (
            old
            for old in self._left
            if stay.card.born - old.card.since < IN_THE_HAND or self._put_back(old, stay)
        )
        return not (
            (may_be_out and self._places.outside(stay) > _BESIDE)
            or any(_may_be(old, stay) for old in in_hand)
        )

    def _as_out_of_play(self, stay: Stay) -> float:
        """It was won long ago, is hard to read in a fan, or has left a place that an arm still hides."""
        seen = stay.card.seen
        hidden = (other for other in self._stays if other.card.state is State.HIDDEN and other is not stay)
        may_be_out = seen.guess in self._known.won_faces or any(_may_be(other, stay) for other in hidden)
        return 1.5 if may_be_out or not seen.sure else 3

    def _put_back(self, old: Stay, stay: Stay) -> bool:
        return stay.apart(old) < 1 and not old.aside and not self._known.is_won(old.number)

    def _put_down(self, old: Stay, stay: Stay) -> bool:
        """Whether the hand that took it has been to a pile since, somewhere else."""
        piled = (other for other in self._stays if other.aside and other.apart(stay) > _APART)
        return any(old.card.since <= other.card.born < stay.card.born for other in piled)


def _plays(stay: Stay) -> bool:
    return stay.card.seen.guess is None or stay.card.seen.guess.playing


def _may_be(old: Stay, new: Stay) -> bool:
    was, now = old.card.seen, new.card.seen
    if old.card.born >= new.card.born or old.card.hidden_at > new.card.born:
        return False
    return (was.guess is not None and was.guess == now.guess) or (
        not (was.sure and now.sure) and old.apart(new) < ONE_PLACE and _plays(old) == _plays(new)
    )
