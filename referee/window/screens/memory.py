"""Changing and erasing what is remembered of the players, from the window."""

from collections.abc import Callable
from functools import partial

from referee.storage.players import Players, change_players, load_players
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.popups import Menu
from referee.words.catalogue import say
from rules.errors import InputError

MOST_NAMES = 12  # in a menu


def remember(app: App, change: Callable[[Players], Players]) -> None:
    """A file that cannot be written is reported, and holds up no game."""
    try:
        if warning := change_players(change):
            app.notify(warning)
    except InputError as error:
        app.notify_once(str(error))


def ask_whom_to_forget(app: App, then: Callable[[list[str]], object] = lambda names: None) -> None:
    """One player or all, after a confirmation. `then` gets the names that were forgotten."""
    names = load_players()[0].names
    everyone = list(dict.fromkeys([*names, *app.settings.players]))

    def items() -> list[tuple[str, Action | None]]:
        return [
            (say("Forget the wins, bests and help of…"), None),
            *((name, partial(_confirm, app, name, [name], then)) for name in names[:MOST_NAMES]),
            (say("Everyone"), partial(_confirm, app, None, everyone, then)),
        ]

    app.show(lambda: Menu(app, items()))


def _confirm(app: App, name: str | None, names: list[str], then: Callable[[list[str]], object]) -> None:
    def forget() -> None:
        change_players(lambda known: known.without(name) if name else Players())
        gone = {each.casefold() for each in names}
        app.remember(players=tuple(kept for kept in app.settings.players if kept.casefold() not in gone))
        app.notify(say("Forgotten."))
        then(names)

    def menu() -> Menu:
        question = say("Forget {name} for good?", name=name) if name else say("Forget everyone for good?")
        return Menu(app, [(question, None), (say("Yes, forget"), forget), (say("No (Esc)"), lambda: None)])

    app.show(menu)
