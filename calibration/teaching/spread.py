"""Sorts a shuffled box into a chart, from the few cards that someone has named."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from calibration.teaching.chart import Chart, Pile, Place
from calibration.teaching.finding import Found
from calibration.teaching.kinds import Slot, place_drawings
from calibration.teaching.palette import sort_by_colour
from calibration.teaching.twins import Group
from rules.hands_up.cards import COLOURED_KINDS

MOST_CARDS = 200  # a box holds 62
_POWER = ("power-on", "power-off")
_OF_A_SPECIAL = 3  # cards; a drawing with no more may have slipped into a gap
_TWINS = 1.7  # likeness, of at most 2


def sort_spread(drawings: Sequence[Group], named: Mapping[Found, Place], colours: int = 3) -> Chart:
    """A name may leave the colour and the count open."""
    groups = [part for group in drawings for part in _as_named(group, named)]
    known = _known(groups, named)
    placings = place_drawings(groups, known)
    slots = {group: placing.slot for group, placing in placings.items() if placing.slot}
    coloured = [group for group, (kind, _) in slots.items() if kind in COLOURED_KINDS]
    numbers = {card: place.colour for card, place in named.items() if place.colour is not None}
    tints = sort_by_colour(coloured, numbers, colours) if coloured else {}
    chart, vouched = Chart(colours=colours), list[Pile]()
    for group in sorted(groups, key=lambda group: (group not in known, -len(group.cards))):
        for pile in _piles(group, slots.get(group), tints):
            pile.cards, pile.sure = _most_typical(pile.cards, named), pile.sure and placings[group].sure
            if taken := pile.place and chart.at(pile.place):  # two drawings for one face
                taken.sure &= taken in vouched
                pile.place = None
            chart.piles.append(pile)
            vouched += [pile] if group in known else []
    return chart


def candidates(drawings: Sequence[Group], named: Mapping[Found, Place], unsorted_only: bool) -> list[Found]:
    """For a picture question: a card of each drawing that has no name yet, the lowest counts first."""
    groups = [part for group in drawings for part in _as_named(group, named)]
    known = _known(groups, named)
    placings = place_drawings(groups, known) if unsorted_only else {}
    placed = {
        g for g, placing in placings.items() if placing.slot and placing.sure and len(g.cards) > _OF_A_SPECIAL
    }
    left = [group for group in groups if group not in known and group not in placed]
    return [group.cards[0] for group in sorted(left, key=lambda group: group.features.count.argmax())]


def _known(groups: Sequence[Group], named: Mapping[Found, Place]) -> dict[Group, Slot]:
    return {
        group: (named[card].kind, named[card].count)
        for group in groups
        for card in group.cards
        if card in named
    }


def _most_typical(cards: list[Found], named: Mapping[Found, Place]) -> list[Found]:
    """The two clearest of those that are plainly twins: one stray among them would be learnt as this face."""
    typical = max(cards, key=lambda card: (card in named, sum(map(card.likeness, cards))))
    twins = [card for card in cards if card is typical or typical.likeness(card) > _TWINS]
    return sorted(twins, key=lambda card: -card.shape.size * card.drawing.taught.edges.crispness)[:2]


def _as_named(group: Group, named: Mapping[Found, Place]) -> list[Group]:
    """Split by likeness if it has two names. The sides of the power card may differ only in colour."""
    names = {(named[card].kind, named[card].count): card for card in group.cards if card in named}
    if len(names) > 1:
        nearest = defaultdict(list)
        for card in group.cards:
            own = card if card in names.values() else max(names.values(), key=card.likeness)
            nearest[own].append(card)
        return [Group(tuple(cards)) for cards in nearest.values()]
    return group.by_colour() if any(kind in _POWER for kind, _ in names) else [group]


def _piles(group: Group, slot: Slot | None, tints: Mapping[Found, tuple[int, bool]]) -> list[Pile]:
    if slot is None:
        return [Pile(list(part.cards)) for part in group.by_colour()]
    kind, count = slot
    if kind not in COLOURED_KINDS:
        return [Pile(list(group.cards), Place(kind))]
    piles = []
    for colour in sorted({tints[card][0] for card in group.cards}):
        cards = [card for card in group.cards if tints[card][0] == colour]
        # One twin that is sure of its colour will do, and the other is then not learnt.
        sure = [card for card in cards if tints[card][1]]
        piles.append(Pile(sure or cards, Place(kind, colour, count), bool(sure)))
    return piles
