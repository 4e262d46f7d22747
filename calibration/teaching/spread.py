"""Sorts a shuffled box into a chart, from the few cards that someone has named."""

from collections.abc import Mapping, Sequence
from statistics import median

from calibration.teaching.chart import Chart, Pile, Place
from calibration.teaching.finding import Found
from calibration.teaching.kinds import Slot, place_drawings
from calibration.teaching.palette import sort_by_colour
from calibration.teaching.twins import Group
from rules.faces import GameFaces

MOST_CARDS = 200  # a box holds 62
_OF_A_SPECIAL = 3  # cards; a drawing with no more may have slipped into a gap
_TWINS, _STRANGERS = 1.7, 1.3  # likeness, of at most 2


def sort_spread(
    faces: GameFaces, drawings: Sequence[Group], named: Mapping[Found, Place], colours: int = 3
) -> Chart:
    """A name may leave the colour and the count open."""
    groups = [part for group in drawings for part in _as_named(faces, group, named)]
    known = _known(groups, named)
    placings = place_drawings(faces, groups, known)
    slots = {group: placing.slot for group, placing in placings.items() if placing.slot}
    coloured = [group for group, (kind, _) in slots.items() if kind in faces.kinds_with("colour")]
    numbers = {card: place.colour for card, place in named.items() if place.colour is not None}
    tints = sort_by_colour(coloured, numbers, colours) if coloured else {}
    ordered = sorted(groups, key=lambda group: (group not in known, -len(group.cards)))
    piles = [(pile, group) for group in ordered for pile in _piles(faces, group, slots.get(group), tints)]
    _doubt_the_overfull([pile for pile, _ in piles], Chart(faces, colours=colours).places)
    chart = Chart(faces, colours=colours)
    for pile, group in piles:
        pile.sure = (pile.sure and group.sure and placings[group].sure) or pile.place in named.values()
        _enter(chart, pile, named)
    return chart


def _doubt_the_overfull(piles: list[Pile], places: list[Place]) -> None:
    """Beside a gap, a pile with too many cards may hold two faces that look alike."""
    coloured = [pile for pile in piles if pile.place and pile.place.colour is not None]
    filled = {pile.place for pile in coloured}
    if any(place.colour is not None and place not in filled for place in places):
        for pile in coloured:
            pile.sure &= len(pile.cards) <= median(len(other.cards) for other in coloured)


def _enter(chart: Chart, pile: Pile, named: Mapping[Found, Place]) -> None:
    vouched = any(card in named for card in pile.cards)
    pile.cards, strangers = _most_typical(pile.cards, named)
    taken = chart.at(pile.place) if pile.place else None
    if taken is None:
        chart.piles.append(pile)
    elif not vouched and taken.cards[0].likeness(pile.cards[0]) < _TWINS:  # two drawings for one face
        taken.sure = taken.place in named.values()
        chart.piles.append(Pile(pile.cards))
    if strangers and pile.place and pile.place.colour is not None:
        chart.piles.append(Pile(strangers))


def candidates(
    faces: GameFaces, drawings: Sequence[Group], named: Mapping[Found, Place], unsorted_only: bool
) -> list[Found]:
    """For a picture question: a card of each drawing that has no name yet, the lowest counts first."""
    groups = [part for group in drawings for part in _as_named(faces, group, named)]
    known = _known(groups, named)
    placings = place_drawings(faces, groups, known) if unsorted_only else {}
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


def _most_typical(cards: list[Found], named: Mapping[Found, Place]) -> tuple[list[Found], list[Found]]:
    """The two clearest of those that are plainly twins, and the cards that are plainly of another colour.

    One stray among the first would be learnt as this face.
    """
    typical = max(cards, key=lambda card: (card in named, sum(map(card.likeness, cards))))
    twins = [card for card in cards if card is typical or typical.likeness(card) > _TWINS]
    twins.sort(key=lambda card: -card.shape.size * card.drawing.taught.edges.crispness)
    return twins[:2], [card for card in cards if card not in named and typical.likeness(card) < _STRANGERS]


def _as_named(faces: GameFaces, group: Group, named: Mapping[Found, Place]) -> list[Group]:
    """The two sides of a marker may differ only in colour."""
    names = {(named[card].kind, named[card].count) for card in group.cards if card in named}
    if len(names) > 1:  # the comparison cannot tell these drawings apart
        return [Group((card,), sure=card in named) for card in group.cards]
    return group.by_colour() if any(faces.kind(kind).other_side for kind, _ in names) else [group]


def _piles(
    faces: GameFaces, group: Group, slot: Slot | None, tints: Mapping[Found, tuple[int, bool]]
) -> list[Pile]:
    if slot is None:
        return [Pile(list(part.cards)) for part in group.by_colour()]
    kind, count = slot
    if kind not in faces.kinds_with("colour"):
        return [Pile(list(group.cards), Place(kind))]
    piles = []
    for colour in sorted({tints[card][0] for card in group.cards}):
        cards = [card for card in group.cards if tints[card][0] == colour]
        # One twin that is sure of its colour will do, and the other is then not learnt.
        sure = [card for card in cards if tints[card][1]]
        piles.append(Pile(sure or cards, Place(kind, colour, count), bool(sure)))
    return piles
