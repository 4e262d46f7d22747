"""Who is playing: names, seats, and help for those who need it. It can be accepted as it stands."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pygame import FRect as Rect

from referee.play.keys import Key
from referee.play.plan import Plan
from referee.storage.players import load_players
from referee.window.screens.fair_play import FairPlay
from referee.window.screens.memory import MOST_NAMES, ask_whom_to_forget, remember
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.popups import Menu
from referee.window.toolkit.screen import Bindings, Screen
from referee.window.toolkit.symbols import badge, symbol
from referee.window.toolkit.widgets import TextField, button, columns
from referee.words.catalogue import LANGUAGES, catalogue, say
from referee.words.helps import help_in_words
from rules.helps import Help
from rules.players import MAX_NAME, MAX_PLAYERS, check_players, default_players

_WIDTH, _ROW = 1040, 70


class PlayersScreen(Screen):
    """`done` gets the plan with its players and their help, and whether they want to wave for their seats.

    `helps` are the kinds that the game honours, and `header` draws in the top right corner.
    """

    def __init__(
        self,
        app: App,
        plan: Plan,
        done: Callable[[Plan, bool], object],
        *,
        takes_seats: bool,
        helps: Sequence[str] = (),
        solo_note: str = "",
        header: Callable[[Canvas], object] | None = None,
    ) -> None:
        super().__init__(app)
        self._plan, self._done, self._takes_seats, self._kinds = plan, done, takes_seats, helps
        self._solo_note, self._header = solo_note, header
        self._seats = len(plan.players)
        words = [catalogue(code).gettext("Player") for code in LANGUAGES]
        self._unnamed = {name for word in words for name in default_players(MAX_PLAYERS, word)}
        names = [*("" if name in self._unnamed else name for name in plan.players), *[""] * MAX_PLAYERS]
        self._fields = [TextField(name, MAX_NAME) for name in names[:MAX_PLAYERS]]
        self._chosen: dict[int, Help] = {}  # by seat, so that it stays while a name is being typed
        self._known, warning = load_players()
        if warning:
            app.notify_once(warning)

    def bindings(self) -> Bindings:
        bindings: dict[Key, Action] = {
            Key(("return", "space"), "Enter"): self._go_on,
            Key(("tab",), "Tab"): partial(self.form.focus_next, self._fields[: self._seats]),
            Key(("escape",), "Esc"): partial(self.form.focus, None) if self.form.focused else self.app.pop,
        }
        seats = range(1, MAX_PLAYERS + 1)
        return bindings | {Key((str(count),), str(count)): partial(self._seat, count) for count in seats}

    def key(self, name: str) -> None:
        if len(name) == 1 and name.isalpha():  # the letter itself follows, as typed text
            self.form.focus(self._empty_field(0))
        else:
            super().key(name)

    def click(self, at: Point) -> None:
        self.form.focus(None)

    def draw(self, canvas: Canvas) -> None:
        page = Rect(0, 0, _WIDTH, 720)
        page.center = canvas.rect.center
        canvas.text(say("Who is playing?"), (page.x, page.y + 48), 44, heavy=True, width=page.w / 2)
        for count, place in enumerate(columns(Rect(page.x, page.y + 100, page.w, 58), MAX_PLAYERS, 10), 1):
            colour = theme.TEXT if count == self._seats else theme.RAISED
            label = say("Solo") if count == 1 else str(count)
            button(canvas, place, label, partial(self._seat, count), colour, 28)
        for seat in range(self._seats):
            self._draw_player(canvas, Rect(page.x, page.y + 178 + seat * _ROW, page.w, _ROW - 12), seat)
        if self._seats == 1:
            canvas.text(say(self._solo_note), (page.x + 66, page.y + 280), 24, theme.MUTED)
        elif self._seats < MAX_PLAYERS and self._empty_field(0):
            below = (page.x + 66, page.y + 200 + self._seats * _ROW)
            canvas.text(say("Type each name, and press Enter."), below, 24, theme.MUTED)
        self._draw_buttons(canvas, Rect(page.x, page.bottom - 104, page.w, 76))
        if self._header:
            self._header(canvas)

    def _draw_player(self, canvas: Canvas, row: Rect, seat: int) -> None:
        badge(canvas, str(seat + 1), (row.x + 27, row.centery), 27, theme.SEATS[seat])
        box = Rect(row.x + 66, row.y, 480, row.h)
        self.form.draw(canvas, self._fields[seat], box, self._placeholder(seat), 30)
        if absent := self._absent():
            place = Rect(box.right + 6, row.y, 48, row.h)
            over = canvas.clickable(place, partial(self._pick, seat, absent, box.bottomleft), say("Earlier"))
            canvas.panel(place, theme.RAISED if over else theme.PANEL, 10)
            symbol(canvas, "down", place.center, 16, theme.TEXT)
        if won := self._known.bests(self._name(seat), self._plan.game).won:
            symbol(canvas, "crown", (box.right + 84, row.centery), 14, theme.GOLD)
            canvas.text(str(won), (box.right + 104, row.centery), 26, heavy=True, width=50)
        if self._kinds:
            self._draw_help(canvas, Rect(row.right - 330, row.y, 330, row.h), seat)

    def _draw_help(self, canvas: Canvas, rect: Rect, seat: int) -> None:
        words = help_in_words(self._help(seat), self._kinds)
        if not words:
            rect = Rect(rect.right - 190, rect.y, 190, rect.h)
        over = canvas.clickable(rect, partial(self._choose_help, seat), words or say("Give help…"))
        canvas.panel(rect, theme.RAISED if over else theme.PANEL, 12)
        if canvas.text_width(words, 20) > rect.w - 24:
            canvas.paragraph(words, rect.inflate(-24, -8), 20, theme.GOOD, centred=True)
        else:
            ink = theme.GOOD if words else theme.MUTED
            canvas.text(words or say("Give help…"), rect.center, 20, ink, "center", width=rect.w - 16)

    def _draw_buttons(self, canvas: Canvas, row: Rect) -> None:
        others: list[tuple[str, Action]] = [(say("Back (Esc)"), self.app.pop)]
        if self._known.names:
            others.append((say("Forget…"), partial(ask_whom_to_forget, self.app, self._forgotten)))
        if self._can_wave:
            others.append((say("Wave to take seats"), partial(self._accept, True)))
        for label, action in others:
            width = canvas.text_width(label, 22, True) + 56
            button(canvas, Rect(row.topleft, (width, row.h)), label, action, size=22)
            row = Rect(row.x + width + 12, row.y, row.w - width - 12, row.h)
        button(canvas, row, say("Start"), partial(self._accept, False), theme.GOLD, 40)

    @property
    def _can_wave(self) -> bool:
        return self._takes_seats and self._seats > 1

    def _placeholder(self, seat: int) -> str:
        return default_players(MAX_PLAYERS, say("Player"))[seat]

    def _name(self, seat: int) -> str:
        return self._fields[seat].text.strip() or self._placeholder(seat)

    def _help(self, seat: int) -> Help:
        name = self._name(seat)
        return self._chosen.get(seat, self._plan.helps.get(name, self._known.help_of(name)))

    def _absent(self) -> list[str]:
        """Those who played on other evenings."""
        here = {self._name(seat).casefold() for seat in range(self._seats)}
        return [
            name for name in self._known.names if name.casefold() not in here and name not in self._unnamed
        ]

    def _empty_field(self, first: int) -> TextField | None:
        return next((field for field in self._fields[first : self._seats] if not field.text), None)

    def _go_on(self) -> None:
        """After a name comes the next that is missing."""
        typed = self.form.focused
        if typed and typed.text and (field := self._empty_field(self._fields.index(typed))):
            self.form.focus(field)
        else:
            self._accept(False)

    def _seat(self, count: int) -> None:
        self._seats = count
        self.form.focus(None)

    def _pick(self, seat: int, names: list[str], at: Point) -> None:
        def take(name: str) -> None:
            self._fields[seat].text = name
            self._chosen.pop(seat, None)

        self.form.focus(None)
        self.app.popup = Menu(self.app, [(name, partial(take, name)) for name in names[:MOST_NAMES]], at)

    def _choose_help(self, seat: int) -> None:
        self.form.focus(None)
        choose = partial(self._chosen.__setitem__, seat)
        self.app.popup = FairPlay(self.app, self._name(seat), self._help(seat), self._kinds, choose)

    def _forgotten(self, names: list[str]) -> None:
        gone = {name.casefold() for name in names}
        kept = {name: own for name, own in self._plan.helps.items() if name.casefold() not in gone}
        self._known, self._plan = load_players()[0], replace(self._plan, helps=kept)
        for seat, field in enumerate(self._fields):
            if self._name(seat).casefold() in gone:
                field.text = ""
                self._chosen.pop(seat, None)

    def _accept(self, wave: bool) -> None:
        players = check_players(map(self._name, range(self._seats)))
        helps = {name: self._help(seat) for seat, name in enumerate(players)}
        self.form.focus(None)
        self.app.remember(players=players)
        remember(self.app, lambda known: known.with_helps(helps))
        given = {name: own for name, own in helps.items() if own}
        self._done(replace(self._plan, players=players, helps=given), wave)
