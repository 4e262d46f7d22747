"""A game of Kaartenhuis in the window."""

from dataclasses import replace
from functools import partial

from pygame import FRect as Rect

from referee.games.tower.events import Collapsed, Question, StoreyStood, in_words, trouble_text
from referee.games.tower.session import ACCIDENT, FELL, NO, OUT_OF_CARDS, STANDS, YES
from referee.games.tower.view import TowerView
from referee.games.tower.window.drawing import draw_tower
from referee.games.tower.window.footage import close_up
from referee.games.tower.window.setup import SideSetupScreen
from referee.play.clips import SlowMotion
from referee.play.events import Event, Undone
from referee.play.keys import Key
from referee.play.match import Match
from referee.window.screens.game import GameScreen, Items, Lobby
from referee.window.toolkit import theme
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import Board, Item, Layout, Standing, Submenu, tag
from referee.window.toolkit.names import short_names
from referee.window.toolkit.picture import warning_strip
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings
from referee.words.catalogue import later, say, say_counted
from rules.tower.game import TOP_STOREY, Ending

_CALL_STAYS, _TURN_MAY_WAIT = 2.5, 7.0  # seconds
_SLOWED = 0.4
_SLOW_MOTION = Key(("s",), "S", later("The last collapse in slow motion"))
_STOP_FILM = Key(("escape",), "Esc")
_RESULTS = Key(("return",), "Enter")


class TowerScreen(GameScreen[TowerView]):
    side_view = True

    def __init__(self, lobby: Lobby, match: Match[TowerView]) -> None:
        super().__init__(lobby, match)
        self._watched = self.feed.camera is not None or self.is_demo
        self._call: StoreyStood | Collapsed | None = None
        self._replay: SlowMotion | None = None
        self._results_due = False

    def standings(self) -> list[Standing]:
        game = self.view.game
        rounds = game.rounds if len(game.rounds) > 1 else ()
        return [
            replace(player, note=" + ".join(str(past.points[seat]) for past in rounds), lit=seat == game.turn)
            for seat, player in enumerate(super().standings())
        ]

    def board(self) -> Board:
        board, game = super().board(), self.view.game
        overrule = [Submenu(say("What really happened?"), self._other_calls())] if self.view.begun else []
        sabotage = Submenu(say("Sabotage: replay this round"), [(say("Yes, replay it"), self._replay_round)])
        return replace(
            board,
            news=self._news(),
            warning=self._warning(),
            position=game,
            buttons=self._phone_buttons(),
            more=overrule if game.over else [*overrule, sabotage, *board.more],
        )

    def bindings(self) -> Bindings:
        own: dict[Key, Action] = {}
        if self.view.collapse_clip:
            own[_SLOW_MOTION] = self._show_collapse
        if self._replay:
            own[_STOP_FILM] = self._stop_film
        if self.view.game.over:
            own[_RESULTS] = self.show_results
        return own | dict(super().bindings())

    def set_up_camera(self) -> None:
        self.app.push(SideSetupScreen(self.app))

    def menu_items(self) -> Items:
        return [(say("Overrule the last call…"), self._overrule)]

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        if isinstance(event, StoreyStood | Collapsed):
            self._call, self._replay = event, None
            self.app.speak(self._whose_turn(), patience=_TURN_MAY_WAIT, urgent=False)
        if isinstance(event, Collapsed):
            self._show_collapse()
        if isinstance(event, Undone):
            self._call = self._replay = None
        self._results_due = self.view.game.over

    def update(self) -> None:
        super().update()
        t = self.feed.now()
        if self._replay and self._replay.progress(t) >= 1:
            self._replay = None
        if self._call and not self._replay and t - self._call.t > _CALL_STAYS:
            self._call = None
        if self._results_due and not (self._call or self._replay or self.app.popup):
            self.show_results()

    def end(self) -> None:
        if not self._results_due or not self.feed.over:  # a demo's last collapse is shown to its end
            self.show_results()

    def show_results(self) -> None:
        super().show_results()
        self._results_due = False

    def draw(self, canvas: Canvas) -> None:
        game, layout = self.view.game, Layout.of(canvas.rect)
        if self._watched:
            self._draw_watched(canvas, layout.picture)
        else:
            draw_tower(canvas, layout.picture.inflate(-40, -48), game.rounds[-1], game.players, named=True)
        self.draw_frame(canvas, layout, self.edit_total)
        self.draw_band(canvas, self._news())

    def draw_records(self, canvas: Canvas, rect: Rect) -> None:
        game, portrait = self.view.game, self.view.tallest
        best = max(game.rounds, key=lambda played: played.height)
        title = say("Storeys in the tallest tower: {height}", height=best.height)
        canvas.text(title, rect.topleft, 30, theme.GOLD, "topleft", heavy=True, width=rect.w)
        below = Rect(rect.x, rect.y + 50, rect.w, rect.h - 50)
        if portrait and portrait.height == best.height:
            canvas.picture(close_up(portrait), below, 12)
        else:
            draw_tower(
                canvas,
                below,
                replace(best, ending=best.ending or Ending.OUT_OF_CARDS),
                game.players,
                named=True,
            )

    def _draw_watched(self, canvas: Canvas, rect: Rect) -> None:
        view, t = self.view, self.feed.now()
        self.draw_picture(canvas, rect, self._replay.picture(t) if self._replay else self.match.frame)
        shown = self.viewport.rect.clip(rect)
        if self._replay:
            tag(canvas, say("Slow motion"), (shown.right - 10, shown.y + 10), theme.BAD)
            canvas.line(
                [shown.bottomleft, (shown.x + shown.w * min(self._replay.progress(t), 1), shown.bottom)],
                theme.BAD,
                6,
            )
            return
        if view.tower_box:
            canvas.panel(
                self.viewport.from_fractions(view.tower_box).inflate(10, 10), theme.GOOD, 6, border=3
            )
        if warning := self._warning():
            warning_strip(canvas, shown, warning)

    def heading(self) -> str:
        game = self.view.game
        return say(
            "Round {round_number} of {rounds}", round_number=game.round_number, rounds=len(game.players)
        )

    def _warning(self) -> str:
        if self.view.trouble:
            return trouble_text(self.view.trouble)
        if self.view.fit_warning is None or self.is_demo:  # its camera is set for its low tower
            return ""
        return say(
            "Only {room} of {top_storey} storeys fit in the picture: move the camera back",
            room=self.view.fit_warning,
            top_storey=TOP_STOREY,
        )

    def _whose_turn(self) -> str:
        game = self.view.game
        if game.turn is None:
            return say("That was the last round")
        return say("{name} builds", name=short_names(game.players)[game.turn])

    def _news(self) -> News:
        game, turn = self.view.game, self._whose_turn()
        if self.view.question:
            return self._question_news(self.view.question)
        if self._call:
            return replace(_call_news(self._call, turn, game.players), asides=self.second_thoughts())
        if game.over:
            return News(turn, mark="crown", buttons=[(say("Who won?"), self.show_results)])
        return self._turn_news(turn)

    def _question_news(self, question: Question) -> News:
        answers = [(say("Yes (Y)"), self._pressing(YES)), (say("No (N)"), self._pressing(NO))]
        headline, *more = in_words(question, self.view.measured)
        scored = say("Storeys in the score: {height}", height=self.view.game.height) if more else ""
        detail = more[0] if more else say("I cannot tell from here")
        return News(headline, detail, scored, "?", theme.UNSURE, buttons=answers)

    def _turn_news(self, turn: str) -> News:
        view, storey, advice = self.view, self.view.game.height + 1, ""
        stake = say_counted(
            "Storey {storey}, for {number} point",
            "Storey {storey}, for {number} points",
            view.game.stake,
            storey=storey,
        )
        if view.standing:
            advice = say("Hands off… it must stand for three seconds")
        elif self._watched:
            advice = say("Two walls, then a ceiling. The camera keeps the score")
        calls = [
            (say("It stands (Space)"), self._pressing(STANDS)),
            (say("It fell (F)"), self._pressing(FELL)),
        ]
        return News(turn, stake, advice, str(storey), clock=view.standing, buttons=calls)

    def _pressing(self, key: Key) -> Action:
        return partial(self.press, key.names[0])

    def _stop_film(self) -> None:
        self._replay = None

    def _show_collapse(self) -> None:
        if clip := self.view.collapse_clip:
            self._replay = SlowMotion(clip, self.feed.now(), _SLOWED)

    def _phone_buttons(self) -> list[Item]:
        """The window has keys for these."""
        if self.view.question:
            return []
        if isinstance(self._call, Collapsed) and self._call.player:
            return [(say("It was a bump"), partial(self.act, "overrule", call="accident"))]
        if self._call or self.view.game.over:
            return []
        end_round = (say("Yes, end the round"), self._pressing(OUT_OF_CARDS))
        return [
            (say("It fell from a bump"), self._pressing(ACCIDENT)),
            Submenu(say("Out of cards"), [end_round]),
        ]

    def _replay_round(self) -> None:
        self.act("call", call="replay")

    def _other_calls(self) -> list[tuple[str, Action]]:
        calls = {
            "built": say("The storey stood"),
            "collapse": say("The builder made it fall"),
            "accident": say("It fell, and nobody is to blame"),
            "out-of-cards": say("The cards ran out"),
        }
        return [(label, partial(self.act, "overrule", call=call)) for call, label in calls.items()]

    def _overrule(self) -> None:
        def menu() -> Menu:
            sabotage = (say("Sabotage: replay this round"), self._replay_round)
            return Menu(self.app, [(say("What really happened?"), None), *self._other_calls(), sabotage])

        self.app.show(menu)


def _call_news(call: StoreyStood | Collapsed, turn: str, players: tuple[str, ...]) -> News:
    if isinstance(call, StoreyStood):
        name = short_names(players)[players.index(call.player)]
        stands = say("Storey {number} stands!", number=call.number)
        return News(f"{stands}  {name}  +{call.points}", turn, mark="tick", colour=theme.GOOD)
    return News(say("It fell!"), call.blame, turn, "cross", theme.BAD)
