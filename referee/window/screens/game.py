"""What the screens of all games share: the scores, the menu, the keys, ending and starting again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, Protocol, TypeAlias

from pygame import FRect as Rect

from models.arrays import Image
from referee.play.events import Event, Undone
from referee.play.feeds import DemoFeed
from referee.play.keys import REDO, UNDO, Key
from referee.play.match import Match
from referee.play.plan import Plan
from referee.play.session import V
from referee.storage.inputs import Input
from referee.storage.saves import GameStore, SavedGame
from referee.window.screens.asking import NumberPrompt
from referee.window.screens.report import REPORT, save_report
from referee.window.screens.results import Results, ResultsScreen
from referee.window.screens.setup import SetupScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import Board, Layout, News, Standing, Submenu, scoreboard, tag
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.popups import Confirmation, KeyList, Menu
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.widgets import button
from referee.words.catalogue import later, next_language_name, say
from rules.errors import InputError

Items: TypeAlias = list[tuple[str, Action | None]]

_END = Key(("e",), "E", later("End the game"), later("end"))
_HELP = Key(("h", "f1"), "H", brief=later("all keys"))
_MENU = Key(("escape",), "Esc", later("Open the menu"), later("menu"))
_CAMERA = Key(("c",), "C", later("Set up the camera"))
_MUTE = Key(("m",), "M", later("Sound on or off"))
_RESUME = Key(("r",), "R")


@dataclass(frozen=True)
class Offer:
    """An unfinished game."""

    saved: SavedGame
    plan: Plan
    scores: tuple[int, ...]

    @property
    def label(self) -> str:
        pairs = zip(self.plan.players, self.scores, strict=True)
        return say("Resume: {scores}", scores=", ".join(f"{name} {score}" for name, score in pairs))


class Lobby(Protocol):
    """Starts games. Each method may raise InputError."""

    app: App

    def play(self, plan: Plan, store: GameStore | None = None) -> Screen: ...

    def resume(self, offer: Offer) -> Screen: ...


class GameScreen(Screen, Generic[V]):
    """Draws the match's view, and changes the game only by giving the match inputs.

    As it is, it shows the picture, the scores and the keys. A game overrides what it wants otherwise.
    """

    def __init__(self, lobby: Lobby, match: Match[V]) -> None:
        super().__init__(lobby.app)
        self.lobby, self.match, self.feed = lobby, match, match.feed
        self.viewport = Viewport()
        self.offer: Offer | None = None  # shown until something happens in this game
        self.rematch: Callable[[], Screen] = lambda: lobby.play(replace(match.as_it_stands(), saved=None))
        self._ended_by_feed = False
        self._latest: object = match  # and then its latest event
        match.listeners.append(self.noticed)
        if self.app.settings.voice:
            self.app.speech.prepare()

    @property
    def view(self) -> V:
        return self.match.view

    @property
    def is_demo(self) -> bool:
        return isinstance(self.feed, DemoFeed)

    def standings(self) -> list[Standing]:
        return [Standing(seat, name, self.view.scores[seat]) for seat, name in enumerate(self.view.players)]

    def board(self) -> Board:
        """A game puts in its news and buttons, and its own position if some of its events are no steps."""
        ending = Submenu(say("End the game?"), [(say("Yes: who won?"), self.end)])
        return Board(
            "",
            self.standings(),
            News(""),
            position=self._latest,
            undo=self.undo,
            redo=self.redo,
            more=[ending],
        )

    def final_standings(self) -> list[Standing]:
        return self.standings()

    def draw_records(self, canvas: Canvas, rect: Rect) -> None:
        """Beside the final scores."""

    def menu_items(self) -> Items:
        return []

    def ask_tie_break(self, then: Action) -> None:
        then()

    def noticed(self, event: Event) -> None:
        self._latest = event
        if event.sound:
            self.app.sound(event.sound)
        self.app.speak(*event.spoken())
        if isinstance(event, Undone):
            self.app.notify(event.words(), topic="undo")
        if self.offer and self.view.begun:
            self.offer = None

    def update(self) -> None:
        if self.feed.over and not self._ended_by_feed:
            self._ended_by_feed = True
            self.end()

    def give(self, given: Input) -> None:
        self.match.give(given)
        self.match.take_inputs()  # so that the next key is read in the light of this one

    def press(self, key: str) -> None:
        self.give(Input(key=key))

    def act(self, name: str, **details: Any) -> None:
        self.give(Input(action={"name": name} | details))

    def bindings(self) -> Bindings:
        bindings: dict[Key, Action] = {_END: self.confirm_end, _HELP: self.open_help, _MENU: self.open_menu}
        bindings[_MUTE] = self.app.toggle_sound
        if self.feed.camera:
            bindings[_CAMERA] = self.set_up_camera
        if self.match.can_report:
            bindings[REPORT] = partial(save_report, self.app, self.match)
        if self.offer:
            bindings[_RESUME] = partial(self._take_offer, self.offer)
        return bindings

    def key(self, name: str) -> None:
        """The game's own keys go before the screen's."""
        key = next((key for key in self.view.keys if name in key.names), None)
        if key is None:
            super().key(name)
        elif key.question:
            self.app.popup = Confirmation(self.app, say(key.question), partial(self.press, name))
        else:
            self.press(name)

    def help_keys(self) -> list[Key]:
        taken = {name for key in self.view.keys for name in key.names}
        return [*self.view.keys, *(key for key in self.bindings() if key.names[0] not in taken)]

    def covered(self) -> None:
        self.match.watching = False

    def uncovered(self) -> None:
        self.match.watching = True

    def close(self) -> None:
        self.app.end_match(self.match)

    def notice_x(self, canvas: Canvas) -> float:
        return Layout.of(canvas.rect).picture.centerx  # clear of the heading and the scores

    def draw(self, canvas: Canvas) -> None:
        layout = Layout.of(canvas.rect)
        self.draw_picture(canvas, layout, self.match.frame)
        self.draw_frame(canvas, layout, self.edit_total)

    def draw_picture(self, canvas: Canvas, layout: Layout, image: Image | None) -> None:
        canvas.panel(layout.picture, theme.PANEL)
        self.viewport.draw(canvas, image, layout.picture)

    def draw_frame(self, canvas: Canvas, layout: Layout, pick: Callable[[int], object]) -> float:
        """Everything around and over the picture. Gives the y below the scores."""
        shown = self.viewport.rect
        if self.feed.camera:
            status_banner(canvas, self.feed.camera, shown)
        if self.is_demo:
            tag(canvas, say("Demo"), (shown.right - 8, shown.y + 8), theme.NIGHT)
        if self.offer:
            place = self._offer_place(canvas)
            label = f"{self.offer.label}  ({_RESUME.cap})"
            button(canvas, place, label, partial(self._take_offer, self.offer), theme.GOLD)
        self.draw_help_line(canvas)
        return scoreboard(canvas, layout.scores, self.standings(), pick)

    def over_picture(self, canvas: Canvas) -> list[Rect]:
        """Where `draw_frame` puts something in the picture."""
        tagged = [Rect(self.viewport.rect.right - 96, self.viewport.rect.y, 96, 48)] if self.is_demo else []
        return [*tagged, self._offer_place(canvas)] if self.offer else tagged

    def _offer_place(self, canvas: Canvas) -> Rect:
        return Rect(Layout.of(canvas.rect).picture.move(10, 10).topleft, (520, 46))

    @property
    def undo(self) -> Action | None:
        return partial(self.press, UNDO.names[0]) if self.view.can_undo else None

    @property
    def redo(self) -> Action | None:
        return partial(self.press, REDO.names[0]) if self.view.can_redo else None

    def open_help(self) -> None:
        self.app.popup = KeyList(self.app, [*self.view.all_keys, *self.bindings(), *self.app.bindings()])

    def open_menu(self) -> None:
        app = self.app
        items: Items = [(say("End the game: who won?"), self.end), *self.menu_items()]
        if self.redo:
            items.append((say("Redo"), self.redo))
        items.append((say("Change a score…"), self._choose_total))
        if self.feed.camera:
            items.append((say("Set up the camera…"), self.set_up_camera))
        items += [
            (say("A phone…"), app.phones.show_code),
            (say("Sound: {state}", state=on_or_off(not app.settings.muted)), app.toggle_sound),
            (say("Voice: {state}", state=on_or_off(app.settings.voice)), app.toggle_voice),
            (say("Full screen: {state}", state=on_or_off(app.settings.full_screen)), app.toggle_full_screen),
            (next_language_name(), app.toggle_language),
            (say("All keys"), self.open_help),
            (say("Leave (the game is saved)") if self.match.store else say("Leave"), app.pop),
        ]
        app.popup = Menu(app, items)

    def set_up_camera(self) -> None:
        self.app.push(SetupScreen(self.app))

    def ask_number(self, question: str, accept: Callable[[int], object]) -> None:
        """In the window and on the phones."""
        self.app.popup = NumberPrompt(self.app, question, accept, behind=self.board)

    def edit_total(self, seat: int) -> None:
        question = say("The right score for {name}?", name=self.view.players[seat])
        self.app.popup = NumberPrompt(
            self.app,
            question,
            lambda total: self.act("set-total", seat=seat, total=total),
            str(self.view.scores[seat]),
        )

    def confirm_end(self) -> None:
        self.app.popup = Confirmation(self.app, say("End the game?"), self.end)

    def end(self) -> None:
        self.ask_tie_break(self.show_results)

    def show_results(self) -> None:
        by_its_last_step = self.view.over
        self.match.finish()
        # A finished session takes no more input, so going back starts a new one.
        play_on = (lambda: self.carry_on(self.match.as_it_stands())) if self.match.store else None
        results = Results(
            self.match,
            self.final_standings(),
            self.draw_records,
            self.rematch,
            play_on,
            by_its_last_step,
        )
        self.app.push(ResultsScreen(self.app, results))

    def carry_on(self, plan: Plan) -> None:
        store = self.match.hand_over()
        try:
            self.app.replace(self.lobby.play(plan, store))
        except InputError:
            self.app.pop()
            raise

    def _choose_total(self) -> None:
        items = [(name, partial(self.edit_total, seat)) for seat, name in enumerate(self.view.players)]
        self.app.popup = Menu(self.app, items)

    def _take_offer(self, offer: Offer) -> None:
        self.offer = None
        self.app.replace(self.lobby.resume(offer))


def on_or_off(state: bool) -> str:
    return say("on") if state else say("off")
