"""What to do about a camera's view."""

from calibration.advice import Advice
from calibration.side_advice import SideAdvice
from referee.words.catalogue import later, say
from rules.tower.game import TOP_STOREY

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
_SIDE_TEXTS = {
    SideAdvice.TOO_DARK: _TEXTS[Advice.TOO_DARK],
    SideAdvice.NO_PILE: later("Put the pile of ceilings in view, and stand two walls on it."),
    SideAdvice.NO_ROOM: later("Only {room} of {top_storey} storeys fit in the picture: move the camera back"),
    SideAdvice.TOO_FAR: _TEXTS[Advice.TOO_FAR],
    SideAdvice.SAME_COLOUR: later("The cards have the colour of what is behind them. Turn to another wall."),
    SideAdvice.BUSY: later("There is a busy pattern behind the tower. A plain wall or cloth is safer."),
}


def advice_text(advice: Advice) -> str:
    return say(_TEXTS[advice])


def view_text(advice: list[Advice] | None) -> str:
    """The most pressing advice. None stands for no picture."""
    if advice is None:
        return say("Waiting for a picture.")
    return advice_text(advice[0]) if advice else say("This view is good.")


def side_advice_text(advice: SideAdvice, room: int) -> str:
    return say(_SIDE_TEXTS[advice], room=room, top_storey=TOP_STOREY)


def side_view_text() -> str:
    return say("Look from the side, at half the height of a whole tower. Leave room above it.")
