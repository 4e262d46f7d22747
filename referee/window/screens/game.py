"""What the screens of both games share: feeding the match, the menu, ending and starting again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from pygame import FRect as Rect

from models.arrays import Image
from referee.play.feeds import DemoFeed, Feed
from referee.play.match import Match
from referee.play.plan import Plan
from referee.play.session import Event, Input
from referee.storage.saves import SavedGame
from referee.window.screens.results import ResultsScreen
from referee.window.screens.setup import SetupScreen
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import Layout, Standing, scoreboard, tag
from referee.window.toolkit.picture import View, status_banner
from referee.window.toolkit.popups import KeyList, Menu, Prompt
from referee.window.toolkit.screen import Screen
from referee.window.toolkit.widgets import button
from referee.words.catalogue import say
from rules.errors import InputError

if TYPE_CHECKING:
    from referee.lobby.launcher import Launcher

Items: TypeAlias = list[tuple[str, Action | None]]

_ALIASES = {"ctrl+z": "backspace", "ctrl+y": "insert"}  # a Mac has no Insert
_SOUNDS = {
    "storey": "valid",
    "collapse": "collapse",
    "question": "unsure",
    "round": "round",
    "answer": "tick",
}


@dataclass(frozen=True)
class Offer:
    """An unfinished game."""

    saved: SavedGame
    plan: Plan
    scores: tuple[int, ...]

    @property
    def label(self) -> str:
        scores = ", ".join(
            f"{name} {score}" for name, score in zip(self.plan.players, self.scores, strict=True)
        )
        return say(f"Resume: {scores}", f"Verder met: {scores}")


class GameScreen(Screen):
    """Everything that changes the game goes through `press`, `act` or `give`, so that it is recorded."""

    def __init__(self, launcher: "Launcher", match: Match, feed: Feed) -> None:
        super().__init__(launcher.app)
        self.launcher, self.match, self.feed = launcher, match, feed
        self.view = View()
        self.frame: Image | None = None
        self.offer: Offer | None = None  # shown until something happens in this game
        self.rematch: Callable[[], Screen] = lambda: launcher.play(replace(match.as_it_stands(), saved=None))
        self._ended_by_feed = False

    def standings(self) -> list[Standing]:
        raise NotImplementedError

    def final_standings(self) -> list[Standing]:
        return self.standings()

    def winners(self) -> tuple[int, ...]:
        raise NotImplementedError

    def keys(self) -> Sequence[tuple[str, str]]:
        """For the help page."""
        raise NotImplementedError

    def draw_souvenirs(self, canvas: Canvas, rect: Rect) -> None:
        """Beside the final scores."""
        raise NotImplementedError

    def menu_items(self) -> Items:
        """This game's own."""
        raise NotImplementedError

    def ask_tie_break(self, then: Action) -> None:
        then()

    def noticed(self, event: Event) -> None:
        if event["event"] in _SOUNDS:
            self.app.sound(_SOUNDS[event["event"]])
        if event["event"] not in ("table", "round", "answer"):
            self.offer = None

    def update(self) -> None:
        if frame := self.feed.poll():
            self.frame = frame.image
            self._notice(self.match.see(frame))
        elif not self.feed.usable:
            self._notice(self.match.lose_picture(self.feed.now()))
        for given in self.feed.inputs(self.match.session):
            self.give(given)
        for problem in self.match.problems():
            self.app.notify(say(f"{problem}. The game goes on.", f"{problem}. Het spel gaat door."))
        if self.feed.over and not self._ended_by_feed:
            self._ended_by_feed = True
            self.end()

    def give(self, given: Input) -> None:
        self._notice(self.match.handle(given))

    def press(self, key: str) -> None:
        self.give(Input(self.feed.now(), key=key))

    def act(self, name: str, **details: Any) -> None:
        self.give(Input(self.feed.now(), action={"name": name} | details))

    def key(self, name: str) -> None:
        commands = {
            "escape": self.open_menu,
            "f1": self.open_help,
            "h": self.open_help,
            "m": self.app.toggle_sound,
            "e": self.confirm_end,
            "c": self.set_up_camera,
        }
        if name == "r" and self.offer:
            self._take_offer(self.offer)
        else:
            commands.get(name, partial(self.press, _ALIASES.get(name, name)))()

    def covered(self) -> None:
        self._notice(self.match.lose_picture(self.feed.now()))

    def close(self) -> None:
        self.match.close()

    def notice_x(self, canvas: Canvas) -> float:
        return Layout.of(canvas.rect).picture.centerx  # clear of the heading and the scores

    def draw_picture(self, canvas: Canvas, layout: Layout, image: Image | None) -> None:
        canvas.panel(layout.picture, theme.PANEL)
        self.view.draw(canvas, image, layout.picture)

    def draw_frame(self, canvas: Canvas, layout: Layout, pick: Callable[[int], object]) -> float:
        """Everything around and over the picture. Gives the y below the scores."""
        if self.feed.camera:
            status_banner(canvas, self.feed.camera, self.view.rect)
        if isinstance(self.feed, DemoFeed):
            tag(canvas, "Demo", (self.view.rect.right - 8, self.view.rect.y + 8), theme.NIGHT)
        if self.offer:
            place = Rect(layout.picture.x + 10, layout.picture.y + 10, 520, 46)
            button(
                canvas, place, f"{self.offer.label}  (R)", partial(self._take_offer, self.offer), theme.GOLD
            )

        return scoreboard(canvas, layout.scores, self.standings(), pick)

    def open_help(self) -> None:
        shared = [
            ("Backspace", say("Undo", "Ongedaan maken")),
            ("Insert, Ctrl+Y", say("Redo", "Opnieuw doen")),
            ("E", say("End the game", "Het spel beëindigen")),
            *[("C", say("Set up the camera", "De camera instellen"))] * bool(self.feed.camera),
            ("M, F10", say("Sound on or off", "Geluid aan of uit")),
            ("F9", say("Nederlands", "English")),
            ("F11", say("Full screen", "Volledig scherm")),
        ]
        self.app.popup = KeyList(self.app, [*self.keys(), *shared])

    def open_menu(self) -> None:
        app = self.app
        items: Items = [
            (say("End the game: who won?", "Het spel beëindigen: wie wint?"), self.end),
            *self.menu_items(),
            (say("Change a score…", "Een score wijzigen…"), self._choose_total),
            *[(say("Set up the camera…", "De camera instellen…"), self.set_up_camera)]
            * bool(self.feed.camera),
            (say("Sound", "Geluid") + f": {on_or_off(not app.settings.muted)}", app.toggle_sound),
            (
                say("Full screen", "Volledig scherm") + f": {on_or_off(app.settings.full_screen)}",
                app.toggle_full_screen,
            ),
            (say("Nederlands", "English"), app.toggle_language),
            (say("All keys", "Alle toetsen"), self.open_help),
            (
                say("Leave", "Stoppen")
                + say(" (the game is saved)", " (het spel is bewaard)") * bool(self.match.store),
                app.pop,
            ),
        ]
        app.popup = Menu(app, items)

    def set_up_camera(self) -> None:
        if self.feed.camera:
            self.app.push(SetupScreen(self.app))

    def ask_number(self, question: str, accept: Callable[[int], object], text: str = "") -> None:
        def check(typed: str) -> None:
            if not typed.isdecimal():
                raise InputError(say("Type a whole number.", "Typ een heel getal."))
            accept(int(typed))

        self.app.popup = Prompt(self.app, question, check, text, limit=3)

    def edit_total(self, seat: int) -> None:
        player = self.standings()[seat]
        question = say(f"The right score for {player.name}?", f"De juiste score van {player.name}?")
        self.ask_number(
            question, lambda total: self.act("set-total", seat=seat, total=total), str(player.score)
        )

    def confirm_end(self) -> None:
        items: Items = [
            (say("End the game?", "Het spel beëindigen?"), None),
            (say("Yes: who won?", "Ja: wie wint?"), self.end),
            (say("No, play on", "Nee, doorspelen"), lambda: None),
        ]
        self.app.popup = Menu(self.app, items, chosen=1)

    def end(self) -> None:
        self.ask_tie_break(self.show_results)

    def show_results(self) -> None:
        self.match.finish(self.feed.now())
        self.app.sound("end")
        self.app.push(ResultsScreen(self))

    def play_on(self) -> None:
        """After the results. A finished session takes no more input, so a new one carries on."""
        self.carry_on(self.match.as_it_stands())

    def carry_on(self, plan: Plan) -> None:
        store = self.match.hand_over()
        try:
            self.app.replace(self.launcher.play(plan, store))
        except InputError:
            self.app.pop()
            raise

    def _choose_total(self) -> None:
        names = [player.name for player in self.standings()]
        self.app.popup = Menu(
            self.app, [(name, partial(self.edit_total, seat)) for seat, name in enumerate(names)]
        )

    def _take_offer(self, offer: Offer) -> None:
        self.offer = None
        self.app.replace(self.launcher.resume(offer))

    def _notice(self, events: list[Event]) -> None:
        for event in events:
            self.noticed(event)


def on_or_off(state: bool) -> str:
    return say("on", "aan") if state else say("off", "uit")
