"""The reader proposes a name, and a comparison with the taught picture decides."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from models.arrays import Points
from models.networks import Features, threshold
from rules.faces import Attribute, Card, Shown
from vision.cards.budget import NAMING, ROUGH_WEIGHING, Budget
from vision.cards.colouring import Colouring, colour_of, too_dim_for_its_ink
from vision.cards.comparison import Comparison
from vision.cards.doubts import Doubt, cause, spot
from vision.cards.drawing import Sighting, glance_at_all
from vision.cards.faces import LOOSEST, STRICTEST, Face, alike
from vision.cards.fill import Level
from vision.cards.ink import Ink, nearly_black
from vision.cards.recogniser import Candidate, Recogniser
from vision.flatten import Shape

_SHORTLIST, _LOOSE_LIST = 60, 16  # taught pictures that are weighed roughly, at one size and at several
_GLANCES = 3  # pictures that are compared on the word of the reader, and as many by their look
_ROUGHLY, _BEHIND = 0.8, 0.05  # correlation of the small pictures: at least, and under the best so far
_LEAD, _CLEAR_LEAD, _WIDE_LEAD = 0.12, 0.4, 0.7  # over a rival; `_close_rival` says which is needed
_OUT_OF_REACH = 2.5 * LOOSEST  # a rival that differs this much more than the card does cannot be it
_ON_ITS_OWN = 0.82  # agreement, for a card that the reader does not know
_CONVINCING = 0.9  # agreement that is as good as the reader's word
_SAME_MIDDLE = 0.94  # agreement that no other face is likely to beat
_UNLIKE = 0.77  # agreement; under it, only a card that the reader cannot mistake may fit
_BETTER = 0.04  # agreement by which one face that fits must beat another
_HARDLY_WORSE = 0.003  # the same, for two faces that are much alike
_CHALLENGERS = 3  # other drawings that a card is laid over in full, if no fit is convincing
_A_PAINTING = 0.15  # of a card is edge. With less it shows a symbol, and the reader would know that
_MIN_WIDTH = 18  # pixels across the card's shortest extent
_FULL_DETAIL = 64  # the same, for a card that shows all that its crop can
_GRAINY = 0.09  # of a bold edge
_A_HINT = 0.6  # agreement at which a taught picture that does not fit still shows where the card lies
_SMALL_CARD = 54  # pixels across; in a smaller card details melt, so the reader must win by more

_changed = lru_cache(4096)(Card.changed)


class _Fit(NamedTuple):
    face: Face
    laid: Comparison
    fits: bool
    as_good: Face | None = None  # another drawing that fits as well


class Hint(NamedTuple):
    """Where the outline of the most alike taught picture falls."""

    shape: Shape
    agreement: float


@dataclass(frozen=True, eq=False)
class Finding:
    guess: Card | None
    margin: float  # nats, or their like
    doubt: Doubt | None = None
    rival: Card | None = None  # of a close call
    spot: Points | None = None  # the covered or glaring part, in the card's own coordinates
    marked: bool = False  # it fits, but has a further symbol at its edge
    hint: Hint | None = None  # in a doubt


def check(
    sightings: Sequence[Sighting],
    features: Features,
    proposals: Sequence[Candidate],
    recogniser: Recogniser,
    budget: Budget,
) -> list[Finding]:
    """Every card gets a glance. While the budget lasts, those in doubt get more, the likeliest first."""
    nearest = [recogniser.faces.nearest(row, p.card) for row, p in zip(features.rows, proposals, strict=True)]
    glances = glance_at_all([faces[0].drawing for faces in nearest], sightings)
    budget.spend(sum(seen.work for seen in sightings))
    fits = [
        _Fit(faces[0], laid, _fits(seen, laid, faces[0], proposed))
        for seen, laid, faces, proposed in zip(sightings, glances, nearest, proposals, strict=True)
    ]
    for i in sorted(range(len(fits)), key=lambda i: (not fits[i].fits, -proposals[i].likeness)):
        fits[i] = _pursued(sightings[i], fits[i], nearest[i], proposals[i], budget)
    found = [_drawn(seen, fits[i], proposals[i]) for i, seen in enumerate(sightings)]
    checked = {i: fit for i, fit in enumerate(fits) if found[i].doubt is None}
    inks = {
        i: Ink.of(laid.crop, laid.shape.square) for i, (face, laid, *_) in checked.items() if face.card.colour
    }
    budget.spend(NAMING * len(checked))
    for i, ink in inks.items():
        face, laid, *_ = checked[i]
        reader = proposals[i].colouring
        if face.card.kind != proposals[i].card.kind:
            reader = recogniser.colours([face.card.kind], Features(features.rows[i : i + 1]))[0]
        if reader:
            found[i] = _coloured(found[i], sightings[i], laid, face, colour_of(laid, ink, face, reader))
    for i, (face, laid, *_) in checked.items():
        for attribute in recogniser.game.attributes_of(face.card.kind):
            if attribute.shown is Shown.FILL:
                found[i] = _filled(found[i], sightings[i], laid, face, attribute, proposals[i])
    return [_hinted(finding, fit.laid) for finding, fit in zip(found, fits, strict=True)]


def _hinted(found: Finding, laid: Comparison) -> Finding:
    if found.doubt and laid.agreement > _A_HINT:
        return replace(found, hint=Hint(laid.shape, laid.agreement))
    return found


def _drawn(seen: Sighting, fit: _Fit, proposed: Candidate) -> Finding:
    """What the drawing alone tells."""
    face, laid, fits, as_good = fit
    guess = proposed.card if proposed.alike else None
    if seen.original.sides[1] < _MIN_WIDTH:
        return Finding(guess, 0, Doubt.TOO_SMALL)
    # A picture that fits only with an excuse shows no more than the smallest card does.
    needed = _margin_needed(seen) if laid.difference < LOOSEST else _most_needed()
    firm = alike(face.card, proposed.card) and proposed.drawing_margin >= needed
    if (fits or laid.difference < LOOSEST) and (rival := _close_rival(face, laid, firm) or as_good):
        return Finding(face.card, 0, Doubt.CLOSE_CALL, rival.card)
    if not fits:
        doubt = cause(seen, laid, face, proposed)
        return Finding(
            guess, 0, doubt, spot=spot(seen, laid) if doubt in (Doubt.COVERED, Doubt.GLARE) else None
        )
    if not firm and (other := _reader_insists(face, proposed) or _fits_as_well(seen, face, laid)):
        return Finding(face.card, 0, Doubt.CLOSE_CALL, other)
    if other := _too_loose_to_tell(face, laid, proposed):
        return Finding(face.card, 0, Doubt.CLOSE_CALL, other)
    if not face.deck.painted and face.margin.is_marked(seen.frame, laid.shape, seen.shape):
        return Finding(guess, 0, Doubt.FOREIGN, marked=True)
    # A good fit is worth as much as a margin that someone can be fined on.
    margin = threshold("sure_margin") * (2 - min(laid.difference / LOOSEST, 1))
    return Finding(face.card, max(margin, proposed.drawing_margin if firm else 0))


def _pursued(seen: Sighting, glance: _Fit, nearest: list[Face], proposed: Candidate, budget: Budget) -> _Fit:
    """With no work to spare, a fit that would not end the search leaves the next drawing as good."""
    if seen.original.sides[1] < _MIN_WIDTH or (glance.fits and _final(glance.face, glance.laid, proposed)):
        return glance
    if glance.fits and not budget.affords():
        return glance._replace(
            as_good=next((f for f in nearest if not alike(f.card, glance.face.card)), None)
        )
    # The reader's likeness says little about a painting, so each one is searched for.
    painting = glance.face.deck.painted and proposed.faults[0] < 0
    if not glance.fits and not budget.affords_search(seen.shape, 1 if painting else proposed.likeness):
        return glance
    before = seen.work
    best = _best_fit(seen, glance, nearest, proposed)
    budget.spend(seen.work - before)
    if not best.fits:
        budget.searched_in_vain(seen.shape, proposed.likeness, seen.work - before)
    return best


def _best_fit(seen: Sighting, glance: _Fit, nearest: list[Face], proposed: Candidate) -> _Fit:
    """The picture that fits best, or else the least unlike."""
    tried = [(glance.face, glance.laid)]
    fitting = tried.copy() if glance.fits else []

    def ends_search(face: Face, laid: Comparison) -> bool:
        fits = _fits(seen, laid, face, proposed)
        if fits:
            fitting.append((face, laid))
        return fits and _final(face, laid, proposed)

    comparisons = _comparisons(seen, nearest, proposed)
    while not (fitting and _likely(*fitting[-1], proposed)) and (pair := next(comparisons, None)):
        tried.append(pair)
        if ends_search(*pair):
            return _Fit(*pair, True)
    # These are not counted as tried: laid over anything closely enough, any card is nearly like some face.
    open_question = proposed.alike and not _unmistaken(glance.face, proposed, "familiar_likeness")
    for pair in _challengers(seen, nearest) if open_question or fitting else ():
        if ends_search(*pair):
            return _Fit(*pair, True)
    if not fitting:
        return _Fit(*min(tried, key=lambda pair: pair[1].difference), False)
    face, laid = max(fitting, key=lambda pair: pair[1].agreement)
    others = (
        other
        for other, its in fitting
        if its.agreement > laid.agreement - _BETTER or _unmistaken(other, proposed, "familiar_likeness")
    )
    return _Fit(face, laid, True, next((other for other in others if not alike(other.card, face.card)), None))


def _final(face: Face, laid: Comparison, proposed: Candidate) -> bool:
    """Whether a fit ends the search."""
    leads = {rival: rival.lead(laid) for rival in face.rivals}
    # Between two names for one picture, looking on would only find a winner by chance.
    hopeless = any(rival.same_drawing and abs(lead) < _LEAD for rival, lead in leads.items())
    familiar = _unmistaken(face, proposed, "unmistakable_likeness")
    # An outline round two of three symbols has the middle of the face with two, but not its rim.
    unbeatable = laid.agreement > _SAME_MIDDLE and (proposed.alike or laid.difference < LOOSEST)
    return hopeless or (min(leads.values(), default=1) > _LEAD and (familiar or unbeatable))


def _likely(face: Face, laid: Comparison, proposed: Candidate) -> bool:
    """Whether only the reader's next choices could still beat a fit."""
    return _unmistaken(face, proposed, "shaded_likeness") and all(r.lead(laid) > _LEAD for r in face.rivals)


def _unmistaken(face: Face, proposed: Candidate, likeness: str) -> bool:
    """The reader knows this drawing, and no other comes near it."""
    ahead = proposed.drawing_margin > _most_needed()
    return alike(face.card, proposed.card) and proposed.likeness > threshold(likeness) and ahead


def _challengers(seen: Sighting, nearest: list[Face]) -> Iterator[tuple[Face, Comparison]]:
    """The reader's next choices, which a glance may have missed."""
    chosen = [nearest[0]]
    for face in nearest:
        if len(chosen) <= _CHALLENGERS and not any(alike(face.card, old.card) for old in chosen):
            chosen.append(face)
            found = [*face.drawing.glances(seen, _promising(seen))]
            if not found or found[0].difference >= face.limit:
                found += face.drawing.search(seen, _promising(seen))
            if found:
                yield face, min(found, key=lambda laid: laid.difference)


def _promising(seen: Sighting) -> float:
    """The least correlation of the small pictures at which another face is compared in full."""
    return max(_ROUGHLY, seen.correlation - _BEHIND)


def _comparisons(
    seen: Sighting, nearest: list[Face], proposed: Candidate
) -> Iterator[tuple[Face, Comparison]]:
    """The cheapest and likeliest first. A face that the reader does not vouch for must fit roughly first."""

    def least(face: Face) -> float:
        return -1 if proposed.alike and alike(face.card, proposed.card) else _promising(seen)

    def glances(faces: list[Face]) -> Iterator[tuple[Face, Comparison]]:
        return ((face, laid) for face in faces[:_GLANCES] for laid in face.drawing.glances(seen, least(face)))

    def search(face: Face) -> Iterator[tuple[Face, Comparison]]:
        return ((face, laid) for laid in face.drawing.search(seen, least(face)))

    first, others = nearest[0], nearest[1:_SHORTLIST]
    if not proposed.alike and not any(map(_a_painting, nearest[:_GLANCES])):
        return
    promising = proposed.drawing_margin > threshold("sure_margin") and proposed.alike
    known = _unmistaken(first, proposed, "familiar_likeness")
    yield from ((first, laid) for laid in (first.drawing.in_shade(seen) if known else ()))
    if promising:
        yield from search(first)
    yield from glances(nearest[1:_GLANCES])
    # The reader knows symbols; which painting a card shows, it can only guess.
    seen.work += ROUGH_WEIGHING
    resemblance = {face: face.drawing.resemblance(seen) for face in nearest[_GLANCES:_SHORTLIST]}
    yield from glances(sorted(resemblance, key=lambda face: -resemblance[face]))
    if not promising and proposed.likeness > threshold("alien_likeness"):
        yield from search(first)
    if others and proposed.likeness > threshold("spoilt_alien_likeness") and proposed.faults[0] < 0:
        yield from search(_most_alike_at_any_size(seen, others))


def _most_alike_at_any_size(seen: Sighting, faces: list[Face]) -> Face:
    listed = faces if faces[0].deck.painted else faces[:_LOOSE_LIST]
    seen.work += ROUGH_WEIGHING * math.ceil(len(listed) / _LOOSE_LIST)
    return max(listed, key=lambda face: face.drawing.resemblance(seen, loose=True))


def _fits(seen: Sighting, laid: Comparison, face: Face, proposed: Candidate) -> bool:
    """Allowance for a shadow or a poor picture is made only for a card that is plain in spite of it."""
    if face.card.colour is None and face.drawing.inverted(laid):  # no check of its ink will follow
        return False
    likeness = proposed.likeness if alike(face.card, proposed.card) else 0
    limit = LOOSEST if likeness > threshold("unmistakable_likeness") else face.limit
    vouched_for = likeness >= threshold("guess_likeness") or (
        proposed.alike and laid.agreement > _SAME_MIDDLE
    )
    if not vouched_for and not _fits_unknown(laid, face):
        return False
    unlike = laid.agreement < _UNLIKE and not _unmistaken(face, proposed, "unmistakable_likeness")
    if unlike or (laid.agreement < _CONVINCING and seen.stretched_to(laid.shape)):
        return False
    if likeness < threshold("guess_likeness") and laid.agreement < _CONVINCING:
        return laid.difference < limit and laid.agreement > _ON_ITS_OWN
    return laid.difference < limit or _excused(seen, laid, face, proposed, limit)


def _excused(seen: Sighting, laid: Comparison, face: Face, proposed: Candidate, limit: float) -> bool:
    """Whether grain, a loosely cut picture or a shadow explains all that is over the `limit`."""
    poor = laid.grain > _GRAINY or seen.original.sides[1] < _FULL_DETAIL
    if poor and face.drawing.softly(laid).difference < limit:
        return True
    known = alike(face.card, proposed.card) and proposed.likeness > threshold("shaded_likeness")
    certain = _unmistaken(face, proposed, "unmistakable_likeness")
    if (
        (known or laid.agreement > _CONVINCING)
        and proposed.faults[1] < 0
        and laid.fits_in_shade(limit, certain)
    ):
        return True
    same_middle = laid.agreement > (_CONVINCING if face.deck.painted else _SAME_MIDDLE)
    return same_middle and laid.but_for_its_edge < limit


def _fits_unknown(laid: Comparison, face: Face) -> bool:
    """Whether it may fit without the reader's word. Any dot is within a pixel of some small symbol.

    A row of symbols has as many edges as a painting, but most of an oval's edges are also a bar's.
    """
    return _a_painting(face) and (laid.agreement >= _CONVINCING or face.deck.painted or not face.kin)


def _a_painting(face: Face) -> bool:
    return face.drawing.pattern.detail >= _A_PAINTING or face.deck.painted


def _close_rival(face: Face, laid: Comparison, firm: bool) -> Face | None:
    """Another face that the card is about as much like.

    It takes a wider lead if the reader is not `firm`, and if the two differ so slightly that the card differs
    more from either: then the picture is too poor to show what tells them apart.
    """
    leads = (_LEAD, _CLEAR_LEAD) if firm else (_CLEAR_LEAD, _WIDE_LEAD)
    for rival in face.rivals:
        too_poor = rival.difference < min(laid.difference, LOOSEST) and not rival.same_drawing
        if too_poor and not firm and rival.difference < STRICTEST < laid.difference:
            return rival.face  # any lead is noise
        if rival.difference < laid.difference + _OUT_OF_REACH and rival.lead(laid) < leads[too_poor]:
            return rival.face
    return None


def _reader_insists(face: Face, proposed: Candidate) -> Card | None:
    """On another drawing, whose taught picture may fail only because it is a poor one."""
    knows = proposed.likeness > threshold("unmistakable_likeness") and not face.deck.painted
    ahead = proposed.drawing_margin > 2 * threshold("sure_margin")
    return proposed.card if knows and ahead and not alike(face.card, proposed.card) else None


def _too_loose_to_tell(face: Face, laid: Comparison, proposed: Candidate) -> Card | None:
    """A kind whose symbol is much like this one's. A lead over it means little unless the symbols agree."""
    plain = _a_painting(face) or _unmistaken(face, proposed, "familiar_likeness")
    near, needed = (LOOSEST / 2, _UNLIKE) if plain else (2 * LOOSEST, _CONVINCING)
    rivals = (rival.face.card for rival in face.rivals if rival.difference < near and not rival.same_drawing)
    return next((card for card in rivals if card.count == face.card.count and laid.agreement < needed), None)


def _fits_as_well(seen: Sighting, face: Face, laid: Comparison) -> Card | None:
    """A face much like this one that agrees as well at some turn. A lead is only measured at one turn."""
    for rival in face.rivals:
        if rival.difference < 2 * LOOSEST and not rival.same_drawing:
            turned = rival.face.drawing.at_each_turn(seen)
            if any(other.agreement > laid.agreement - _HARDLY_WORSE for other in turned):
                return rival.face.card
    return None


def _margin_needed(seen: Sighting) -> float:
    smallness = min(max((_SMALL_CARD - seen.original.size) / 12, 0), 1)
    return threshold("sure_margin") + threshold("small_card_margin") * smallness


def _most_needed() -> float:
    return threshold("sure_margin") + threshold("small_card_margin")


def _coloured(found: Finding, seen: Sighting, laid: Comparison, face: Face, colouring: Colouring) -> Finding:
    card = _changed(face.card, "colour", colouring.colour)
    rival = _changed(card, "colour", colouring.rival) if colouring.rival else None
    open_question = colouring.rival or not colouring.known
    if open_question and ((colouring.greyish and seen.colourless) or seen.all_one_tint):
        return Finding(card, 0, Doubt.NO_COLOUR)
    dull = not colouring.decided and not face.deck.painted and (colouring.greyish or nearly_black(seen.crop))
    if dull and too_dim_for_its_ink(seen.crop, face):
        return Finding(card, 0, Doubt.COLOUR, rival)
    # An untaught face is likelier than a lost card that fits badly, or a one-colour drawing in another.
    badly_lost = (card.drawing, card.colour) not in face.deck.printed and laid.difference >= face.limit
    if badly_lost or not (colouring.known or colouring.rival):
        return Finding(card, 0, Doubt.FOREIGN)
    if not colouring.known or colouring.margin < _margin_needed(seen):
        return Finding(card, 0, Doubt.COLOUR, rival)
    return Finding(card, min(found.margin, colouring.margin))


def _filled(
    found: Finding, seen: Sighting, laid: Comparison, face: Face, attribute: Attribute, proposed: Candidate
) -> Finding:
    fill = face.stencil.measure(seen.frame, laid.shape)
    if fill is None or found.guess is None:
        return replace(found, margin=0, doubt=found.doubt or Doubt.FILL)
    level = fill.level(glaring=proposed.faults[2] > threshold("glare_suspected"))
    if level is None:  # a correction may have shown how this box looks under this lamp
        taught = [other for other in face.deck.all if alike(other.card, face.card)]
        level = fill.like(
            (t.fill, Level(attribute.values.index(t.card.values[attribute.name]))) for t in taught
        )
    value = attribute.values[fill.likeliest if level is None else level]
    card, rival = (own and _changed(own, attribute.name, value) for own in (found.guess, found.rival))
    if level is not None or found.doubt:
        return replace(found, guess=card, rival=rival)
    return Finding(card, 0, Doubt.FILL)
