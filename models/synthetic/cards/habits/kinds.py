"""The habits that players can have."""

from collections.abc import Iterable

from models.synthetic.paint import Rng

HABITS = {
    "taps": "point straight from the diamond, with short taps",
    "both": "grab with one hand and name the cards with the other",
    "scoop": "slide the cards together and drag the heap home",
    "rush": "flip or grab again at once, and drop the diamond anywhere",
    "crowd": "hover near the diamond, and point at another's claim to check it",
    "loose": "lay cards on each other's corners, fan out won cards, and pay fines onto a pile in view",
    "auto": "lean in, while the camera's exposure and white balance follow their arms",
    "late": "flip up to 3 s after the others",
    "child": "include children, who have small hands and a poor aim",
    "veer": "head for a card, and veer off to another without resting",
    "regret": "grab the diamond, and put it back with nothing named and no key",
    "double": "grab within a second of a rival, or of the diamond's return",
    "dither": "hold the diamond for a while before they name a card",
    "again": "point at their cards a second time",
    "muse": "point at cards without the diamond while they search",
    "tidy": "straighten and move cards, and nudge the diamond",
    "knock": "knock against the camera, and switch a lamp",
}


class Habits:
    """Those of one game. Each has its own strength there, so that polite moves occur between the others."""

    def __init__(self, rng: Rng, names: Iterable[str]) -> None:
        self._rng, self.names = rng, sorted(set(names))
        if unknown := [name for name in self.names if name not in HABITS]:
            raise ValueError(f"there is no habit {unknown[0]!r}; the habits are {', '.join(HABITS)}")
        self._strength = {name: rng.uniform(0.55, 1) * (name in self.names) for name in HABITS}

    def __contains__(self, name: str) -> bool:
        return self._strength[name] > 0

    def shows(self, name: str, odds: float = 1.0) -> bool:
        """Whether it does this time. `odds` is the chance where the habit is at its strongest."""
        return bool(self._rng.random() < odds * self._strength[name])
