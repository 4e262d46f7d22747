"""A game of Hands Up! in the window."""

from dataclasses import replace
from functools import partial

from referee.games.cards.window.bulletin import Bulletin
from referee.games.cards.window.log import assign
from referee.games.cards.window.screen import CardScreen
from referee.games.hands_up import keys
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.first_minute import STEPS, Step
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window.announcer import HandsUpAnnouncer, lesson_bulletin
from referee.games.hands_up.window.caller import Caller
from referee.games.hands_up.window.log import FilmedLog
from referee.games.hands_up.window.replay import REPLAY, Replay
from referee.play.feeds import DemoFeed
from referee.play.keys import Key
from referee.play.match import Match
from referee.window.screens.game import Items, Lobby
from referee.window.screens.settings import Setting
from referee.window.toolkit.canvas import Action, Point
from referee.window.toolkit.layout import Standing
from referee.window.toolkit.screen import Bindings
from referee.words.catalogue import say

_SKIP_LESSON = Key(("return",), "Enter")


class HandsUpScreen(CardScreen[HandsUpView]):
    log = FilmedLog

    def __init__(self, lobby: Lobby, match: Match[HandsUpView]) -> None:
        self._caller = Caller()
        super().__init__(lobby, match, partial(HandsUpAnnouncer, caller=self._caller))
        table = self.feed.table if isinstance(self.feed, DemoFeed) else None
        self._demo = table if isinstance(table, DemoGame) else None
        self._step: Step | None = None  # of the demo's lesson

    def standings(self) -> list[Standing]:
        locked_out = self.view.game.locked_out
        return [
            replace(player, mark="lock" if player.seat in locked_out else "")
            for player in super().standings()
        ]

    def bulletin(self) -> Bulletin:
        if not (self._demo and self._step) or self.view.claim:
            return super().bulletin()
        if self._step is not STEPS[-1]:
            return lesson_bulletin(self.view, self._step, [(say("Skip (Enter)"), self._demo.skip_lesson)])
        if self.view.answer:
            return super().bulletin()
        return lesson_bulletin(self.view, self._step, self._controls.stuck(self.view))

    def heading(self) -> str:
        power = f"  \N{MIDDLE DOT}  {say('Power on')}" if self.view.game.power else ""
        return super().heading() + power

    def bindings(self) -> Bindings:
        own: dict[Key, Action] = {}
        if self._demo and self._step:
            own[_SKIP_LESSON] = self._demo.skip_lesson
        if self.view.last_grab:
            own[REPLAY] = self._replay_last_grab
        return own | dict(super().bindings())

    def final_standings(self) -> list[Standing]:
        game, standings = self.view.game, self.standings()
        for seat in game.leaders if len(game.leaders) > 1 else []:
            if (thieves := game.thieves[seat]) is not None:
                standings[seat] = replace(standings[seat], note=say("Thieves: {thieves}", thieves=thieves))
        return standings

    def ask_tie_break(self, then: Action) -> None:
        self.act("close-round")  # a bonus card that was left lying can make or break the tie
        game = self.view.game
        if not game.must_count or self.is_demo:
            then()
            return
        seat = game.must_count[0]

        def counted(thieves: int) -> None:
            self.act("count-thieves", seat=seat, thieves=thieves)
            self.ask_tie_break(then)

        self.ask_number(
            lambda: say("A tie! {name}, how many thieves do your cards show?", name=game.players[seat]),
            counted,
        )

    def update(self) -> None:
        super().update()
        view, t = self.view, self.feed.now()
        if self._demo and self._demo.step is not self._step:
            self._step = self._demo.step
            self.app.speak(*((say(self._step.headline), say(self._step.detail)) if self._step else ()))
        calls = self.app.settings.calls_flips and not (self.is_demo or self.app.popup)
        if self._caller.update(view, t, calls):
            self.app.sound("round")
            self.app.speak("Hands up!")

    def click(self, at: Point) -> None:
        view, fractions = self.view, self.viewport.to_fractions(at)
        piece = view.card_at(fractions)
        no_card = piece is None or not (piece.reading.guess or view.mostly_unknown)
        if self.viewport.rect.collidepoint(at) and view.diamond_unseen and no_card and not view.claim:
            self._name_diamond(at)
        else:
            super().click(at)

    def _phone_keys(self) -> dict[Key, str]:
        return super()._phone_keys() | {keys.NEXT_ROUND: say("Next round")}

    def settings(self) -> list[Setting]:
        calls = self.app.settings.calls_flips
        own = [Setting(say("Power: colours count too"), self._toggle_power, self.view.game.power)]
        if not self.is_demo:
            own.append(
                Setting(
                    say('Call "Hands up!" for us'), partial(self.app.remember, calls_flips=not calls), calls
                )
            )
        return [*own, *super().settings()]

    def _table_items(self, at: Point) -> Items:
        return [(say("The diamond lies here"), partial(self._name_diamond, at)), *super()._table_items(at)]

    def _name_diamond(self, at: Point) -> None:
        self.act("set-diamond", at=list(self.viewport.to_fractions(at)))

    def _replay_last_grab(self) -> None:
        view = self.view
        entry = next((index for index, film in view.grabs.items() if film is view.last_grab), None)
        in_open_claim = self._own_up if view.claim else None
        give_to = in_open_claim if entry is None else partial(assign, self.act, entry)
        if view.last_grab:
            self.app.popup = Replay(self.app, self.match, view.last_grab.clip, give_to)

    def _toggle_power(self) -> None:
        self.act("set-power", power=not self.view.game.power)
