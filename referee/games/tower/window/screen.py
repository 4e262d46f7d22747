"""A game of Kaartenhuis in the window."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect as Rect

from referee.games.tower.session import Question, TowerSession
from referee.games.tower.window.drawing import draw_tower
from referee.games.tower.window.footage import SlowMotion, close_up
from referee.play.feeds import DemoFeed, Feed
from referee.play.match import Match
from referee.play.session import Event
from referee.window.screens.game import GameScreen, Items
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import Layout, News, Standing, band, button_row, draw_heading, tag
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.widgets import help_line
from referee.words.catalogue import say
from rules.tower.game import TOP_STOREY, Ending

if TYPE_CHECKING:
    from referee.lobby.launcher import Launcher

_CALL_STAYS = 2.5  # seconds


class TowerScreen(GameScreen):
    def __init__(self, launcher: "Launcher", match: Match, feed: Feed, session: TowerSession) -> None:
        super().__init__(launcher, match, feed)
        self.session = session
        self._watched = feed.camera is not None or isinstance(feed, DemoFeed)
        self._call: Event = {"t": -math.inf}
        self._replay: SlowMotion | None = None
        self._results_due = False

    def standings(self) -> list[Standing]:
        game = self.session.game
        return [
            Standing(
                name,
                game.totals[seat],
                " + ".join(str(past.points[seat]) for past in game.rounds) * (len(game.rounds) > 1),
                lit=seat == game.turn,
            )
            for seat, name in enumerate(game.players)
        ]

    def winners(self) -> tuple[int, ...]:
        return self.session.game.leaders

    def keys(self) -> Sequence[tuple[str, str]]:
        with_a_picture = [
            ("Y, N", say("Answer the referee's question", "Ja of nee op een vraag")),
            ("S", say("The last collapse in slow motion", "De laatste val in slow motion")),
        ]
        return [
            (say("Space", "Spatie"), say("The storey stands", "De verdieping staat")),
            ("F", say("It fell", "Hij is gevallen")),
            ("A", say("It fell, and nobody is to blame", "Gevallen, buiten ieders schuld")),
            ("O", say("Out of cards: the round ends", "De kaarten zijn op: einde ronde")),
            *(with_a_picture if self._watched else []),
            ("Esc", say("Menu: overrule a call, change a score", "Menu: een oordeel of score wijzigen")),
        ]

    def menu_items(self) -> Items:
        return [
            (say("Overrule the last call…", "Het laatste oordeel wijzigen…"), self._overrule),
            (
                say("Sabotage: replay this round", "Sabotage: deze ronde overdoen"),
                partial(self.act, "call", call="replay"),
            ),
            (say("Redo", "Opnieuw doen"), partial(self.press, "insert")),
        ]

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        if event["event"] in ("storey", "collapse"):
            self._call, self._replay = event, None
        if event["event"] == "collapse":
            self._show_collapse()
        if event["event"] == "undo":
            self._call, self._replay = {"t": -math.inf}, None
        self._results_due = self.session.game.over

    def update(self) -> None:
        super().update()
        t = self.feed.now()
        if self._replay and self._replay.progress(t) >= 1:
            self._replay = None
        if (
            self._results_due
            and not self._replay
            and t - self._call["t"] > _CALL_STAYS
            and not self.app.popup
        ):
            self.show_results()

    def end(self) -> None:
        if not self._results_due or not self.feed.over:  # a demo's last collapse is shown to its end
            self.show_results()

    def show_results(self) -> None:
        self._results_due = False
        super().show_results()

    def key(self, name: str) -> None:
        if name == "s":
            self._show_collapse()
        elif name == "escape" and self._replay:
            self._replay = None
        elif name == "return" and self.session.game.over:
            self.show_results()
        else:
            super().key("y" if name == "j" else name)  # ja

    def draw(self, canvas: Canvas) -> None:
        session, layout = self.session, Layout.of(canvas.rect)
        game = session.game
        if self._watched:
            self._draw_watched(canvas, layout)
        else:
            canvas.panel(layout.picture)
            draw_tower(canvas, layout.picture.inflate(-40, -32), game.rounds[-1], game.players, named=True)
        rounds = len(game.players)
        heading = say(f"Round {game.round_number} of {rounds}", f"Ronde {game.round_number} van {rounds}")
        draw_heading(canvas, layout.heading, heading)
        self.draw_frame(canvas, layout, self.edit_total)
        buttons = [
            (say("Undo", "Ongedaan"), partial(self.press, "backspace") if session.can_undo else None),
            (say("Redo", "Opnieuw"), partial(self.press, "insert") if session.can_redo else None),
            ("Menu", self.open_menu),
        ]
        button_row(canvas, layout.buttons, buttons)
        band(canvas, layout.band, self._news())
        keys = [
            (say("Space", "Spatie"), say("it stands", "hij staat"), "space"),
            ("F", say("it fell", "hij viel"), "f"),
            ("A", say("accident", "ongelukje"), "a"),
            ("Backspace", say("undo", "ongedaan"), "backspace"),
            *[("S", "slow motion", "s")] * bool(session.collapse_clip),
            ("H", say("all keys", "alle toetsen"), "h"),
            ("Esc", "menu", "escape"),
        ]
        help_line(canvas, [(cap, meaning, partial(self.key, key)) for cap, meaning, key in keys])

    def draw_souvenirs(self, canvas: Canvas, rect: Rect) -> None:
        game, portrait = self.session.game, self.session.tallest
        best = max(game.rounds, key=lambda played: played.height)
        title = say(
            f"Storeys in the tallest tower: {best.height}", f"Verdiepingen in de hoogste toren: {best.height}"
        )
        canvas.text(title, rect.topleft, 30, theme.GOLD, "topleft", heavy=True)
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

    def _draw_watched(self, canvas: Canvas, layout: Layout) -> None:
        session, t, whole = self.session, self.feed.now(), layout.picture
        picture = Rect(whole.topleft, (whole.w - 120, whole.h))
        self.draw_picture(
            canvas, replace(layout, picture=picture), self._replay.picture(t) if self._replay else self.frame
        )
        side = Rect(picture.right + 10, whole.y, 110, whole.h)
        canvas.panel(side)
        draw_tower(canvas, side.inflate(-16, -24), session.game.rounds[-1], session.game.players, named=False)
        shown = self.view.rect
        if self._replay:
            tag(canvas, "Slow motion", (shown.x + 150, shown.y + 8), theme.BAD)
            canvas.line(
                [shown.bottomleft, (shown.x + shown.w * min(self._replay.progress(t), 1), shown.bottom)],
                theme.BAD,
                6,
            )
            return
        if session.tower_box:
            canvas.panel(self.view.from_fractions(session.tower_box).inflate(10, 10), theme.GOOD, 6, border=3)
        if (room := session.fit_warning) is not None:
            text = say(
                f"Only {room} of {TOP_STOREY} storeys fit in the picture: move the camera back",
                f"Er passen maar {room} van de {TOP_STOREY} verdiepingen in beeld: zet de camera verder weg",
            )
            strip = Rect(shown.x, shown.bottom - 40, shown.w, 40)
            canvas.panel(strip, theme.UNSURE, 0)
            canvas.text(text, strip.center, 22, theme.NIGHT, "center", width=strip.w - 20)

    def _news(self) -> News:
        session, call = self.session, self._call
        game, press = session.game, self.press
        if game.turn is None:
            turn = say("That was the last round", "Dat was de laatste ronde")
        else:
            name = game.players[game.turn]
            turn = say(f"{name} builds", f"{name} bouwt")
        if session.question:
            built = session.question is Question.BUILT
            question = (
                say("Is the storey finished?", "Is de verdieping af?")
                if built
                else say("Did it fall?", "Is hij gevallen?")
            )
            answers = [
                (say("Yes (Y)", "Ja (J)"), partial(press, "y")),
                (say("No (N)", "Nee (N)"), partial(press, "n")),
            ]
            return News(
                question,
                say("I cannot tell from here", "Ik kan het niet goed zien"),
                "",
                "?",
                theme.UNSURE,
                buttons=answers,
            )
        if self._replay or self.feed.now() - call["t"] < _CALL_STAYS:
            if call.get("event") == "storey":
                stands = say(f"Storey {call['number']} stands!", f"Verdieping {call['number']} staat!")
                return News(
                    f"{stands}  {call['player']}  +{call['points']}", turn, mark="tick", colour=theme.GOOD
                )
            if call.get("event") == "collapse":
                who = call["player"]
                blame = (
                    say(f"No points for {who}", f"Geen punten voor {who}")
                    if who
                    else say("Nobody is to blame", "Niemand kan er iets aan doen")
                )
                return News(say("It fell!", "Ingestort!"), blame, turn, "cross", theme.BAD)
        if game.over:
            return News(turn, mark="crown", buttons=[(say("Who won?", "Wie wint?"), self.show_results)])
        number = game.height + 1
        stake = say(
            f"Storey {number}, for {game.stake} point", f"Verdieping {number}, voor {game.stake} punt"
        )
        stake += say("s", "en") * (game.stake != 1)
        advice = ""
        if session.standing:
            advice = say(
                "Hands off… it must stand for three seconds", "Handen los… hij moet drie tellen blijven staan"
            )
        elif self._watched:
            advice = say(
                "Two walls, then a ceiling. The camera keeps the score",
                "Twee muren, dan een plafond. De camera telt",
            )
        calls = [
            (say("It stands", "Hij staat"), partial(press, "space")),
            (say("It fell", "Hij viel"), partial(press, "f")),
        ]
        return News(turn, stake, advice, str(number), clock=session.standing, buttons=calls)

    def _show_collapse(self) -> None:
        if clip := self.session.collapse_clip:
            self._replay = SlowMotion(clip, self.feed.now())

    def _overrule(self) -> None:
        calls = {
            "built": say("The storey stood", "De verdieping stond"),
            "collapse": say("The builder made it fall", "De bouwer liet hem vallen"),
            "accident": say("It fell, and nobody is to blame", "Gevallen, buiten ieders schuld"),
            "out-of-cards": say("The cards ran out", "De kaarten waren op"),
        }
        items: Items = [(label, partial(self.act, "overrule", call=call)) for call, label in calls.items()]
        self.app.popup = Menu(
            self.app, [(say("What really happened?", "Wat gebeurde er echt?"), None), *items]
        )
