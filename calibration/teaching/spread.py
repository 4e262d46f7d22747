"""Sorts a shuffled box into a chart, from the few cards that someone has named."""

from collections.abc import Callable, Collection, Mapping, Sequence
from statistics import median

from calibration.teaching.chart import COUNTS, Chart, Pile, Place, declared_colours
from calibration.teaching.colour_names import propose_names
from calibration.teaching.fills import with_fill
from calibration.teaching.finding import Found
from calibration.teaching.kinds import Placing, Slot, place_drawings
from calibration.teaching.palette import Tint, sort_by_colour
from calibration.teaching.twins import Group
from rules.faces import GameFaces

MOST_CARDS = 200  # a box holds 62
_TWINS, _STRANGERS = 1.7, 1.3  # likeness, of at most 2


def sort_spread(
    faces: GameFaces, drawings: Sequence[Group], named: Mapping[Found, Place], colours: int
) -> Chart:
    """A name may leave the colour and the count open."""
    groups = split_as_named(faces, drawings, named)
    known = known_slots(groups, named)
    placings = place_drawings(faces, groups, known)
    slots = _by_slot(groups, placings)
    coloured = [group for (kind, _), group in slots.items() if kind in faces.kinds_with("colour")]
    numbers = {card: place.colour for card, place in named.items() if place.colour is not None}
    tints = sort_by_colour(coloured, numbers, colours) if coloured else {}
    if declared_colours(faces) and not numbers:
        tints = _as_declared(tints, declared_colours(faces))
    trusted = {card for group in groups if placings[group].sure for card in group.cards}
    trusted -= _perhaps_hiding(slots, colours)
    chart = Chart(faces, colours)
    piles = [pile for slot, group in slots.items() for pile in _piles(faces, group, slot, tints, trusted)]
    _doubt_the_overfull(piles, chart.places)
    for pile in piles:
        _enter(chart, pile, named)
    strangers = [group for group in groups if placings[group].slot is None]
    chart.piles += [Pile(list(part.cards)) for group in strangers for part in group.by_colour()]
    return chart


def _by_slot(groups: Sequence[Group], placings: Mapping[Group, Placing]) -> dict[Slot, Group]:
    """Joins the pieces of each drawing."""
    cards: dict[Slot, list[Found]] = {}
    for group in sorted(groups, key=lambda group: -len(group.cards)):
        if slot := placings[group].slot:
            cards.setdefault(slot, []).extend(group.cards)
    return {slot: Group(tuple(own)) for slot, own in cards.items()}


def _perhaps_hiding(slots: Mapping[Slot, Group], colours: int) -> set[Found]:
    """While a drawing with a count is short of cards, they may be among those of a large special kind."""
    kinds = {kind for kind, count in slots if count}
    sizes = [len(slots[kind, n].cards) if (kind, n) in slots else 0 for kind in kinds for n in COUNTS]
    if not sizes or min(sizes) >= median(sizes):
        return set()
    large = [group for (_, count), group in slots.items() if not count and len(group.cards) > colours]
    return {card for group in large for card in group.cards}


def split_as_named(faces: GameFaces, drawings: Sequence[Group], named: Mapping[Found, Place]) -> list[Group]:
    return [part for group in drawings for part in _as_named(faces, group, named)]


def _as_declared(tints: Mapping[Found, Tint], declared: Sequence[str]) -> dict[Found, Tint]:
    """Numbers the colours that were found as the game numbers those that they look like."""
    found = [[card for card in tints if tints[card][0] == colour] for colour in range(len(declared))]
    names = propose_names(found, declared)
    return {card: (declared.index(names[colour]), sure) for card, (colour, sure) in tints.items()}


def _doubt_the_overfull(piles: list[Pile], places: list[Place]) -> None:
    """Beside a gap, a pile with too many cards may hold two faces that look alike."""
    coloured = [pile for pile in piles if pile.place and pile.place.colour is not None]
    filled = {pile.place for pile in coloured}
    if any(place.colour is not None and place not in filled for place in places):
        for pile in coloured:
            pile.sure &= len(pile.cards) <= median(len(other.cards) for other in coloured)


def _enter(chart: Chart, pile: Pile, named: Mapping[Found, Place]) -> None:
    vouched = [card for card in pile.cards if named.get(card) == pile.place]
    if vouched and not pile.sure:
        pile.cards, pile.sure = vouched, True
    pile.cards, strangers = _most_typical(pile.cards, named)
    chart.piles.append(pile)
    if strangers and pile.place and pile.place.colour is not None:
        chart.piles.append(Pile(strangers))


def known_slots(groups: Sequence[Group], named: Mapping[Found, Place]) -> dict[Group, Slot]:
    return {
        group: (named[card].kind, named[card].count)
        for group in groups
        for card in group.cards
        if card in named
    }


def _most_typical(cards: list[Found], named: Mapping[Found, Place]) -> tuple[list[Found], list[Found]]:
    """The two that are most plainly twins, and the cards that are plainly of another colour.

    One stray among the first would be learnt as this face.
    """
    typical = max(cards, key=lambda card: (card in named, _nearest(card, cards)))
    twins = [card for card in cards if card is typical or typical.likeness(card) > _TWINS]
    twins = sorted(twins, key=lambda card: -typical.likeness(card))[:2]
    twins.sort(key=lambda card: -card.shape.size * card.drawing.taught.edges.crispness)
    return twins, [card for card in cards if card not in named and typical.likeness(card) < _STRANGERS]


def _nearest(card: Found, cards: Sequence[Found]) -> float:
    return max((card.likeness(other) for other in cards if other is not card), default=0)


def _as_named(faces: GameFaces, group: Group, named: Mapping[Found, Place]) -> list[Group]:
    """A name holds for a whole group only if nothing speaks against that."""
    told = [card for card in group.cards if card in named]
    names = {(named[card].kind, named[card].count) for card in told}
    if len(names) != 1:
        nearest = {card: named[max(told, key=card.likeness)] for card in group.cards if told}
        return _parted(group, lambda card: card in nearest and (nearest[card].kind, nearest[card].count))
    kind = named[told[0]].kind
    if faces.kind(kind).other_side:  # a marker's two sides may differ only in colour
        return group.by_colour()
    coloured = len(parts := group.by_colour()) > 2 and not faces.kind(kind).attributes
    own = next(part.cards for part in parts if told[0] in part.cards)
    return _parted(group, own.__contains__) if coloured else [group]


def _parted(group: Group, key: Callable[[Found], object]) -> list[Group]:
    parts: dict[object, list[Found]] = {}
    for card in group.cards:
        parts.setdefault(key(card), []).append(card)
    return [Group(tuple(part)) for part in parts.values()]


def _piles(
    faces: GameFaces, group: Group, slot: Slot, tints: Mapping[Found, Tint], trusted: Collection[Found]
) -> list[Pile]:
    twins: dict[Place, dict[Found, bool]] = {}
    for card in group.cards:
        colour, sure_of_colour = tints.get(card, (None, True))
        place, sure_of_fill = with_fill(faces, Place(slot[0], colour, slot[1]), card)
        twins.setdefault(place, {})[card] = sure_of_colour and sure_of_fill and card in trusted
    # One twin that is sure will do, and the other is then not learnt.
    return [
        Pile([card for card in cards if cards[card]] or list(cards), place, any(cards.values()))
        for place, cards in twins.items()
    ]
