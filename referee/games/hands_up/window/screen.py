"""A game of Hands Up! in the window."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from pygame import FRect as Rect

from calibration.decks.library import BUILTIN, deck_path
from referee.games.cards.centre.pieces import Piece
from referee.games.hands_up import keys
from referee.games.hands_up.demo import DemoGame
from referee.games.hands_up.first_minute import Step
from referee.games.hands_up.view import HandsUpView
from referee.games.hands_up.window import phone
from referee.games.hands_up.window.announcer import Announcer, Bulletin, lesson_bulletin
from referee.games.hands_up.window.caller import Caller
from referee.games.hands_up.window.card_menu import card_menu
from referee.games.hands_up.window.log import LOG, Log, assign
from referee.games.hands_up.window.news import Controls
from referee.games.hands_up.window.prompter import Prompter
from referee.games.hands_up.window.records import draw_missed, draw_times
from referee.games.hands_up.window.replay import REPLAY, Replay
from referee.games.hands_up.window.table import draw_table, in_play
from referee.games.hands_up.window.warning import ViewCheck
from referee.play.events import Event
from referee.play.feeds import DemoFeed
from referee.play.keys import REDO, UNDO, Key
from referee.play.match import Match
from referee.storage.inputs import Input
from referee.window.screens.asking import LooseEnds
from referee.window.screens.game import GameScreen, Items, Lobby, on_or_off
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.layout import Board, Layout, OwnUp, Standing, button_row, draw_heading
from referee.window.toolkit.lens import Lens
from referee.window.toolkit.picture import STRIP, warning_strip
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings
from referee.words.catalogue import later, say

_TEACH = Key(("t",), "T", later("Teach a deck"))
_ZOOM = Key(("z",), "Z", later("Whole picture, or zoom to the cards"))
_SKIP_LESSON = Key(("return",), "Enter", brief=later("skip the lesson"))
_CORRECT = Key((), later("Right-click"), brief=later("correct a card"), clickable=False)


class HandsUpScreen(GameScreen[HandsUpView]):
    viewport: Lens

    def __init__(self, lobby: Lobby, match: Match[HandsUpView]) -> None:
        super().__init__(lobby, match)
        self.viewport, self._zoomed = Lens(), True
        self._caller, self._prompter, self._check = Caller(), Prompter(self.app), ViewCheck()
        controls = Controls(
            self.act, self.press, self.end, self.teach if self.feed.camera else None, self.is_demo
        )
        self._announcer = Announcer(controls, self._caller)
        table = self.feed.table if isinstance(self.feed, DemoFeed) else None
        self._demo = table if isinstance(table, DemoGame) else None
        self._step: Step | None = None  # of the demo's lesson
        self._typing = keys.Typing()
        self._settings = self.app.settings
        self._deck_before: object = None  # while a deck is being taught

    def standings(self) -> list[Standing]:
        view = self.view
        return [
            replace(player, mark="lock" if seat in view.game.locked_out else "", lit=seat == view.claimant)
            for seat, player in enumerate(super().standings())
        ]

    def bulletin(self) -> Bulletin:
        if self._step and not self.view.claim:
            return lesson_bulletin(self.view, self._step)
        return self._announcer.bulletin(self.view, self.feed.now())

    def board(self) -> Board:
        view, bulletin, board = self.view, self.bulletin(), super().board()
        claiming = bool(view.claim or view.unclaimed)
        shown = None if claiming else self._announcer.current_verdict(view, self.feed.now())
        owner = shown.claim.seat if shown else view.claimant
        asked = (claiming or shown is not None) and owner is None and len(view.players) > 1
        # A claim's verdict will be the next step of the history.
        entry = shown.index if shown else view.game.events
        ending = isinstance(self.app.popup, LooseEnds)
        waiting = [each for each in view.game.unassigned if ending or each.index != entry]
        return replace(
            board,
            heading=self._heading(),
            standings=[replace(player, lit=player.seat == owner) for player in board.standings],
            news=bulletin.news,
            cards=[portrait.picture for portrait in bulletin.portraits],
            warning=self._check.warning,
            position=view.game,
            subject=tuple(portrait.piece and portrait.piece.number for portrait in bulletin.portraits),
            buttons=[] if view.claim and bulletin.news.buttons else phone.claim_buttons(view, self.press),
            waiting=phone.verdicts(view, waiting, self.act),
            own_up=OwnUp(entry, self._own_up) if asked else None,
            moves=phone.moves(view, shown, self.act) if shown else {},
            undo=board.undo if UNDO in view.keys else None,
            redo=board.redo if REDO in view.keys else None,
            more=[*phone.more(view, self.press, self.act), *board.more],
        )

    def final_standings(self) -> list[Standing]:
        game, standings = self.view.game, self.standings()
        leaders = [seat for seat, score in enumerate(game.scores) if score == max(game.scores)]
        for seat in leaders if len(leaders) > 1 else []:
            if (thieves := game.thieves[seat]) is not None:
                standings[seat] = replace(standings[seat], note=say("Thieves: {thieves}", thieves=thieves))
        return standings

    def bindings(self) -> Bindings:
        own: dict[Key, Action] = {LOG: self._open_log, _ZOOM: self._toggle_zoom}
        if self._demo and self._step:
            own[_SKIP_LESSON] = self._demo.skip_lesson
        if self.view.last_grab:
            own[REPLAY] = self._replay_last_grab
        if self.feed.camera:
            own[_TEACH] = self.teach
        return own | dict(super().bindings())

    def help_keys(self) -> list[Key]:
        shown = super().help_keys()
        if self.view.claim:
            return [key for key in shown if key is not keys.HINTS]
        return [*shown, _CORRECT]

    def menu_items(self) -> Items:
        power = say("Power: {state}", state=on_or_off(self.view.game.power))
        items: Items = [(say("Log of claims"), self._open_log), (power, self._toggle_power)]
        if not self.is_demo:
            calls = self.app.settings.calls_flips
            label = say('Call "Hands up!" for us: {state}', state=on_or_off(calls))
            items.append((say("Wave to take seats"), partial(self.act, "wave")))
            items.append((label, partial(self.app.remember, calls_flips=not calls)))
        return [*items, (say("Teach my deck…"), self.teach)] if self.feed.camera else items

    def end(self) -> None:
        if self.view.game.unassigned and not self.is_demo:
            self.app.popup = LooseEnds(
                self.app,
                say("Some claims have no player yet"),
                (say("Assign them in the log"), self._open_log),
                (say("End without them"), super().end),
                self.board,
            )
        else:
            super().end()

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
            say("A tie! {name}, how many thieves do your cards show?", name=game.players[seat]), counted
        )

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        self._announcer.noticed(event)

    def update(self) -> None:
        super().update()
        if (
            isinstance(self.app.popup, LooseEnds) and not self.view.game.unassigned
        ):  # a phone has settled them
            self.end()
        view, t = self.view, self.feed.now()
        self._announcer.update(view, t)
        self._prompter.update(view, t)
        self._check.update(view, t)
        if self._demo and self._demo.step is not self._step:
            self._step = self._demo.step
            self.app.speak(*((say(self._step.headline), say(self._step.detail)) if self._step else ()))
        calls = self.app.settings.calls_flips and not (self.is_demo or self.app.popup)
        if self._caller.update(view, t, calls):
            self.app.sound("round")
            self.app.speak("Hands up!")

    def key(self, name: str) -> None:
        view = self.view
        if not self._typing.strays(self.feed.now(), name, [*view.keys, *self.bindings()]):
            super().key(name)
        elif name in view.letters.values():
            self.app.notify(say("Press space first, and then type the letters of the cards."))

    def click(self, at: Point) -> None:
        if not self.viewport.rect.collidepoint(at):
            return
        view, fractions = self.view, self.viewport.to_fractions(at)
        piece = view.card_at(fractions)
        no_card = piece is None or not (piece.reading.guess or view.mostly_unknown)
        if view.diamond_unseen and no_card and not view.claim:
            self.act("set-diamond", at=list(fractions))
        else:
            self.give(Input(click=fractions))

    def right_click(self, at: Point) -> None:
        spot = self.app.canvas.spot_at(at)
        if self.viewport.rect.collidepoint(at):
            if piece := self.view.card_at(self.viewport.to_fractions(at)):
                self.open_card_menu(piece)
            else:
                name = partial(self.act, "set-diamond", at=list(self.viewport.to_fractions(at)))
                items: Items = [(say("The diamond lies here"), name), (say(_ZOOM.meaning), self._toggle_zoom)]
                self.app.popup = Menu(self.app, items, at)
        elif spot and not spot.label:
            spot.action()  # a portrait

    def covered(self) -> None:
        super().covered()
        self._settings = self.app.settings

    def uncovered(self) -> None:
        super().uncovered()
        before, after = self._settings, self.app.settings
        if after.area != before.area:
            self.act("set-area", area=after.area and list(after.area))
        taught, self._deck_before = self._deck_before not in (None, _stamp(after.deck)), None
        if taught and after.deck:
            self.carry_on(replace(self.match.as_it_stands(), deck=after.deck))

    def draw(self, canvas: Canvas) -> None:
        view, layout, bulletin = self.view, Layout.of(canvas.rect), self.bulletin()
        game = view.game
        self._draw_table(canvas, layout.picture, bulletin)
        below = self.draw_frame(canvas, layout, self._pick_player)
        if len(game.players) == 1:
            draw_times(canvas, Rect(layout.scores.x, below + 2, layout.scores.w, 100), view.times)
        hints = view.hints is not None
        switches: list[tuple[str, bool, Action]] = [
            (say("Hints {state}", state=on_or_off(hints)), hints, partial(self.press, keys.HINTS.names[0])),
            (say("Power {state}", state=on_or_off(game.power)), game.power, self._toggle_power),
        ]
        draw_heading(canvas, layout.heading, self._heading(), switches)
        unsettled = len(game.unassigned) + len(view.unanswered)
        log = say("Log ({number})", number=unsettled) if unsettled else say("Log")
        buttons = [(log, self._open_log), (say("Undo"), self.undo), (say("Menu"), self.open_menu)]
        button_row(canvas, layout.buttons, buttons)
        bulletin.draw(canvas, layout.band, self.open_card_menu)

    def _draw_table(self, canvas: Canvas, rect: Rect, bulletin: Bulletin) -> None:
        view, lens = self.view, self.viewport
        if self._check.warning:
            warning_strip(canvas, rect, self._check.warning)
            rect = Rect(rect.topleft, (rect.w, rect.h - STRIP))
        image = view.still if view.frozen else self.match.frame
        if image is not None:
            shapes = in_play(view) if self._zoomed and view.waving is None else []
            diamond = [view.table.diamond.at] if view.table.diamond and not view.diamond_unseen else []
            lens.aim(self.feed.now(), rect, (image.shape[1], image.shape[0]), shapes, diamond)
        canvas.panel(rect, theme.PANEL, 0)
        lens.draw(canvas, image, rect)
        if image is not None:
            draw_table(canvas, lens, view, bulletin.hint, self.over_picture(canvas))

    def _heading(self) -> str:
        return say("Round {number}", number=self.view.game.round) if self.view.game.round else "Hands Up!"

    def draw_records(self, canvas: Canvas, rect: Rect) -> None:
        if len(self.view.players) == 1:
            draw_times(canvas, Rect(rect.topleft, (rect.w, 100)), self.view.times)
            rect = Rect(rect.x, rect.y + 110, rect.w, rect.h - 110)
        draw_missed(canvas, rect, self.view.missed, time.monotonic())

    def open_card_menu(self, piece: Piece) -> None:
        def act(name: str, **details: object) -> None:
            # Found anew, as the card may have moved or gone while the menu was open.
            now = self.view.pieces.get(piece.number, piece)
            at = tuple(np.round(now.shape.centre / self.view.table.size, 4).clip(0, 1).tolist())
            if self.view.card_at(at) is now:
                self.act(name, at=list(at), **details)
            else:
                self.app.notify(say("That card has left the table."))

        x, y = self.viewport.point(piece.shape.centre)
        beside = (x + self.viewport.shape(piece.shape).size * 0.6, y)
        self.app.popup = card_menu(self.app, self.view, piece, beside, act)

    def teach(self) -> None:
        self._deck_before = _stamp(self.app.settings.deck)
        self.app.push(TeachScreen(self.app))

    def _pick_player(self, seat: int) -> None:
        entry = self._announcer.current_verdict(self.view, self.feed.now())
        if self.view.claim or self.view.unclaimed or (entry and entry.claim.seat is None):
            self._own_up(seat)
        elif entry and entry.claim.seat != seat:
            question = say("Was the last claim {name}'s?", name=self.view.players[seat])
            move = partial(self.act, "assign", entry=entry.index, seat=seat)
            items: Items = [(question, None), (say("Yes (Enter)"), move)]
            self.app.popup = Menu(
                self.app, [*items, (say("Change a score…"), partial(self.edit_total, seat))], chosen=1
            )
        else:
            self.edit_total(seat)

    def _own_up(self, seat: int) -> None:
        if self.view.claim or self.view.unclaimed:
            self.press(str(seat + 1))
        elif entry := self._announcer.current_verdict(self.view, self.feed.now()):
            self.act("assign", entry=entry.index, seat=seat)

    def _replay_last_grab(self) -> None:
        view = self.view
        entry = next((index for index, film in view.grabs.items() if film is view.last_grab), None)
        in_open_claim = self._own_up if view.claim else None
        give_to = in_open_claim if entry is None else partial(assign, self.act, entry)
        if view.last_grab:
            self.app.popup = Replay(self.app, self.match, view.last_grab.clip, give_to)

    def _toggle_zoom(self) -> None:
        self._zoomed = not self._zoomed

    def _open_log(self) -> None:
        self.app.popup = Log(self.app, self.match, self.act)

    def _toggle_power(self) -> None:
        self.act("set-power", power=not self.view.game.power)


def _stamp(deck: str | None) -> tuple[str | None, float]:
    """Changes when a deck is taught, also over one of the same name."""
    try:
        return deck, deck_path(deck or BUILTIN).stat().st_mtime
    except OSError:
        return deck, 0.0
