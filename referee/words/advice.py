"""What to do about a camera's view."""

from calibration.advice import Advice
from referee.words.catalogue import later, say

_TEXTS = {
    Advice.TOO_DARK: later("Too dark. Switch on a lamp."),
    Advice.NOTHING_FOUND: later(
        "Lay a few cards where you will play. If they are not found, try a plain, dark cloth."
    ),
    Advice.TOO_FAR: later("Too far. Bring the camera closer."),
    Advice.TOO_SLANTED: later(
        "Too slanted. Raise the camera, on a pile of books for instance, and tip it forward."
    ),
    Advice.GLARE: later("Glare on a card. Move the lamp or the camera to one side."),
    Advice.OFF_EDGE: later("A card is partly out of view. Aim the camera at the middle, or move it back."),
}


def advice_text(advice: Advice) -> str:
    return say(_TEXTS[advice])


def view_text(advice: list[Advice] | None) -> str:
    """The most pressing advice. None stands for no picture."""
    if advice is None:
        return say("Waiting for a picture.")
    return advice_text(advice[0]) if advice else say("This view is good.")


def side_view_text() -> str:
    return say("Look from the side, at half the height of a whole tower. Leave room above it.")
