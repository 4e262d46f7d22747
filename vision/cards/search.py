"""Searches a whole picture for cards, and looks again while anything is in doubt."""

from collections.abc import Callable

from models.arrays import Image
from vision.cards.budget import Budget
from vision.cards.choice import Appraisal, T, a_part, disputes
from vision.cards.choice import usual_size as usual_size
from vision.cards.looks import Looks
from vision.cards.pool import Pool
from vision.cards.remains import Remain, remains
from vision.finder import Marks
from vision.flatten import Shape

_HALF_KNOWN = 0.6  # likeness
_FEW = 3  # cards in doubt; a close look at each costs less than another at the whole picture
_LIKELY = 0.5  # clarity of a mark that is worth another look at the whole picture


def search(
    frame: Image,
    square: bool | None,
    appraise: Callable[[list[Shape]], list[Appraisal[T]]],
    budget: Budget,
    exact: bool = False,
) -> list[tuple[T, bool]]:
    """The best appraisal of each card, and whether another one that was as good gave it another name.

    Unless `exact`, a clear outline is snapped to the card's edge only if its reading leaves a doubt.
    """
    looks, pool = Looks(frame, square, budget), Pool(frame, appraise, budget)
    scale = looks.best_scale(thorough=exact)
    first = looks.at(scale)
    looks.square = first.square if first.shapes else square
    pool.begin(first.every_card, exact)
    if exact:
        _look_again(looks, scale, pool)
        pool.refit(0)
    else:
        _settle(looks, scale, pool)
    chosen = pool.chosen()
    beaten = [c for c in pool.outlines if c.appraisal.guess and c.appraisal.no_card < 0 and c not in chosen]
    return [
        (best.appraisal.value, a_part(best, chosen) or any(disputes(other, best) for other in beaten))
        for best in chosen
    ]


def _settle(looks: Looks, scale: float, pool: Pool[T]) -> None:
    """The cheapest remedy first, and each only where a doubt is left."""
    first = looks.at(scale)
    if looks.vague(scale):
        pool.add_faint(first)
        for marks in _look_again(looks, scale, pool):
            pool.add_faint(marks)
    else:
        _mend(first, pool)
        left = _remains(looks, pool)
        if not left and pool.known() and not pool.in_doubt():
            return
        if _unexplained(left, pool):
            pool.add_faint(first)
            for marks in _look_again(looks, scale, pool):
                pool.add_faint(marks)
    for marks in [marks for at, marks in looks.taken.items() if pool.faintly_marked and pool.suits(at)]:
        pool.add_faint(marks)  # now that the size of a card is known
    pool.refit(_HALF_KNOWN)
    for remain in _remains(looks, pool):
        pool.seek(remain)
    pool.realign()


def _mend(first: Marks, pool: Pool[T]) -> None:
    """Without another look at the whole picture."""
    if len(pool.in_doubt()) > _FEW:
        pool.add_faint(first)
    if pool.in_doubt() or not pool.known():
        pool.add(first.every_card)
    if len(pool.in_doubt()) <= _FEW:
        pool.refit(_HALF_KNOWN)


def _unexplained(left: list[Remain], pool: Pool[T]) -> bool:
    doubts = pool.in_doubt()
    if not pool.known() or len(doubts) > _FEW or not all(doubt.appraisal.fits for doubt in doubts):
        return True
    return any(remain.clarity > _LIKELY for remain in left)


def _look_again(looks: Looks, scale: float, pool: Pool[T]) -> list[Marks]:
    seen: list[Marks] = []
    for other in looks.second_scales(scale):
        if looks.affords(other) and pool.suits(other):
            seen.append(looks.at(other, transposed=len(seen) % 2 == 1))
            pool.add_from(seen[-1])
    return seen


def _remains(looks: Looks, pool: Pool[T]) -> list[Remain]:
    return remains(looks.taken.values(), pool.known()) if pool.known() else []
