"""What the question "these cards?" offers, the likeliest first."""

from collections.abc import Sequence
from itertools import combinations

from referee.games.cards.centre.pieces import Piece
from referee.games.cards.claims.weighing import Evidence, once

_MOST_OFFERS, _MOST_CANDIDATES = 12, 6


def offers(evidence: Evidence, table: Sequence[Piece], helpful: bool) -> tuple[tuple[Piece, ...], ...]:
    """There is at least one, which may be empty. Only a `helpful` one holds cards that nobody touched."""
    book, vanished = evidence.book, evidence.take.vanished if evidence.take else []
    put_back = [] if evidence.keyed or book.complete(evidence.named) else evidence.held
    odds = evidence.pointing.odds
    touched = sorted((piece for piece in odds if piece in table), key=lambda piece: -odds[piece])
    handled = once([*put_back, *evidence.named, *(piece for piece in touched if odds[piece] > 0), *vanished])
    grazed = once([*handled, *touched])
    near = (cards for size in (2, 3, 4) for cards in combinations(grazed[:_MOST_CANDIDATES], size))
    valid = book.valid_claims(table) if helpful else []
    claims = [cards for cards in (*filter(book.plausible, near), *valid) if set(evidence.keyed) <= set(cards)]
    claims.sort(key=lambda cards: -sum(3 * (piece in handled) + (piece in grazed) for piece in cards))
    prefixes = (tuple(handled[:length]) for length in range(2, len(handled) + 1))
    if named := next(filter(book.complete, prefixes), None):
        first = named
    elif handled:
        first = next((cards for cards in claims if set(handled) <= set(cards)), tuple(handled))
    else:  # that a finger grazed some cards says less than that a valid claim lies there
        first = next((cards for cards in claims if cards in valid), ())
    distinct = {frozenset(cards): cards for cards in (first, *claims)}
    return tuple(distinct.values())[:_MOST_OFFERS]
