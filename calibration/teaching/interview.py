"""The fewest picture questions that let a spread be sorted. What the make-up of a box tells is not asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.teaching.chart import COUNTS, Chart, Place, colours_in
from calibration.teaching.finding import Found
from calibration.teaching.kinds import place_drawings
from calibration.teaching.spread import known_slots, sort_spread, split_as_named
from calibration.teaching.twins import Group
from models.networks import threshold
from rules.faces import GameFaces, Kind

_OF_A_SPECIAL = 3  # cards that are all alike; a back or a marker is shown once or twice


@dataclass(frozen=True)
class Question:
    kind: Kind
    offered: list[Found]  # a card of each drawing that it may be


class Interview:
    """Where the questions stand after these answers. `shown` has the cards in the order of showing."""

    def __init__(
        self,
        faces: GameFaces,
        drawings: Sequence[Group],
        shown: Sequence[Found],
        named: Mapping[Found, Place],
        lacking: Sequence[str] = (),
    ) -> None:
        self._faces, self._drawings, self._shown, self._lacking = faces, drawings, shown, lacking
        self._named, self._guessed = dict(named), list[Place]()
        self._groups = split_as_named(faces, drawings, named)
        self.question = self._about_counted_kinds() or self._about_the_rest()

    def chart(self) -> Chart:
        chart = sort_spread(self._faces, self._drawings, self._named, colours_in(self._faces))
        for pile in chart.piles:
            pile.sure &= pile.place not in self._guessed
        return chart

    @property
    def _open(self) -> list[Kind]:
        settled = {*self._lacking, *(place.kind for place in self._named.values())}
        return [kind for kind in self._faces.kinds if kind.name not in settled]

    def _unnamed(self, groups: Sequence[Group]) -> list[Group]:
        return [group for group in groups if not any(card in self._named for card in group.cards)]

    def _ask(self, kind: Kind, groups: Sequence[Group]) -> Question | None:
        fewest_first = sorted(self._unnamed(groups), key=lambda group: group.features.count.argmax())
        return Question(kind, [group.cards[0] for group in fewest_first]) if fewest_first else None

    def _about_counted_kinds(self) -> Question | None:
        """The last one is the family of drawings that is left, if it plainly has every count."""
        counted = [kind for kind in self._open if "count" in kind.attributes]
        if len(counted) == 1:
            last, known = counted[0].name, known_slots(self._groups, self._named)
            placings = place_drawings(self._faces, self._groups, known, last)
            sure = {placing.slot: group for group, placing in reversed(placings.items()) if placing.sure}
            if all((last, count) in sure for count in COUNTS):
                self._named |= {sure[last, count].cards[0]: Place(last, count=count) for count in COUNTS}
                return None
        return self._ask(counted[0], self._groups) if counted else None

    def _about_the_rest(self) -> Question | None:
        placings = place_drawings(self._faces, self._groups, known_slots(self._groups, self._named))
        placed = [group for group, placing in placings.items() if placing.slot]
        strangers = [group for group in self._groups if group not in placed]
        doubtful = [group for group in placed if not placings[group].sure]
        left = self._unnamed([*strangers, *doubtful])
        self._tell_the_specials(self._unnamed(strangers), placed)
        self._tell_the_sides([part for group in self._unnamed(strangers) for part in group.by_colour()])
        # A back is asked for first: it takes one drawing away from those that the specials may be.
        asked = sorted(self._open, key=lambda kind: (kind.other_side is not None, kind.playing))
        return self._ask(asked[0], left) if asked and self._unnamed(left) else None

    def _tell_the_specials(self, strangers: Sequence[Group], placed: Sequence[Group]) -> None:
        """One drawing that comes in every colour, and one of which there are several just alike."""
        several = [group for group in strangers if len(group.cards) >= _OF_A_SPECIAL]
        coloured = [group for group in several if self._in_every_colour(group, placed)]
        self._tell(("colour",), coloured)
        plain = [group for group in several if group not in coloured]
        if any(kind.attributes for kind in self._open):  # one in several colours may be that kind after all
            plain = [group for group in plain if len(group.by_colour()) == 1]
        self._tell((), plain)

    def _tell(self, attributes: tuple[str, ...], groups: Sequence[Group]) -> None:
        kinds = [kind for kind in self._open if kind.playing and kind.attributes == attributes]
        if len(kinds) == len(groups) == 1:
            self._named[groups[0].cards[0]] = Place(kinds[0].name)

    def _in_every_colour(self, group: Group, placed: Sequence[Group]) -> bool:
        theirs = np.array([card.features.colour[0] for other in placed for card in other.cards])
        parts = [part.features.colour[0] for part in group.by_colour()]
        known = len(theirs) > 0 and all((theirs @ part).max() > threshold("same_colour") for part in parts)
        return known and len(parts) == colours_in(self._faces)

    def _tell_the_sides(self, strangers: Sequence[Group]) -> None:
        """All else is known, and a marker's sides are asked for in their declared order. That is a guess."""
        sides = self._open
        if all(kind.other_side for kind in sides) and len(strangers) <= len(sides):
            in_order = sorted(strangers, key=lambda group: min(map(self._shown.index, group.cards)))
            for kind, group in zip(sides, in_order, strict=False):
                self._named[group.cards[0]] = Place(kind.name)
                self._guessed.append(Place(kind.name))
