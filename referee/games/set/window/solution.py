"""A photo of SET with every set in it."""

from collections.abc import Sequence

from models.arrays import Image
from referee.games.cards.window.solution import solved
from referee.window.toolkit.canvas import Canvas
from rules.set.claims import valid_claims
from vision.cards.reading import SeenCard


def solution(image: Image, cards: Sequence[SeenCard]) -> Canvas:
    sets = [claim.positions for claim in valid_claims([seen.card for seen in cards])]
    return solved(image, cards, sets, f"Sets: {len(sets)}")
