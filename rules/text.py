"""Which of a user's texts may serve as a name."""

import unicodedata

_TURNS_TEXT_ROUND = ("LRO", "RLO", "LRE", "RLE", "PDF", "LRI", "RLI", "FSI", "PDI")


def showable(text: str) -> bool:
    """Whether it shows something, and cannot upset a terminal or the text after it.

    `str.isprintable` would refuse joined emoji, Persian spelling and letters that are newer than Python.
    """
    categories = {unicodedata.category(letter) for letter in text}
    turns = any(unicodedata.bidirectional(letter) in _TURNS_TEXT_ROUND for letter in text)
    return bool(categories - {"Cf", "Zs"}) and categories.isdisjoint(("Cc", "Cs", "Zl", "Zp")) and not turns
