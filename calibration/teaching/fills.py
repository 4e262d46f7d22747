"""Whether a card's symbols are full, hatched or empty. That takes no teaching."""

from dataclasses import replace

from calibration.teaching.chart import Place
from calibration.teaching.finding import Found
from rules.faces import GameFaces, Shown
from vision.cards.fill import Level, Stencil


def with_fill(faces: GameFaces, place: Place, card: Found) -> tuple[Place, bool]:
    """The place with the card's fill, if its kind has one, and whether that is sure."""
    shown = [attribute for attribute in faces.attributes_of(place.kind) if attribute.shown is Shown.FILL]
    if not shown:
        return place, True
    picture, shape = card.close_up.picture, card.close_up.shape
    fill = Stencil(picture, shape).measure(picture, shape)
    level = fill.likeliest if fill else Level.EMPTY
    sure = fill is not None and fill.level(glaring=bool(card.features.faults[0, 2] > 0)) is level
    return replace(place, further=tuple((own.name, own.values[level]) for own in shown)), sure
