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
from referee.window.screens.help import HELP, Help
from referee.window.screens.report import REPORT, save_report
from referee.window.screens.results import Results, ResultsScreen
from referee.window.screens.settings import Setting, SettingsSheet
from referee.window.screens.setup import SetupScreen
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.band import News, band
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.layout import Board, Layout, Standing, Submenu, button_row
from referee.window.toolkit.names import short_names
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.popups import Confirmation, Menu
from referee.window.toolkit.scores import draw_scores
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.theme import Colour
from referee.window.toolkit.widgets import button
from referee.words.catalogue import later, say
from rules.errors import InputError

Items: TypeAlias = list[tuple[str, Action | None]]

_END = Key(("e",), "E", later("End the game"))
MENU = Key(("escape",), "Esc", later("Open the menu"))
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
    def standing(self) -> str:
        """A colon keeps a score apart from a name that ends in a number."""
        pairs = zip(short_names(self.plan.players), self.scores, strict=True)
        return "  \N{MIDDLE DOT}  ".join(f"{name}: {score}" for name, score in pairs)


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
            self.heading(),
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

    def settings(self) -> list[Setting]:
        """Those of this game."""
        camera = [Setting(say("Set up the camera…"), self.set_up_camera)] if self.feed.camera else []
        return [Setting(say("Change a score…"), self._choose_total), *camera]

    def heading(self) -> str:
        return ""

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
        bindings: dict[Key, Action] = {_END: self.confirm_end, HELP: self.open_help, MENU: self.open_menu}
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
            self.app.show(lambda: Confirmation(self.app, say(key.question), partial(self.press, name)))
        else:
            self.press(name)

    def main_keys(self) -> list[Key]:
        """The five that a new player needs."""
        return [*[key for key in self.view.all_keys if key.brief][:3], UNDO, MENU]

    def all_keys(self) -> list[Key]:
        return [*self.view.all_keys, *self.bindings(), *self.app.bindings()]

    def covered(self) -> None:
        self.match.watching = False

    def uncovered(self) -> None:
        self.match.watching = True

    def close(self) -> None:
        self.app.end_match(self.match)

    def notices_at(self, canvas: Canvas) -> Point:
        """Clear of the heading, the scores and the buttons in the picture."""
        top = max((place.bottom + 8 for place in self.over_picture(canvas)), default=24)
        return Layout.of(canvas.rect).picture.centerx, top

    def draw(self, canvas: Canvas) -> None:
        layout = Layout.of(canvas.rect)
        self.draw_picture(canvas, layout.picture, self.match.frame)
        self.draw_frame(canvas, layout, self.edit_total)
        keys = "     ".join(f"{say(key.cap)}: {say(key.brief)}" for key in self.view.keys if key.brief)
        self.draw_band(canvas, News(keys, mark="play"))

    def draw_picture(self, canvas: Canvas, rect: Rect, image: Image | None) -> None:
        canvas.clip(rect)
        # Losing a little at the sides is better than bars above and below.
        self.viewport.draw(canvas, image, rect.scale_by(1.06, 1))
        canvas.clip(None)

    def draw_frame(
        self, canvas: Canvas, layout: Layout, pick: Callable[[int], object], asking: bool = False
    ) -> float:
        """Everything beside and over the picture. Gives the y below the scores."""
        if self.feed.camera:
            status_banner(canvas, self.feed.camera, layout.picture)
        for place, label, action, colour in self._over_picture(canvas):
            button(canvas, place, label, action, colour, 20)
        self.draw_heading(canvas, layout.heading)
        button_row(canvas, layout.buttons, [(say("Help"), self.open_help), (say("Menu"), self.open_menu)])
        return draw_scores(canvas, layout.scores, self.standings(), pick, asking)

    def draw_heading(self, canvas: Canvas, rect: Rect) -> None:
        canvas.text(self.heading(), (rect.x + 4, rect.centery), 26, theme.MUTED, heavy=True, width=rect.w - 8)

    def draw_band(self, canvas: Canvas, news: News) -> None:
        band(canvas, Layout.of(canvas.rect).band, news, radius=0)

    def over_picture(self, canvas: Canvas) -> list[Rect]:
        """Where `draw_frame` puts something in the picture."""
        return [place for place, *_ in self._over_picture(canvas)]

    def _over_picture(self, canvas: Canvas) -> list[tuple[Rect, str, Action, Colour]]:
        label: str
        action: Action
        if self.offer:
            label = f"{say('Carry on (R)')}     {self.offer.standing}"
            action, colour = partial(self._take_offer, self.offer), theme.GOLD
        elif self.is_demo:
            label, action, colour = say("Leave the demo"), self.app.pop, theme.NIGHT
        else:
            return []
        room = Layout.of(canvas.rect).picture.w - 20
        return [(Rect(10, 10, min(canvas.text_width(label, 20, True) + 32, room), 40), label, action, colour)]

    @property
    def undo(self) -> Action | None:
        return partial(self.press, UNDO.names[0]) if self.view.can_undo else None

    @property
    def redo(self) -> Action | None:
        return partial(self.press, REDO.names[0]) if self.view.can_redo else None

    def second_thoughts(self) -> list[tuple[str, Action]]:
        """For the band, after a verdict."""
        return [*([(say("Undo"), self.undo)] if self.undo else []), *self._report_button()]

    def _report_button(self) -> list[tuple[str, Action]]:
        report = (say(REPORT.meaning), partial(save_report, self.app, self.match))
        return [report] if self.match.can_report else []

    def open_help(self) -> None:
        self.app.popup = Help(self.app, self.main_keys(), self.all_keys())

    def open_menu(self) -> None:
        self.app.show(lambda: Menu(self.app, self._menu()))

    def _menu(self) -> Items:
        steps = [(say("Undo"), self.undo), (say("Redo"), self.redo)]
        return [
            *((label, action) for label, action in steps if action),
            *self.menu_items(),
            *self._report_button(),
            (say("End the game: who won?"), self.end),
            (say("Settings…"), self._open_settings),
            (say("Leave (the game is saved)") if self.match.store else say("Leave"), self.app.pop),
        ]

    def _open_settings(self) -> None:
        self.app.popup = SettingsSheet(self.app, self.settings)

    def set_up_camera(self) -> None:
        self.app.push(SetupScreen(self.app))

    def ask_number(self, question: Callable[[], str], accept: Callable[[int], object]) -> None:
        """In the window and on the phones."""
        self.app.show(lambda: NumberPrompt(self.app, question(), accept, behind=self.board))

    def edit_total(self, seat: int) -> None:
        def prompt() -> NumberPrompt:
            question = say("The right score for {name}?", name=self.view.players[seat])
            return NumberPrompt(self.app, question, set_total, str(self.view.scores[seat]))

        def set_total(total: int) -> None:
            self.act("set-total", seat=seat, total=total)

        self.app.show(prompt)

    def confirm_end(self) -> None:
        self.app.show(lambda: Confirmation(self.app, say("End the game?"), self.end))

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
