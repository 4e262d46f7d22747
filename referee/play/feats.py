"""What one player did well in one game, for the results and for their personal bests."""

from dataclasses import dataclass, field

from models.arrays import Image
from referee.words.catalogue import say


@dataclass(frozen=True)
class Feats:
    praise: tuple[str, ...] = ()  # true sentences in the present language, the rarest first
    fastest: float | None = None  # seconds to the quickest claim that had no hint
    highest: int | None = None  # storey
    cards: tuple[Image, ...] = field(default=(), compare=False)  # of the quickest claim, if it was seen today


def in_seconds(seconds: float) -> str:
    whole, tenths = f"{seconds:.1f}".split(".")
    return say("{whole}.{tenths} s", whole=whole, tenths=tenths)
