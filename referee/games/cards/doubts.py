"""Why a card is unsure, and what to do about it."""

from referee.words.catalogue import later, say
from vision.cards.reading import Doubt

_CAUSES = {
    Doubt.TOO_SMALL: later("too small"),
    Doubt.GLARE: later("glare"),
    Doubt.COVERED: later("covered"),
    Doubt.TOO_DARK: later("too dark"),
    Doubt.BLURRED: later("blurred"),
    Doubt.CLOSE_CALL: later("one of two"),
    Doubt.COLOUR: later("which colour"),
    Doubt.NO_COLOUR: later("no colour"),
    Doubt.FILL: later("which shading"),
    Doubt.TWIN: later("read twice"),
    Doubt.FOREIGN: later("unknown"),
}
_CURES = {
    Doubt.TOO_SMALL: later("bring the camera closer"),
    Doubt.GLARE: later("move it out of the light"),
    Doubt.COVERED: later("uncover it"),
    Doubt.TOO_DARK: later("switch on a lamp"),
    Doubt.BLURRED: later("let the camera focus"),
    Doubt.CLOSE_CALL: later("right-click to choose"),
    Doubt.COLOUR: later("right-click to choose"),
    Doubt.NO_COLOUR: later("switch off the camera's night mode"),
    Doubt.FILL: later("right-click to choose"),
    Doubt.TWIN: later("right-click to choose"),
    Doubt.FOREIGN: later("right-click to name it"),
}


def cause(doubt: Doubt) -> str:
    return say(_CAUSES[doubt])


def cause_and_cure(doubt: Doubt) -> str:
    return f"{cause(doubt).capitalize()}: {say(_CURES[doubt])}"
