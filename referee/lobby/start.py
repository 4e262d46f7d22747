"""The screen before a game. One key plays as last time."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from pygame import FRect as Rect

from calibration.decks.library import BUILTIN, builtin_decks, is_path, list_decks
from referee.games.interface import Choice
from referee.games.registry import DEFAULT_GAME
from referee.lobby.guide import Guide
from referee.lobby.launcher import Launcher
from referee.lobby.preparation import Preparation
from referee.lobby.printing import PrintScreen
from referee.play.keys import Key
from referee.play.plan import Plan
from referee.sources.status import Status
from referee.window.screens.game import Items, Offer
from referee.window.screens.help import HELP, AllKeys
from referee.window.screens.memory import ask_whom_to_forget
from referee.window.screens.settings import Setting, SettingsSheet
from referee.window.teach.earlier import bring_back_items
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.display import TITLE
from referee.window.toolkit.layout import button_row
from referee.window.toolkit.names import short_names
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge, symbol
from referee.window.toolkit.widgets import button, columns
from referee.words.catalogue import later, listed, say
from referee.words.helps import help_in_words
from rules.helps import Help
from rules.players import MAX_PLAYERS

_OFFERS_A_PAGE = 8
_PAGE = Rect(0, 0, 1200, 656)


class StartScreen(Screen):
    def __init__(self, launcher: Launcher, plan: Plan) -> None:
        super().__init__(launcher.app)
        self._next = Preparation(launcher, plan)
        self._viewport = Viewport()
        self._start: Action | None = None  # that waits for the camera to open
        self.guide = Guide(self._next, self, self._play)

    @property
    def is_first_run(self) -> bool:
        return not (self.app.settings.players or self._next.offers)

    def uncovered(self) -> None:
        self._next.catch_up()
        self._next.offers = self._next.launcher.offers(self._next.plan)

    def covered(self) -> None:
        self._start = None

    def update(self) -> None:
        self.side_view = not self._next.game.uses_deck
        self._next.tend_camera()
        if self._start and not self._opening:
            start, self._start = self._start, None
            if not self._next.lacks_picture:
                start()

    def bindings(self) -> Bindings:
        chosen = self._next
        bindings: dict[Key, Action] = {Key(("return", "space"), "Enter", later("Play")): self._go}
        if chosen.unfinished:
            bindings[Key(("r",), "R", later("Carry on"))] = partial(chosen.resume, chosen.unfinished[0])
        if chosen.game.demo_seed is not None:
            bindings[Key(("d",), "D", later("Demo"))] = chosen.demo
        if chosen.game.takes_seats and len(chosen.plan.players) > 1:
            bindings[Key(("w",), "W", later("Wave to take seats"))] = partial(self._play, True)
        for name in map(str, range(1, MAX_PLAYERS + 1)):
            bindings[Key((name,), name)] = partial(self._change_players, name)
        return bindings | {
            Key(("tab",), "Tab", later("Players")): partial(self._change_players, "tab"),
            Key(("c",), "C", later("Set up the camera")): chosen.set_up_camera,
            Key(("p",), "P", later("Use a phone")): chosen.use_phone,
            Key(("t",), "T", later("Teach a deck")): self._teach,
            Key(("left",), "←"): partial(self._step_game, -1),
            Key(("right",), "→"): partial(self._step_game, 1),
            HELP: self._show_keys,
        }

    def notices_at(self, canvas: Canvas) -> Point:
        """In the camera's picture, clear of the games' names."""
        page = _PAGE.move_to(center=canvas.rect.center)
        return page.x + page.w / 4, page.y + 204

    def draw(self, canvas: Canvas) -> None:
        page = _PAGE.move_to(center=canvas.rect.center)
        symbol(canvas, "diamond", (page.x + 26, page.y + 26), 26, theme.GOLD)
        canvas.text(TITLE, (page.x + 66, page.y + 24), 44, heavy=True)
        demo = [(say("Demo"), self._next.demo)] if self._next.game.demo_seed is not None else []
        others = [*demo, (say("Settings…"), self._open_settings)]
        button_row(canvas, Rect(page.right - 170 * len(others), page.y + 2, 170 * len(others), 46), others)
        self._draw_games(canvas, Rect(page.x, page.y + 76, page.w, 100))
        left, right = columns(Rect(page.x, page.y + 196, page.w, page.h - 196), 2, 24)
        self._draw_camera(canvas, left)
        self._draw_choices(canvas, right)
        start = Rect(right.x, right.bottom - 112, right.w, 112)
        self._draw_offers(canvas, Rect(right.x, start.y - 100, right.w, 88))
        if self._opening:
            button(canvas, start, say("Waiting for the camera…"), None, size=32)
        else:
            label = say("Get a picture (Enter)") if self._next.lacks_picture else say("Play (Enter)")
            button(canvas, start, label, self._go, theme.GOLD, 46)

    @property
    def _opening(self) -> bool:
        return self._next.lacks_picture and self.app.camera.status is Status.OPENING

    def _draw_games(self, canvas: Canvas, rect: Rect) -> None:
        games = self._next.games.values()
        for place, game in zip(columns(rect, len(games), 12), games, strict=True):
            chosen = game is self._next.game
            over = canvas.clickable(place, partial(self._next.choose_game, game.name), game.title)
            canvas.panel(place, theme.RAISED if chosen or over else theme.PANEL)
            if chosen:
                canvas.panel(place, theme.GOLD, border=4)
            badge(
                canvas, game.symbol, (place.x + 52, place.centery), 34, theme.GOLD if chosen else theme.MUTED
            )
            x, room = place.x + 100, place.w - 112
            canvas.text(game.title, (x, place.centery - 15), 32, heavy=True, width=room)
            canvas.text(say(game.tagline), (x, place.centery + 22), 20, theme.MUTED, width=room)

    def _draw_camera(self, canvas: Canvas, rect: Rect) -> None:
        camera, picture, chosen = self.app.camera, Rect(rect.topleft, (rect.w, rect.h - 60)), self._next
        canvas.panel(picture, theme.PANEL, 0)
        self._viewport.draw(canvas, camera.frame.image if camera.frame else None, picture)
        if camera.live:
            status_banner(canvas, camera, picture)
        else:
            canvas.text(say("The camera is off"), picture.center, 26, theme.MUTED, "center")
        if (seen := chosen.game_in_view) and seen is not chosen.game:
            label = say("These cards are for {game}: choose it", game=seen.title)
            place = Rect(picture.x + 10, picture.y + 10, picture.w - 20, 50)
            button(canvas, place, label, partial(chosen.choose_game, seen.name), theme.GOLD, 22)
        cameras = [(say("Set up the camera"), chosen.set_up_camera), (say("Phone"), chosen.use_phone)]
        button_row(canvas, Rect(rect.x, rect.bottom - 48, rect.w, 48), cameras)

    def _draw_choices(self, canvas: Canvas, rect: Rect) -> None:
        plan, game = self._next.plan, self._next.game
        rows: list[tuple[str, str, Action]] = [
            (say("Players"), _players_in_words(plan, game.helps), self._change_players)
        ]
        if game.uses_deck:
            rows.append((say("Deck"), _deck_name(plan.deck), self._choose_deck))
        if choice := game.choice:
            value = say(choice.labels[getattr(plan, choice.field)])
            rows.append((say(choice.title), value, partial(self._make_choice, choice)))
        for number, (title, value, change) in enumerate(rows):
            row = Rect(rect.x, rect.y + 80 * number, rect.w, 70)
            canvas.panel(row, theme.RAISED if canvas.clickable(row, change, title) else theme.PANEL, 14)
            canvas.text(title, (row.x + 18, row.centery), 22, theme.MUTED, width=104)
            room = Rect(row.x + 130, row.y + 8, row.w - 184, row.h - 16)
            if canvas.text_width(value, 28, True) < room.w:
                canvas.text(value, room.midleft, 28, heavy=True)
            else:
                canvas.paragraph(value, room, 21)
            symbol(canvas, "down", (row.right - 30, row.centery), 14, theme.MUTED)

    def _draw_offers(self, canvas: Canvas, rect: Rect) -> None:
        offers = self._next.unfinished
        if len(offers) > 1:
            rect.w -= 130
            older = Rect(rect.right + 10, rect.y, 120, rect.h)
            button(canvas, older, say("Older…"), self._list_offers, size=22)
        if offers:
            label = say("Carry on (R)")
            over = canvas.clickable(rect, partial(self._next.resume, offers[0]), label)
            canvas.panel(rect, theme.lighter(theme.GOOD) if over else theme.GOOD, 12)
            canvas.text(label, (rect.centerx, rect.y + 24), 28, theme.NIGHT, "center", heavy=True)
            room = Rect(rect.x + 12, rect.y + 44, rect.w - 24, 40)
            canvas.paragraph(offers[0].standing, room, 22, theme.NIGHT, centred=True)

    def _list_offers(self, first: int = 0) -> None:
        self.app.show(partial(self._menu_of_offers, first))

    def _menu_of_offers(self, first: int) -> Menu:
        offers, end = self._next.unfinished, first + _OFFERS_A_PAGE
        items: Items = [
            (f"{_date(offer)}     {offer.standing}", partial(self._next.resume, offer))
            for offer in offers[first:end]
        ]
        if offers[end:]:
            items.append((say("Older…"), partial(self._list_offers, end)))
        return Menu(self.app, items)

    def _step_game(self, step: int) -> None:
        names = list(self._next.games)
        self._next.choose_game(names[min(max(names.index(self._next.plan.game) + step, 0), len(names) - 1)])

    def _change_players(self, key: str = "") -> None:
        self.guide.ask_players(in_guide=False)
        self.app.press(key)

    def _choose_deck(self) -> None:
        def use(deck: str) -> None:
            self._next.choose(deck=deck)

        def menu() -> Menu:
            game = self._next.plan.game
            items: Items = [(_deck_name(name), partial(use, name)) for name in list_decks(game)]
            items.append((say("Teach my deck…"), self._teach))
            if game == DEFAULT_GAME:
                items.append((say("Print our cards…"), self._print))
            return Menu(self.app, [*items, *bring_back_items(self.app, use)])

        self.app.show(menu)

    def _make_choice(self, choice: Choice) -> None:
        def menu() -> Menu:
            options = choice.labels.items()
            items = [
                (say(label), partial(self._next.choose, **{choice.field: value})) for value, label in options
            ]
            return Menu(self.app, [(say(choice.title), None), *items])

        self.app.show(menu)

    def _teach(self) -> None:
        self._next.teach(self._play)

    def _print(self) -> None:
        def printed() -> None:
            self.app.pop()
            self._next.choose(deck=BUILTIN)

        self.app.push(PrintScreen(self.app, printed))

    def _open_settings(self) -> None:
        forget = partial(ask_whom_to_forget, self.app, lambda names: self._next.catch_up())
        self.app.popup = SettingsSheet(self.app, lambda: [Setting(say("Forget a player…"), forget)])

    def _show_keys(self) -> None:
        self.app.show(lambda: AllKeys(self.app, [*self.bindings(), *self.app.bindings()]))

    def _go(self) -> None:
        if self._next.lacks_picture and not self._opening:
            self.guide.get_picture()
        else:
            self._play()

    def _play(self, wave: bool = False) -> None:
        """No game starts without its picture."""
        if self._next.lacks_picture:
            self._start = partial(self._next.start, wave)
        else:
            self._next.start(wave)


def _players_in_words(plan: Plan, kinds: Sequence[str]) -> str:
    """It says who has help, since one key starts the game and everyone should know."""
    helps = (help_in_words(plan.helps.get(name, Help()), kinds) for name in plan.players)
    pairs = zip(short_names(plan.players), helps, strict=True)
    return listed([say("{name} (with help)", name=name) if words else name for name, words in pairs])


def _date(offer: Offer) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(offer.saved.saved_at))


def _deck_name(deck: str) -> str:
    return say("built-in") if deck in builtin_decks() else PurePath(deck).name if is_path(deck) else deck
