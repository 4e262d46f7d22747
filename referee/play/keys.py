"""A key with its meaning. Each is bound once, and all help is drawn from those bindings."""

from dataclasses import dataclass

from referee.words.catalogue import later


@dataclass(frozen=True)
class Key:
    """The texts are English, and are translated where they are drawn."""

    names: tuple[str, ...]  # as in an inputs file; a click on Help presses the first
    cap: str
    meaning: str = ""  # for the page of all keys
    brief: str = ""  # for Help; without it, the key is not shown there
    clickable: bool = True  # False where its names differ in meaning
    contested: bool = False  # players race for it, so two presses close together are one
    question: str = ""  # the window asks this first, as a stray press would change a score


UNDO = Key(("backspace", "ctrl+z"), "Backspace", later("Undo"))
REDO = Key(("insert", "ctrl+y"), "Insert, Ctrl+Y", later("Redo"))  # a Mac has no Insert
SPACE_CAP = later("Space")
