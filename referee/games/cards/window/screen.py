"""A game of cards in the window."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from pygame import FRect as Rect

from calibration.decks.library import BUILTIN, deck_path
from referee.games.cards import keys
from referee.games.cards.centre.pieces import Piece
from referee.games.cards.window import phone
from referee.games.cards.window.announcer import Announcer, V
from referee.games.cards.window.bulletin import Bulletin
from referee.games.cards.window.card_menu import card_menu
from referee.games.cards.window.log import LOG, Log
from referee.games.cards.window.news import Controls, asking_who, other_game_news
from referee.games.cards.window.prompter import Prompter
from referee.games.cards.window.records import draw_missed, draw_times
from referee.games.cards.window.table import draw_table, in_play
from referee.games.cards.window.times import draw_solo_times
from referee.games.cards.window.warning import ViewCheck
from referee.play.events import Event
from referee.play.keys import REDO, UNDO, Key
from referee.play.lookout import Lookout
from referee.play.match import Match
from referee.storage.inputs import Input
from referee.window.screens.asking import LooseEnds
from referee.window.screens.game import MENU, GameScreen, Items, Lobby
from referee.window.screens.settings import Setting
from referee.window.teach.screen import TeachScreen
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.layout import Board, Layout, OwnUp, Standing
from referee.window.toolkit.lens import Lens
from referee.window.toolkit.names import short_names
from referee.window.toolkit.picture import STRIP, warning_strip
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings
from referee.window.toolkit.widgets import button
from referee.words.catalogue import later, say
from rules.faces import card_games
from vision.observation import State

_TEACH = Key(("t",), "T", later("Teach a deck"))
_ZOOM = Key(("z",), "Z", later("Whole picture, or zoom to the cards"))
_CORRECT = Key((), later("Right-click"), later("Correct a card"))


class CardScreen(GameScreen[V]):
    """A game gives its own `announcer`, and may give its own log."""

    viewport: Lens
    log: type[Log] = Log

    def __init__(
        self, lobby: Lobby, match: Match[V], announcer: Callable[[Controls], Announcer[V]] = Announcer
    ) -> None:
        super().__init__(lobby, match)
        self.viewport, self._zoomed = Lens(), True
        self._prompter, self._check = Prompter(self.app), ViewCheck()
        teach = self.teach if self.feed.camera else None
        self._controls = Controls(self.act, self.press, self.end, teach, self.is_demo, self.second_thoughts)
        self._announcer = announcer(self._controls)
        self._typing, self._lookout = keys.Typing(), Lookout()
        self._settings = self.app.settings
        self._deck_before: object = None  # while a deck is being taught

    def standings(self) -> list[Standing]:
        return [replace(player, lit=player.seat == self.view.claimant) for player in super().standings()]

    @property
    def _other_game(self) -> str | None:
        """The game that the unknown cards on the table belong to, if they need no teaching for that."""
        game = self._lookout.game
        return game if game != self.match.plan.game and self.view.mostly_unknown else None

    def bulletin(self) -> Bulletin:
        if game := self._other_game:
            return Bulletin(other_game_news(card_games()[game].title, partial(self._change_game, game)))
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
            more=[
                *phone.pressing(view, self._phone_keys(), self.press),
                *phone.log(view, self.act),
                *board.more,
            ],
        )

    def _phone_keys(self) -> dict[Key, str]:
        return {self.view.wording.ask: self.view.wording.asking()}

    def bindings(self) -> Bindings:
        own: dict[Key, Action] = {LOG: self._open_log, _ZOOM: self._toggle_zoom}
        if self.feed.camera:
            own[_TEACH] = self.teach
        return own | dict(super().bindings())

    def main_keys(self) -> list[Key]:
        who = [keys.seats(len(self.view.players))] if len(self.view.players) > 1 else []
        return [keys.CLAIM, *who, self.view.wording.ask, UNDO, MENU]

    def all_keys(self) -> list[Key]:
        return [*super().all_keys(), _CORRECT]

    def menu_items(self) -> Items:
        return [(say("Log of claims"), self._open_log)]

    def settings(self) -> list[Setting]:
        named, hints = self.app.settings.name_colours, partial(self.press, keys.HINTS.names[0])
        settings = [
            Setting(say("Name the colours"), partial(self.app.remember, name_colours=not named), named)
        ]
        if keys.HINTS in self.view.keys:
            settings.append(Setting(say("Always show the answers"), hints, self.view.hints is not None))
        if not self.is_demo:
            settings.append(Setting(say("Wave to take seats"), partial(self.act, "wave")))
        if self.feed.camera:
            settings.append(Setting(say("Teach my deck…"), self.teach))
        return [*settings, *super().settings()]

    def end(self) -> None:
        if self.view.game.unassigned and not self.is_demo:
            self.app.show(self._loose_ends)
        else:
            super().end()

    def _loose_ends(self) -> LooseEnds:
        return LooseEnds(
            self.app,
            say("Some claims have no player yet"),
            (say("Assign them in the log"), self._open_log),
            (say("End without them"), super().end),
            self.board,
        )

    def noticed(self, event: Event) -> None:
        super().noticed(event)
        self._announcer.noticed(event)

    def update(self) -> None:
        super().update()
        if isinstance(self.app.popup, LooseEnds) and not self.view.game.unassigned:
            self.end()  # a phone has settled them
        view, t = self.view, self.feed.now()
        self._announcer.update(view, t)
        self._prompter.update(view, t)
        self._check.update(view, t)
        if view.mostly_unknown and self.feed.camera and self.feed.camera.fresh:
            self._lookout.see(self.feed.camera.fresh)

    def key(self, name: str) -> None:
        view = self.view
        if name == "return" and (game := self._other_game):
            self._change_game(game)
        elif not self._typing.strays(self.feed.now(), name, [*view.keys, *self.bindings()]):
            super().key(name)
        elif name in view.letters.values():
            self.app.notify(say("Press space first, and then type the letters of the cards."))

    def click(self, at: Point) -> None:
        if self.viewport.rect.collidepoint(at):
            self.give(Input(click=self.viewport.to_fractions(at)))

    def right_click(self, at: Point) -> None:
        spot = self.app.canvas.spot_at(at)
        if self.viewport.rect.collidepoint(at):
            if piece := self.view.card_at(self.viewport.to_fractions(at)):
                self.open_card_menu(piece)
            else:
                self.app.show(lambda: Menu(self.app, self._table_items(at), at))
        elif spot and not spot.label:
            spot.action()  # a portrait

    def _table_items(self, at: Point) -> Items:
        """For a right-click beside the cards."""
        return [(say(_ZOOM.meaning), self._toggle_zoom)]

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
        # The tiles turn into answers only while the band asks, and never under another question.
        entry = bulletin.stamped
        asking = entry is not None and entry is view.game.unassigned.last and not bulletin.news.buttons
        if entry and asking:
            bulletin = replace(bulletin, news=asking_who(view, entry, bulletin.news))
        self._draw_table(canvas, layout.picture, bulletin)
        below = self.draw_frame(canvas, layout, self._pick_player, asking)
        if len(view.players) == 1:
            draw_solo_times(canvas, Rect(layout.scores.x, below, layout.scores.w, 240), view.times)
        bulletin.draw(canvas, layout.band, self.open_card_menu)

    def draw_heading(self, canvas: Canvas, rect: Rect) -> None:
        view, shown = self.view, self.bulletin().stamped
        if waiting := len(view.unanswered) + sum(entry is not shown for entry in view.game.unassigned):
            button(canvas, rect, say("{number} to settle", number=waiting), self._open_log, theme.UNSURE, 20)
        else:
            super().draw_heading(canvas, rect)

    def _draw_table(self, canvas: Canvas, rect: Rect, bulletin: Bulletin) -> None:
        view, lens = self.view, self.viewport
        if self._check.warning:
            warning_strip(canvas, rect, self._check.warning)
            rect = Rect(rect.topleft, (rect.w, rect.h - STRIP))
        image = view.still if view.frozen else self.match.frame
        if image is not None:
            shapes = in_play(view) if self._zoomed and view.waving is None else []
            diamond = view.table.diamond
            points = [diamond.at] if diamond and diamond.state is not State.MISSING else []
            lens.aim(self.feed.now(), rect, (image.shape[1], image.shape[0]), shapes, points)
        canvas.panel(rect, theme.PANEL, 0)
        lens.draw(canvas, image, rect)
        if image is not None:
            draw_table(
                canvas, lens, view, bulletin, self.over_picture(canvas), self.app.settings.name_colours
            )

    def heading(self) -> str:
        game = self.view.game
        return say("Round {number}", number=game.round) if game.round else game.rules.faces.title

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
        self.app.show(lambda: card_menu(self.app, self.view, piece, beside, act))

    def teach(self) -> None:
        self._deck_before = _stamp(self.app.settings.deck)
        self.app.push(TeachScreen(self.app, game=self.match.plan.game))

    def _change_game(self, game: str) -> None:
        plan = replace(self.match.as_it_stands(), game=game, deck=BUILTIN, power=None, saved=None)
        self.app.replace(self.lobby.play(plan))
        self.app.remember(game=game)

    def _pick_player(self, seat: int) -> None:
        entry = self._announcer.current_verdict(self.view, self.feed.now())
        if self.view.claim or self.view.unclaimed or (entry and entry.claim.seat is None):
            self._own_up(seat)
        elif entry and entry.claim.seat != seat:
            self.app.show(partial(self._ask_to_move, entry.index, seat))
        else:
            self.edit_total(seat)

    def _ask_to_move(self, entry: int, seat: int) -> Menu:
        items: Items = [
            (say("Was the last claim {name}'s?", name=short_names(self.view.players)[seat]), None),
            (say("Yes (Enter)"), partial(self.act, "assign", entry=entry, seat=seat)),
            (say("No (Esc)"), lambda: None),
            (say("Change a score…"), partial(self.edit_total, seat)),
        ]
        return Menu(self.app, items, chosen=1)

    def _own_up(self, seat: int) -> None:
        if self.view.claim or self.view.unclaimed:
            self.press(str(seat + 1))
        elif entry := self._announcer.current_verdict(self.view, self.feed.now()):
            self.act("assign", entry=entry.index, seat=seat)

    def _toggle_zoom(self) -> None:
        self._zoomed = not self._zoomed

    def _open_log(self) -> None:
        self.app.popup = self.log(self.app, self.match, self.act)


def _stamp(deck: str | None) -> tuple[str | None, float]:
    """Changes when a deck is taught, also over one of the same name."""
    try:
        return deck, deck_path(deck or BUILTIN).stat().st_mtime
    except OSError:
        return deck, 0.0
