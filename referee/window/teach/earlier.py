"""Brings back a deck that was replaced or removed."""

from collections.abc import Callable
from functools import partial

from calibration.decks.earlier import EarlierDeck, earlier_decks
from calibration.decks.library import restore_deck
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.popups import Menu
from referee.words.catalogue import say

_PAGE = 10  # decks in one menu


def bring_back_items(app: App, choose: Callable[[str], object]) -> list[tuple[str, Action]]:
    """For a menu of decks; empty if none was put away. `choose` is given the name of the one that is back."""
    return [(say("Bring back an earlier deck…"), partial(_offer, app, choose, 0))] if earlier_decks() else []


def _offer(app: App, choose: Callable[[str], object], first: int) -> None:
    app.show(partial(_menu, app, choose, first))


def _menu(app: App, choose: Callable[[str], object], first: int) -> Menu:
    decks = earlier_decks()[first:]
    items: list[tuple[str, Action | None]] = [(say("Bring back an earlier deck…"), None)]
    items += [
        (f"{deck.name}, {deck.changed:%Y-%m-%d %H:%M}", partial(_bring_back, app, choose, deck))
        for deck in decks[:_PAGE]
    ]
    if len(decks) > _PAGE:
        items.append((say("Older ones…"), partial(_offer, app, choose, first + _PAGE)))
    return Menu(app, items)


def _bring_back(app: App, choose: Callable[[str], object], deck: EarlierDeck) -> None:
    name, replaced = restore_deck(deck)
    app.notify(say("The deck {name} is back.", name=name))
    if replaced:
        tell_of_the_earlier_deck(app)
    choose(name)


def tell_of_the_earlier_deck(app: App) -> None:
    app.notify(say("The deck that it replaces is kept. Deck, on the start screen, brings it back."))
