"""A photo of Hands Up! with its valid claims."""

from collections.abc import Sequence

from models.arrays import Image
from referee.games.cards.window.solution import solved
from rules.hands_up.claims import valid_claims
from vision.cards.reading import SeenCard


def overlay(image: Image, cards: Sequence[SeenCard], power: bool) -> Image:
    claims = [claim.positions for claim in valid_claims([seen.card for seen in cards], power)]
    summary = f"Valid claims with the power {'on' if power else 'off'}: {len(claims)}"
    return solved(image, cards, claims, summary).image()
