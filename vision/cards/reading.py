"""Reads the cards that the finder marked, and decides which readings are sure."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from models.arrays import Floats, Image
from models.networks import CROP, Features, run_reader, threshold
from rules.hands_up.cards import Card
from vision.cards.paper import balanced
from vision.cards.recogniser import Candidate, Recogniser
from vision.cards.search import Appraisal, find_closely, search
from vision.flatten import Shape, flatten

LONGEST_SIDE = 2400  # photos are reduced to this many pixels as they are read
MIN_WIDTH = 18  # pixels across the card's shortest extent
_SMALL_CARD = 54  # pixels across; smaller cards must be read more firmly
_SMALL, _DARK = 40, 55  # below these, a doubt is put down to size (pixels) or light (0-255)


class Doubt(StrEnum):
    """Why a card is unsure: each is something that a player can put right."""

    TOO_SMALL = "too-small"
    GLARE = "glare"
    COVERED = "covered"
    TOO_DARK = "too-dark"
    FOREIGN = "not-of-this-deck"


@dataclass(frozen=True, eq=False)
class SeenCard:
    shape: Shape
    guess: Card | None
    confidence: float
    doubt: Doubt | None
    crop: Image
    features: Floats  # the reader's row
    likeness: float

    @property
    def sure(self) -> bool:
        return self.doubt is None

    @property
    def card(self) -> Card | None:
        """The card, if it may decide a verdict."""
        return self.guess if self.sure else None

    @property
    def thumbed(self) -> bool:
        """Whether the reader suspects something on it, however well it reads."""
        return bool(Features(self.features[None]).faults[0, 1] > threshold("cover_suspected"))

    def to_json(self, width: int, height: int) -> dict[str, Any]:
        size = np.array([width, height])
        x, y = np.round((self.shape.centre + 0.5) / size, 4).clip(0, 1).tolist()
        return {
            "x": x,
            "y": y,
            "outline": np.round((self.shape.outline() + 0.5) / size, 4).clip(0, 1).tolist(),
            **{name: getattr(self.guess, name, None) for name in ("kind", "colour", "count")},
            "confidence": round(self.confidence, 3),
            "sure": self.sure,
            "doubt": self.doubt and self.doubt.value,
        }


def read_table(frame: Image, recogniser: Recogniser) -> list[SeenCard]:
    """Every card in a picture, top to bottom."""

    def appraise(shapes: list[Shape]) -> list[Appraisal[SeenCard]]:
        read = read_shapes(frame, shapes, recogniser)
        return [Appraisal(seen, seen.card, _no_card(seen.features), seen.likeness) for seen in read]

    found = search(frame, recogniser.square, appraise)
    seen = [replace(card, doubt=Doubt.COVERED) if disputed else card for card, disputed in found]
    return sorted(seen, key=lambda card: tuple(card.shape.centre[::-1]))


def find_cards(frame: Image) -> list[tuple[Shape, Features]]:
    """The cards in a picture, of any deck, with what the reader makes of each."""

    def appraise(shapes: list[Shape]) -> list[Appraisal[tuple[Shape, Features]]]:
        rows = run_reader([flatten(frame, shape, CROP) for shape in shapes]).rows
        return [
            Appraisal(
                (shape, Features(row[None])),
                is_card(row, clearly=True) or None,
                _no_card(row),
                0.0,
            )
            for shape, row in zip(shapes, rows, strict=True)
        ]

    return [card for card, _ in search(frame, None, appraise, exact=True)]


def read_shapes(frame: Image, shapes: list[Shape], recogniser: Recogniser) -> list[SeenCard]:
    crops = [flatten(frame, shape, CROP) for shape in shapes]
    features = run_reader(crops)
    matches = recogniser.match(features)
    for i, match in enumerate(matches):
        if match.margin < threshold("close_call_margin") and match.likeness > threshold(
            "sure_likeness"
        ) - threshold("second_opinion_slack"):
            features.rows[i] = _second_opinion(crops[i], features.rows[i], recogniser)
            matches[i] = recogniser.match(Features(features.rows[i : i + 1]))[0]
    return [name_card(*reading) for reading in zip(shapes, crops, features.rows, matches, strict=True)]


def read_closely(frame: Image, shape: Shape, recogniser: Recogniser, attempt: int) -> SeenCard | None:
    """Find a card's outline anew and read it. None if it is no card."""
    shapes = [found for found, _ in find_closely(frame, shape, attempt)]
    cards = [seen for seen in read_shapes(frame, shapes, recogniser) if is_card(seen.features)]
    return max(cards, key=lambda seen: seen.likeness, default=None)


def _second_opinion(crop: Image, first: Floats, recogniser: Recogniser) -> Floats:
    """The mean of the first reading and of a mirrored one and a shifted one, with the lamp's tint removed."""
    neutral = balanced(crop) if recogniser.one_paper else crop
    others = run_reader([neutral[::-1], np.roll(neutral, 1, axis=(0, 1))]).rows
    return np.asarray(np.vstack([first, others]).mean(axis=0))


def is_card(features: Floats, clearly: bool = False) -> bool:
    return _no_card(features) < (threshold("clearly_a_card") if clearly else 0)


def _no_card(features: Floats) -> float:
    return float(Features(features[None]).faults[0, 0])


def name_card(shape: Shape, crop: Image, features: Floats, match: Candidate) -> SeenCard:
    no_card, covered, glare = match.faults
    least = threshold("sure_likeness") - (
        threshold("clear_winner_slack") if match.margin > 2 * threshold("close_call_margin") else 0
    )
    alike = match.likeness >= least and match.colour_likeness >= threshold("sure_colour_likeness")
    width = shape.sides[1]
    # Small symbols blur into each other, and then a reading can be both firm and wrong.
    smallness = float(np.clip((_SMALL_CARD - shape.size) / 12, 0, 1))
    firm = (
        match.margin >= threshold("sure_margin") + threshold("small_card_margin") * smallness
        and match.likeness >= least + threshold("small_card_likeness") * smallness
    )
    doubt = None
    if max(no_card, covered, glare) > 0 or not alike or not firm or width < MIN_WIDTH:
        if glare > max(covered, threshold("glare_suspected")):
            doubt = Doubt.GLARE
        elif covered > threshold("cover_suspected"):
            doubt = Doubt.COVERED
        elif width < _SMALL * (2 if alike else 1):
            doubt = Doubt.TOO_SMALL
        elif np.percentile(crop.max(axis=2), 90) < _DARK or alike:
            doubt = Doubt.TOO_DARK
        else:
            doubt = Doubt.FOREIGN
    confidence = float(1 / (1 + np.exp(-match.margin))) / (2 if doubt else 1)
    return SeenCard(shape, match.card if alike else None, confidence, doubt, crop, features, match.likeness)
