"""The one screen before a game. Everything on it is optional."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from pygame import FRect as Rect

from calibration.decks.library import builtin_decks, is_path, list_decks
from referee.games.interface import Choice, Game
from referee.games.registry import DEFAULT_GAME, games
from referee.lobby.launcher import Launcher, remembered_deck, uses_camera
from referee.lobby.lookout import Lookout
from referee.play.keys import Key
from referee.play.plan import Plan
from referee.sources.status import Status
from referee.window.screens.game import GameScreen, Offer
from referee.window.teach.earlier import bring_back_items
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge, symbol
from referee.window.toolkit.widgets import TextField, button, columns
from referee.words.catalogue import LANGUAGES, catalogue, later, say
from referee.words.complaints import complain
from rules.errors import InputError
from rules.players import MAX_NAME, MAX_PLAYERS, check_players, default_players

_OFFERS_A_PAGE = 10


class StartScreen(Screen):
    def __init__(self, launcher: Launcher, plan: Plan) -> None:
        super().__init__(launcher.app)
        self._launcher, self._plan = launcher, plan
        self._seats = len(plan.players)
        self._games = games()
        words = [catalogue(code).gettext("Player") for code in LANGUAGES]
        unnamed = {name for word in words for name in default_players(MAX_PLAYERS, word)}
        names = [*("" if name in unnamed else name for name in plan.players), *[""] * MAX_PLAYERS]
        self._names = [TextField(name, MAX_NAME) for name in names[:MAX_PLAYERS]]
        self._viewport, self._lookout = Viewport(), Lookout()
        self._decks: dict[str, str] = {}  # that were chosen for the other games
        self._offers = launcher.offers(plan)
        self._settings = self.app.settings
        self._looking_for_camera = isinstance(self.app.camera.source, int)
        self.side_view = not self._game.uses_deck

    def uncovered(self) -> None:
        before, after = self._settings, self.app.settings
        if after.deck and after.deck != before.deck:
            self._choose(deck=remembered_deck(self.app, self._plan.game))
        if after.area != before.area:
            self._choose(area=after.area)
        self._offers = self._launcher.offers(self._plan)

    def covered(self) -> None:
        self._settings = self.app.settings

    def update(self) -> None:
        camera = self.app.camera
        if not uses_camera(self._plan):
            camera.stop()
            return
        try:
            camera.start()
        except InputError as error:  # the remembered video is gone, or a phone would find no network
            self.app.notify(str(error))
            camera.use_any()
        if camera.fresh and self._game.uses_deck:
            self._lookout.see(camera.fresh, self._plan.game)
        if self._looking_for_camera and not camera.searching and camera.status is not Status.OPENING:
            self._looking_for_camera = False
            if camera.status is Status.UNAVAILABLE:
                self._do_without_camera()

    def bindings(self) -> Bindings:
        bindings: dict[Key, Action] = {Key(("return", "space"), "Enter", brief=later("start")): self._start}
        if offer := self._offer:
            bindings[Key(("r",), "R", brief=later("resume"))] = partial(self._resume, offer)
        if self._game.demo_seed is not None:
            bindings[Key(("d",), "D", brief=later("demo"))] = self._demo
        if self._can_wave:
            bindings[Key(("w",), "W", brief=later("wave to take seats"))] = self._start_with_waving
        for seats in range(1, MAX_PLAYERS + 1):
            bindings[Key((str(seats),), str(seats))] = partial(self._seat, seats)
        return bindings | {
            Key(("c",), "C", brief=later("camera")): self._set_up,
            Key(("p",), "P"): self._use_phone,
            Key(("t",), "T"): self._teach,
            Key(("tab",), "Tab"): partial(self.form.focus_next, self._names[: self._seats]),
            Key(("escape",), "Esc"): partial(self.form.focus, None),
            Key(("left",), "←"): partial(self._step_game, -1),
            Key(("right",), "→"): partial(self._step_game, 1),
        }

    def click(self, at: tuple[float, float]) -> None:
        self.form.focus(None)

    def draw(self, canvas: Canvas) -> None:
        page = Rect(0, 0, 1200, 640)
        page.center = (canvas.rect.centerx, canvas.rect.centery - 16)
        symbol(canvas, "diamond", (page.x + 30, page.y + 32), 30, theme.GOLD)
        canvas.text("Table Referee", (page.x + 74, page.y + 30), 50, heavy=True)
        motto = say("Right, or openly unsure.")
        canvas.text(motto, (page.right, page.y + 36), 24, theme.MUTED, "midright")
        self._draw_games(canvas, Rect(page.x, page.y + 84, 700, 110))
        self._draw_players(canvas, Rect(page.x, page.y + 210, 700, 250))
        if self._game.choice:
            self._draw_choice(canvas, Rect(page.x, page.y + 476, 700, 68), self._game.choice)
        self._draw_camera(canvas, Rect(page.x + 720, page.y + 84, 480, 460))
        row = Rect(page.x, page.bottom - 80, 700 if self._offer else page.w, 80)
        if self._can_wave:
            row.w -= 250
            wave = Rect(row.right + 10, row.y, 240, row.h)
            button(canvas, wave, say("Wave to take seats"), self._start_with_waving, size=22)
        button(canvas, row, say("Start"), self._start, theme.GOLD, 44)
        self._draw_offers(canvas, Rect(page.x + 720, row.y, 480, 80))
        self.draw_help_line(canvas)

    @property
    def _game(self) -> Game:
        return self._games[self._plan.game]

    @property
    def _can_wave(self) -> bool:
        return self._game.takes_seats and self._seats > 1

    @property
    def _offer(self) -> Offer | None:
        return next(iter(self._unfinished), None)

    @property
    def _unfinished(self) -> list[Offer]:
        return [offer for offer in self._offers if offer.plan.game == self._plan.game]

    def _draw_offers(self, canvas: Canvas, rect: Rect) -> None:
        if len(self._unfinished) > 1:
            rect.w -= 130
            button(
                canvas, Rect(rect.right + 10, rect.y, 120, rect.h), say("Older…"), self._list_offers, size=22
            )
        if offer := self._offer:
            button(canvas, rect, offer.label, partial(self._resume, offer), theme.GOOD, 28)

    def _list_offers(self, first: int = 0) -> None:
        offers, end = self._unfinished, first + _OFFERS_A_PAGE
        items: list[tuple[str, Action | None]] = [
            (f"{_date(offer)}   {offer.label}", partial(self._resume, offer)) for offer in offers[first:end]
        ]
        if offers[end:]:
            items.append((say("Older…"), partial(self._list_offers, end)))
        self.app.popup = Menu(self.app, items)

    def _draw_games(self, canvas: Canvas, rect: Rect) -> None:
        for place, game in zip(columns(rect, len(self._games), 10), self._games.values(), strict=True):
            chosen = game is self._game
            over = canvas.clickable(place, partial(self._choose_game, game.name), game.title)
            canvas.panel(place, theme.RAISED if chosen or over else theme.PANEL)
            if chosen:
                canvas.panel(place, theme.GOLD, border=4)
            badge(
                canvas, game.symbol, (place.x + 36, place.y + 38), 24, theme.GOLD if chosen else theme.MUTED
            )
            canvas.text(game.title, (place.x + 68, place.y + 38), 26, heavy=True, width=place.w - 76)
            canvas.text(say(game.tagline), (place.x + 14, place.y + 85), 19, theme.MUTED, width=place.w - 24)

    def _draw_players(self, canvas: Canvas, rect: Rect) -> None:
        canvas.panel(rect)
        inside = rect.inflate(-32, -28)
        canvas.text(say("Players"), (inside.x + 2, inside.y + 23), 28, heavy=True)
        counts = [
            (say("Solo") if seats == 1 else str(seats), seats == self._seats, partial(self._seat, seats))
            for seats in range(1, MAX_PLAYERS + 1)
        ]
        _choices(canvas, Rect(inside.x + 150, inside.y, inside.w - 150, 46), counts)
        for seat, field in enumerate(self._names[: self._seats]):
            place = columns(Rect(inside.x, inside.y + 62 + seat // 2 * 56, inside.w, 48), 2, 20)[seat % 2]
            badge(canvas, str(seat + 1), (place.x + 20, place.centery), 20, theme.SEATS[seat])
            box = Rect(place.x + 50, place.y, place.w - 50, place.h)
            self.form.draw(canvas, field, box, self._placeholder(seat))
        if self._seats == 1:
            canvas.text(say(self._game.solo_note), (inside.x + 2, inside.y + 146), 22, theme.MUTED)

    def _draw_choice(self, canvas: Canvas, rect: Rect, choice: Choice) -> None:
        canvas.panel(rect)
        inside, now = rect.inflate(-32, -22), getattr(self._plan, choice.field)
        options = [
            (say(label), value == now, partial(self._choose, **{choice.field: value}))
            for value, label in choice.labels.items()
        ]
        canvas.text(say(choice.title), (inside.x + 2, inside.centery), 28, heavy=True)
        _choices(canvas, Rect(inside.x + 150, inside.y, inside.w - 150, inside.h), options)

    def _draw_camera(self, canvas: Canvas, rect: Rect) -> None:
        camera, picture = self.app.camera, Rect(rect.topleft, (rect.w, 270))
        canvas.panel(picture, theme.PANEL, 0)
        self._viewport.draw(canvas, camera.frame.image if camera.frame else None, picture)
        if camera.live:
            status_banner(canvas, camera, picture)
        else:
            canvas.text(say("The camera is off"), picture.center, 26, theme.MUTED, "center")
        if (seen := self._games.get(self._lookout.game or "")) and seen is not self._game and camera.live:
            label = say("These cards are for {game}: choose it", game=seen.title)
            place = Rect(picture.x + 10, picture.y + 10, picture.w - 20, 50)
            button(canvas, place, label, partial(self._choose_game, seen.name), theme.GOLD, 22)
        rows = [Rect(rect.x, picture.bottom + 14 + 62 * row, rect.w, 52) for row in range(3)]
        set_up, phone = columns(rows.pop(0), 2, 10)
        button(canvas, set_up, say("Set up the camera"), self._set_up, size=22)
        button(canvas, phone, say("Phone"), self._use_phone, size=22)
        if self._game.uses_deck:
            deck, teach = columns(rows.pop(0), 2, 10)
            button(
                canvas,
                deck,
                say("Deck: {name}", name=_deck_name(self._plan.deck)),
                self._choose_deck,
                size=22,
            )
            button(canvas, teach, say("Teach my deck"), self._teach, size=22)
        if self._game.demo_seed is not None:
            button(canvas, rows.pop(0), say("No cards at hand? Try the demo"), self._demo)

    def _placeholder(self, seat: int) -> str:
        return default_players(MAX_PLAYERS, say("Player"))[seat]

    def _choose(self, **changes: Any) -> None:
        self._plan = replace(self._plan, **changes)
        self.side_view = not self._game.uses_deck

    def _choose_game(self, name: str) -> None:
        self._decks[self._plan.game] = self._plan.deck
        self._choose(game=name, deck=self._decks.get(name) or remembered_deck(self.app, name))

    def _seat(self, seats: int) -> None:
        self._seats = seats
        self.form.focus(None)

    def _step_game(self, step: int) -> None:
        names = list(self._games)
        self._choose_game(names[min(max(names.index(self._plan.game) + step, 0), len(names) - 1)])

    def _choose_deck(self) -> None:
        decks = [(_deck_name(name), partial(self._choose, deck=name)) for name in list_decks(self._plan.game)]
        earlier = bring_back_items(self.app, lambda name: self._choose(deck=name))
        self.app.popup = Menu(self.app, [*decks, *earlier])

    def _do_without_camera(self) -> None:
        if not self._game.needs_camera:
            self._choose(camera=False)
            self.app.notify(say("No camera was found: score with the keys."))
        elif self._offer is None:  # after a crash, the game that was going on matters more
            complain("no camera was found, so this is the demo")
            self._demo()
            self.app.notify(say("No camera was found, so this is the demo."))
            self.app.notify(say("Any phone can be the camera: leave the demo and choose Phone."))

    def _start(self) -> GameScreen[Any]:
        names = (field.text.strip() or self._placeholder(seat) for seat, field in enumerate(self._names))
        self._choose(players=check_players(list(names)[: self._seats]))
        self.app.remember(players=self._plan.players, power=bool(self._plan.power))
        self.form.focus(None)
        screen = self._launcher.play(self._plan)
        self.app.push(screen)
        return screen

    def _start_with_waving(self) -> None:
        self._start().act("wave")

    def _use_phone(self) -> None:
        self.app.phones.use_phone()
        self._choose(camera=True)

    def _resume(self, offer: Offer) -> None:
        self._offers.remove(offer)
        self.app.push(
            self._launcher.resume(replace(offer, plan=replace(offer.plan, camera=self._plan.camera)))
        )

    def _demo(self) -> None:
        self.app.camera.stop()
        self.app.push(self._launcher.demo(self._plan.game))

    def _teach(self) -> None:
        game = self._plan.game if self._game.uses_deck else DEFAULT_GAME
        self.app.push(TeachScreen(self.app, play=self._start, game=game))

    def _set_up(self) -> None:
        self.app.push(self._game.set_up(self.app))


def _choices(canvas: Canvas, rect: Rect, options: Sequence[tuple[str, bool, Action]]) -> None:
    for place, (label, chosen, action) in zip(columns(rect, len(options), 8), options, strict=True):
        button(canvas, place, label, action, theme.TEXT if chosen else theme.RAISED, 22)


def _date(offer: Offer) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(offer.saved.saved_at))


def _deck_name(deck: str) -> str:
    return say("built-in") if deck in builtin_decks() else PurePath(deck).name if is_path(deck) else deck
