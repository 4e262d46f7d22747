"""Decides the colour of a checked drawing, from two witnesses: the reader and the ink."""

import math
from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Floats, Image
from models.networks import threshold
from vision.cards.comparison import Comparison
from vision.cards.edges import middling
from vision.cards.faces import Face
from vision.cards.ink import Ink, Inks, light_levels, paper_hues

_CLEAR, _CLEAR_IN_SHEEN, _CLEAR_IF_PALE = (
    2.5,
    4.0,
    5.0,
)  # times that the next ink must misfit more than the best
_SHOWS_COLOUR = 1.5  # times that grey misfits more than the best ink; under that the ink tells nothing
_PLAINLY_COLOURED = 2.0  # the same; compression gives the grey of a tinted picture nearly as much
_NATS = 25  # of the reader's margin outweigh an ink that fits e times better
_SHEEN = 0.09  # in logarithms; a lamp and a window together tint one card more evenly
_FOOLED, _WHOLLY_FOOLED = (
    25,
    45,
)  # nats that a sheen can give a wrong colour: over a vivid ink, and a dull one
_ODD_INK, _MISLED = (
    0.015,
    8,
)  # a misfit of an ink that is neither grey nor taught, and the nats that it can give
_CROSSED = 0.35  # the difference that a bold shadow makes
_A_TOSS = 3  # nats
_FAINT = 0.005  # a misfit of grey that noise can cause
_AGAINST = 1.8  # times that an ink misfits more than the best, if the print speaks against it
_WASHED_OUT = 0.3  # of the taught contrast; what is left of the ink is then partly the lamp's colour
_VIVID = 0.25  # in logarithms, from grey
_DIM = 0.42  # of the taught picture's light
_WHITISH = 0.5  # of the strongest channel
_TINT, _HAZE = (
    0.3,
    0.2,
)  # between the logarithms of two channels, and the share of light added before taking them
_SAME_INK = 0.02  # a misfit that needs no comparison


@dataclass(frozen=True)
class Colouring:
    colour: str
    margin: float  # nats, or their like, by which it beats the rival
    rival: str | None
    known: bool  # it looks like one of the deck's colours
    greyish: bool = False  # its ink shows no colour

    @property
    def decided(self) -> bool:
        """By so much that a poor picture cannot have caused it."""
        return self.margin >= threshold("sure_margin") + threshold("small_card_margin")


def colour_of(laid: Comparison, seen: Ink, face: Face, reader: Colouring) -> Colouring:
    """`laid` compares the card with the face's picture, and `seen` is the ink of its crop."""
    crop, inks = laid.crop, _inks(face, reader.colour)
    paper = paper_hues(crop, face.deck.square, face.on_dark)
    misfits, grey = inks.misfits(seen)
    sheen = _spread(paper - face.paper) > _SHEEN
    clear = _CLEAR_IN_SHEEN if sheen else _CLEAR
    own_word = reader
    reader = replace(reader, margin=max(reader.margin - _distrust(sheen, min(misfits.values()), grey), 0))
    ruled_out = _on_other_paper(middling(paper), face) - {reader.colour}
    if len(misfits.keys() - ruled_out) > 1:
        misfits = {colour: misfit for colour, misfit in misfits.items() if colour not in ruled_out}
    best = min(misfits, key=misfits.__getitem__)
    if (
        best != reader.colour
        and seen.contrast < _WASHED_OUT * face.ink.contrast
        and not _unopposed(reader, misfits)
    ):
        return Colouring(reader.colour, 0, best, True)
    found = _weighed(reader, clear, misfits, grey)
    rim = _plain_border(inks, seen)
    if rim != found.colour and misfits.get(rim, math.inf) < _SHOWS_COLOUR * misfits[best]:
        return Colouring(rim, 0, found.colour, True)  # the border against the reader, and the print allows it
    # So faint an ink cannot decide alone.
    noise = grey < _FAINT and (found.colour != own_word.colour or own_word.margin < _A_TOSS)
    # Nor can one that is so near another, as a tinted lamp moves a dark ink by as much.
    near = misfits.get(found.rival or "", math.inf) - misfits[best] < _FAINT
    noise = noise or (near and own_word.margin < threshold("sure_margin") and _tinted(crop, face, best))
    if found.rival and (noise or _left_to_a_doubtful_ink(found.colour, best, own_word, laid, face)):
        return replace(found, margin=0)
    contradicted = misfits.get(reader.colour, 0) > _AGAINST * misfits[best] + _SAME_INK / 4
    if not found.decided and not contradicted and inks.border is not None:
        # A loose outline shows the table there, so the border may only confirm what the reader says.
        by_rim = _weighed(reader, clear, *inks.border_misfits(seen))
        return by_rim if by_rim.colour == reader.colour and by_rim.margin > found.margin else found
    return found


def _plain_border(inks: Inks, seen: Ink) -> str:
    """The colour that the border clearly shows, if any."""
    rims = inks.border_misfits(seen)[0] if inks.border is not None else {}
    others = {colour: [m for other, m in rims.items() if other != colour] for colour in rims}
    return next((colour for colour in rims if min(others[colour], default=0) > _CLEAR * rims[colour]), "")


def _unopposed(reader: Colouring, misfits: dict[str, float]) -> bool:
    """Whether one ink is plain and the reader has no opinion. A thin line has as little contrast as glare."""
    best, *others = sorted(misfits.values())
    return reader.margin < _A_TOSS and min(others, default=0) > _CLEAR_IF_PALE * best


def _distrust(sheen: bool, misfit: float, grey: float) -> float:
    """Nats that the reader may owe to something other than the print. `misfit` is that of the best ink."""
    if sheen:
        return _FOOLED if grey > _CLEAR * misfit else _WHOLLY_FOOLED
    return _MISLED if misfit > _ODD_INK and grey < _SHOWS_COLOUR * misfit else 0


def _spread(hues: Floats) -> float:
    centred = (hues - hues.sum(axis=0) / len(hues)).ravel()
    return math.sqrt(centred @ centred / len(hues))


def too_dim_for_its_ink(crop: Image, face: Face) -> bool:
    """In the dark any ink looks grey, and the reader then names the darkest. Coloured paper still shows.

    A warm lamp is dark in blue.
    """
    dim = (light_levels(crop) < _DIM * face.light) & (face.light > _WHITISH * face.light.max())
    return bool(dim.any() and np.ptp(list(face.papers.values()), axis=0).max() < _VIVID)


def _left_to_a_doubtful_ink(colour: str, ink: str, reader: Colouring, laid: Comparison, face: Face) -> bool:
    """The light is in the ink's steps where a shadow's edge crosses them, and on a card without white.

    Then the reader must name the colour too. If such a card is tinted it must be firm, and twice as firm
    against the `ink`.
    """
    without_white = face.light.min() < _WHITISH * face.light.max()
    if reader.colour != colour or reader.margin < _A_TOSS:
        return bool(without_white or laid.difference > _CROSSED)
    weak = reader.margin < _MISLED * (1 if ink == colour else 2)
    return bool(without_white) and weak and _tinted(laid.crop, face, colour)


def _tinted(crop: Image, face: Face, colour: str) -> bool:
    taught = next((kin for kin in (face, *dict(face.kin)) if kin.card.colour == colour), face)
    now, then = (np.log(light + _HAZE * light.max() + 1) for light in (light_levels(crop), taught.light))
    return bool(np.ptp(now - then) > _TINT)


def _on_other_paper(hue: Floats, face: Face) -> set[str]:
    """The colours that are printed on vivid paper of the opposite hue. No lamp turns green into magenta."""
    papers = face.papers
    lengths = {colour: math.hypot(*paper.tolist()) for colour, paper in papers.items()}
    return {c for c, paper in papers.items() if lengths[c] > _VIVID and hue @ paper < -_VIVID * lengths[c]}


def _weighed(reader: Colouring, clear: float, misfits: dict[str, float], grey: float) -> Colouring:
    best, *others = sorted(misfits, key=misfits.__getitem__)
    telling = grey > _SHOWS_COLOUR * misfits[best]
    if not others:  # the drawing comes in one colour
        agreed = reader.known and reader.colour == best
        return Colouring(best, math.inf, None, telling or agreed or misfits[best] < _SAME_INK, not telling)
    lead = misfits[others[0]] / misfits[best] if telling else 1.0
    ink = Colouring(best, _nats(lead, clear), others[0], telling or reader.known)
    if reader.colour == best:
        ink = replace(ink, margin=ink.margin + (reader.margin if reader.known else 0))
    elif reader.colour in misfits:
        against = misfits[reader.colour] / misfits[best]
        if not telling:  # it names no colour, but still speaks against one that is far off
            reader, against = replace(reader, margin=reader.margin - max(_nats(against / clear, clear), 0)), 1
        ink = _dispute(reader, ink, against, grey / misfits[best])
    return replace(ink, greyish=grey < max(_PLAINLY_COLOURED * misfits[best], _FAINT))


def _dispute(reader: Colouring, ink: Colouring, against: float, vividness: float) -> Colouring:
    """The reader's colour misfits `against` times more than the best ink, and grey `vividness` times.

    Whichever wins, its margin is what is left after the other's evidence. A washed-out ink proves little.
    """
    firmness = reader.margin if reader.known else 0.0
    left = firmness - _NATS * math.log(against)
    if left > 0:
        return Colouring(reader.colour, left, ink.colour, True)
    overruling = _nats(min(against, vividness) / (1 + firmness / threshold("sure_margin")), _CLEAR)
    if overruling < 0 and against < _AGAINST:  # neither wins, but with the power off the guess is shown
        return Colouring(reader.colour, 0, ink.colour, ink.known)
    return replace(ink, margin=min(ink.margin, overruling), rival=reader.colour)


def _nats(lead: float, clear: float) -> float:
    return threshold("sure_margin") * math.log(lead) / math.log(clear)


def _inks(face: Face, proposed: str) -> Inks:
    """For a card that is lost or was cut out badly, other drawings lend their ink.

    A colour that belongs to one other kind is not lent, nor one that has a picture of its own.
    """
    if not _lent(face, proposed):
        return face.inks
    # All that it lacks, or the proposed colour would win for want of a rival.
    colours = sorted({str(card.colour) for card in face.deck.cards if card.colour})
    return Inks(face.inks.named + [(colour, ink) for colour in colours for ink in _lent(face, colour)])


def _lent(face: Face, colour: str) -> list[Ink]:
    colours = {own for own, _ in face.inks.named}
    if colour in colours or (len(colours) == 1 and (face.card.drawing, colour) in face.deck.printed):
        return []
    donors = [other for other in face.deck.all if other.card.colour == colour]
    own_kind = [other for other in donors if other.card.kind == face.card.kind]
    if not own_kind and len({other.card.kind for other in donors}) < 2:
        return []
    return [donor.ink.all_over() for donor in (own_kind or donors)[:3]]
