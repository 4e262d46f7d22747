"""Reads the cards that the finder marked, and decides which readings are sure."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from models.arrays import Floats, Image, Points
from models.networks import CROP, Features, run_reader, threshold
from rules.faces import Card
from vision.cards.budget import READING, Budget
from vision.cards.check import Finding, Hint, check
from vision.cards.choice import Appraisal
from vision.cards.doubts import Doubt as Doubt
from vision.cards.drawing import Sighting
from vision.cards.pool import find_closely
from vision.cards.recogniser import Candidate, Recogniser
from vision.cards.rows import in_rows
from vision.cards.search import search
from vision.flatten import CloseUp, Shape, flatten

LONGEST_SIDE = 2400  # photos are reduced to this many pixels as they are read
_PLAINLY = 6.0  # logit


@dataclass(frozen=True, eq=False)
class SeenCard:
    shape: Shape
    guess: Card | None
    confidence: float
    doubt: Doubt | None
    crop: Image
    features: Floats  # the reader's row
    likeness: float
    rival: Card | None = None  # the other candidate of a close call
    spot: Points | None = None  # the covered or glaring part, in the card's own coordinates
    marked: bool = False  # it has a symbol at its edge that the taught picture lacks
    hint: Hint | None = None  # in a doubt

    @property
    def sure(self) -> bool:
        return self.doubt is None

    @property
    def card(self) -> Card | None:
        """The card, if it may decide a verdict."""
        return self.guess if self.sure else None

    @property
    def colour_in_doubt(self) -> bool:
        """Its kind and count are checked, and only its colour is unsure."""
        return self.doubt in (Doubt.COLOUR, Doubt.NO_COLOUR)

    @property
    def checked(self) -> bool:
        """Its drawing matches a taught picture."""
        return self.sure or self.colour_in_doubt or self.doubt in (Doubt.FILL, Doubt.TWIN)

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Among readings of one card."""
        return self.sure, self.checked, self.likeness

    @property
    def no_card(self) -> float:
        """A logit. A taught picture is a card, however little it looks like one."""
        return min(_no_card(self.features), -_PLAINLY) if self.checked else _no_card(self.features)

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
            **dict.fromkeys(("kind", "colour", "count")),
            **({"kind": self.guess.kind, **self.guess.values} if self.guess else {}),
            "confidence": round(self.confidence, 3),
            "sure": self.sure,
            "doubt": self.doubt and self.doubt.value,
            "rival": str(self.rival) if self.rival and self.doubt else None,
        }


def read_table(frame: Image, recogniser: Recogniser, budget: Budget | None = None) -> list[SeenCard]:
    """Every card in a picture, row by row. Those that the budget leaves in doubt are unsure."""
    budget = budget or Budget()
    marked: list[Shape] = []

    def appraise(shapes: list[Shape]) -> list[Appraisal[SeenCard]]:
        read = read_shapes(frame, shapes, recogniser, budget)
        marked.extend(seen.shape for seen in read if seen.marked)
        read = [_unless_marked(seen, marked) for seen in read]
        return list(map(_appraisal, read))

    found = search(frame, recogniser.square, appraise, budget)
    seen = [replace(card, doubt=Doubt.COVERED) if disputed else card for card, disputed in found]
    seen = seen if recogniser.game.twins else doubt_twins(seen)
    return [seen[i] for i in in_rows([card.shape for card in seen])]


def _unless_marked(seen: SeenCard, marked: list[Shape]) -> SeenCard:
    """A further symbol that one outline showed is still there when another outline hides it."""
    if seen.sure and any(shape.reach(seen.shape.centre) < 0.6 for shape in marked):
        return replace(seen, doubt=Doubt.FOREIGN, confidence=0.5)
    return seen


def doubt_twins(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """For a deck that has each face once: of two cards that read alike, one is misread."""
    names = Counter(seen.card for seen in cards if seen.card)
    return [
        replace(s, doubt=Doubt.TWIN, confidence=0.5) if s.card and names[s.card] > 1 else s for s in cards
    ]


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

    return [card for card, _ in search(frame, None, appraise, Budget(math.inf), exact=True)]


def read_shapes(
    frame: Image, shapes: list[Shape], recogniser: Recogniser, budget: Budget | None = None
) -> list[SeenCard]:
    if not shapes:
        return []
    budget = budget or Budget(math.inf)
    budget.spend(READING * len(shapes))
    sightings = [Sighting(frame, shape) for shape in shapes]
    return _checked(sightings, run_reader([seen.crop for seen in sightings]), recogniser, budget)


def rename(seen: SeenCard, close_up: CloseUp, recogniser: Recogniser) -> SeenCard:
    """As another deck reads the same sight of it."""
    sighting = Sighting(close_up.picture, close_up.shape, seen.crop, seen.shape)
    return _checked([sighting], Features(seen.features[None]), recogniser, Budget(math.inf))[0]


def read_closely(frame: Image, shape: Shape, recogniser: Recogniser, attempt: int) -> SeenCard | None:
    """Find a card's outline anew and read it. None if it is no card."""
    shapes = [found for found, _ in find_closely(frame, shape, attempt)]
    read = read_shapes(frame, shapes, recogniser)
    if not any(seen.checked for seen in read):
        read += read_shapes(frame, [seen.hint.shape for seen in read if seen.hint][:1], recogniser)
    return max((seen for seen in read if seen.no_card < 0), key=lambda seen: seen.rank, default=None)


def is_card(features: Floats, clearly: bool = False) -> bool:
    return _no_card(features) < (threshold("clearly_a_card") if clearly else 0)


def _no_card(features: Floats) -> float:
    return float(Features(features[None]).faults[0, 0])


def _appraisal(seen: SeenCard) -> Appraisal[SeenCard]:
    # No other look brings colour to a picture that has none.
    name = seen.guess if seen.doubt is Doubt.NO_COLOUR else seen.card
    fits = seen.checked or seen.doubt is Doubt.CLOSE_CALL
    guess = seen.guess if name or seen.doubt is Doubt.COLOUR else None
    return Appraisal(seen, name, seen.no_card, seen.likeness, fits, guess, seen.hint, seen.thumbed)


def _checked(
    sightings: list[Sighting], features: Features, recogniser: Recogniser, budget: Budget
) -> list[SeenCard]:
    proposals = recogniser.match(features)
    worth = [i for i, proposed in enumerate(proposals) if not _plainly_no_card(proposed)]
    checked = check(
        [sightings[i] for i in worth],
        Features(features.rows[worth]),
        [proposals[i] for i in worth],
        recogniser,
        budget,
    )
    findings = [Finding(None, 0, Doubt.FOREIGN)] * len(proposals)
    for i, finding in zip(worth, checked, strict=True):
        findings[i] = finding
    return list(map(_seen_card, sightings, features.rows, proposals, findings))


def _plainly_no_card(proposed: Candidate) -> bool:
    return bool(proposed.faults[0] > 0 and proposed.likeness < threshold("alien_likeness"))


def _seen_card(seen: Sighting, features: Floats, proposed: Candidate, found: Finding) -> SeenCard:
    confidence = 1 / (1 + math.exp(-found.margin)) if found.doubt is None else max(proposed.likeness, 0) / 2
    return SeenCard(
        seen.original,
        found.guess,
        confidence,
        found.doubt,
        seen.crop,
        features,
        proposed.likeness,
        found.rival,
        found.spot,
        found.marked,
        found.hint,
    )
