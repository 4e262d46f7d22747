"""What is wrong with the camera or its picture, and what to do about it."""

from referee.words.catalogue import later, say
from vision.steady.trouble import Trouble

_REMEDIES = {
    Trouble.BLANK: later("The camera gives an empty picture. Uncover it, or plug it in again."),
    Trouble.DARK: later("It is too dark. Switch on a lamp."),
    Trouble.FLICKER: later("The lamp flickers. Turn its dimmer fully up, or use another lamp."),
    Trouble.SHAKE: later("The camera shakes. Stand it on something other than the table."),
    Trouble.BLUR: later("The picture is blurred. Wipe the lens, or move the camera back a little."),
}


def remedy(trouble: Trouble) -> str:
    return say(_REMEDIES[trouble])
