"""Which page is whose own phone, and what only that page is shown."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from models.arrays import Image
from referee.play.match import Match
from referee.play.session import GameView
from referee.storage.inputs import Input
from referee.window.toolkit.layout import Item, Submenu
from referee.words.catalogue import later, say

_ANSWERS = {
    "yes": later("Start with this"),
    "no": later("Nothing to find now"),
    "unsure": later("I cannot see it well enough"),
}


@dataclass(frozen=True)
class Own:
    """One page's own part of the scoreboard."""

    button: Item
    text: str = ""
    cards: tuple[Image, ...] = ()
    more: tuple[Item, ...] = ()  # for its menu


class OwnPhones:
    """A player's hints go to one page. Another can take them over only while that one is closed."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._owners: dict[str, str] = {}  # by page: a name, so that it holds for a rematch too

    def of(self, match: Match[Any] | None, pages: Iterable[str]) -> dict[str, Own]:
        """By page, for those that are open."""
        if match is None:
            return {}
        view: GameView = match.view
        seats = {view.players[seat]: seat for seat, own in enumerate(view.helps) if own.phone_hints}
        owners = {page: self._owners.get(page) for page in pages}
        free = [name for name in seats if name not in owners.values()]
        return {
            page: self._hint(match, page, seats[name]) if name and name in seats else self._offer(page, free)
            for page, name in owners.items()
            if name in seats or free
        }

    def _offer(self, page: str, names: list[str]) -> Own:
        items = [
            (say("This is {name}'s phone", name=name), partial(self._take, page, name)) for name in names
        ]
        return Own(Submenu(say("Hints on this phone"), items, about="phone"))

    def _hint(self, match: Match[Any], page: str, seat: int) -> Own:
        def ask() -> None:
            match.give(Input(action={"name": "hint", "seat": seat}))
            match.take_inputs()

        name, hint = match.view.players[seat], match.view.private_hints.get(seat)
        text = say(_ANSWERS[hint.left]) if hint else say("Only for {name}", name=name)
        give_up = (say("This is not {name}'s phone", name=name), partial(self._owners.pop, page, None))
        return Own((say("Hint"), ask), text, hint.pictures if hint else (), (give_up,))

    def _take(self, page: str, name: str) -> None:
        self._owners = {other: owner for other, owner in self._owners.items() if owner != name} | {page: name}
        self._notify(say("{name} now gets hints on a phone.", name=name))  # so that nobody does it on the sly
