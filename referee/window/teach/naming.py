"""Teaching for any game: each card that was shown gets a row of buttons for each attribute."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import partial

from pygame import FRect as Rect

from calibration.decks.deck import Progress
from calibration.decks.examples import Example
from calibration.teaching.colour_names import NAMES
from calibration.teaching.completion import published_deck, read_close_up
from calibration.teaching.finding import Found
from referee.play.keys import Key
from referee.window.screens.stage import heading
from referee.window.teach.course import Course
from referee.window.teach.learning import LearningScreen
from referee.window.teach.parts import portrait, tiles
from referee.window.toolkit import theme
from referee.window.toolkit.app import App
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.screen import Bindings
from referee.window.toolkit.symbols import badge
from referee.window.toolkit.widgets import HELP_HEIGHT, button, columns
from referee.words.cards import card_name, kind_name, value_name
from referee.words.catalogue import later, say
from rules.errors import InputError
from rules.faces import Card, GameFaces, Value

_PANEL, _ROW = 420, 50


def propose(faces: GameFaces, cards: Sequence[Found], progress: Progress) -> dict[Found, Card]:
    """The cards that the game's built-in deck is sure of."""
    deck, names = published_deck(faces), {}
    for done, card in enumerate(cards, 1):
        if deck and (name := read_close_up(card.close_up, deck).card):
            names[card] = name
        progress(done, len(cards))
    return names


class NamingScreen(LearningScreen):
    """A card without a name is left out."""

    def __init__(self, app: App, course: Course, proposed: Mapping[Found, Card]) -> None:
        super().__init__(app, course)
        self._faces, self._cards, self._proposed = course.draft.faces, course.lesson.cards, proposed
        self._picked = self._cards[0]
        self._values: dict[str, Value] = {}  # of the picked card, with its kind
        self._pick(next((card for card in self._cards if not self._name_of(card)), self._picked))

    def _own_bindings(self) -> Bindings:
        return {
            Key(("return",), "Enter", brief=later("learn")): self._confirm,
            Key(("right",), "→", brief=later("next card")): partial(self._step, 1),
            Key(("left",), "←"): partial(self._step, -1),
            Key(("escape",), "Esc", brief=later("back")): self.app.pop,
        }

    def _name_of(self, card: Found) -> Card | None:
        return self._course.lesson.chosen.get(card, self._proposed.get(card))

    def _pick(self, card: Found) -> None:
        self.form.focus(None)
        self._picked, name = card, self._name_of(card)
        self._values = {"kind": name.kind, **name.values} if name else {}

    def _step(self, by: int) -> None:
        self._pick(self._cards[(self._cards.index(self._picked) + by) % len(self._cards)])

    def _choose(self, attribute: str, value: Value) -> None:
        self._values[attribute] = value
        self._course.lesson.chosen[self._picked] = None
        with contextlib.suppress(InputError):  # a value is still to be chosen
            kind = self._faces.kind(str(self._values.get("kind")))
            values = {name: self._values.get(name) for name in kind.attributes}
            self._course.lesson.chosen[self._picked] = self._faces.card(kind.name, values)

    def _leave_out(self) -> None:
        self._course.lesson.chosen[self._picked], self._values = None, {}

    def _confirm(self) -> None:
        examples = [Example.of(name, card.close_up) for card in self._cards if (name := self._name_of(card))]
        if not any(example.card.playing for example in examples):
            raise InputError(say("Name at least one card first."))
        self._learn(examples)

    def draw(self, canvas: Canvas) -> None:
        heading(canvas, say("Has every card the right name?"))
        hint = say("Click a card to name it. A card with a ? is left out.")
        canvas.text(hint, (20, 84), 24, theme.MUTED)
        panel = Rect(canvas.rect.right - _PANEL - 16, 16, _PANEL, canvas.rect.h - 16 - HELP_HEIGHT)
        room = Rect(20, 112, panel.x - 36, panel.bottom - 112)
        for number, (card, rect) in enumerate(
            zip(self._cards, tiles(room, len(self._cards)), strict=True), 1
        ):
            if canvas.clickable(rect, partial(self._pick, card), f"card {number}") or card is self._picked:
                canvas.panel(rect.inflate(10, 10), theme.GOLD if card is self._picked else theme.RAISED, 16)
            self._draw_card(canvas, card, rect)
        canvas.panel(panel)
        self._draw_panel(canvas, panel.inflate(-32, -32))
        self.draw_help_line(canvas)
        self._draw_progress(canvas)

    def _draw_card(self, canvas: Canvas, card: Found, rect: Rect) -> None:
        canvas.picture(portrait(card), rect, 12)
        if name := self._name_of(card):
            strip = Rect(rect.x, rect.bottom - 0.24 * rect.h, rect.w, 0.24 * rect.h)
            canvas.panel(strip, theme.faded(theme.NIGHT, 225), 0)
            for line, words in enumerate(card_name(name).split(", ", 1)):
                at = (strip.centerx, strip.y + (0.27 + 0.46 * line) * strip.h)
                canvas.text(words, at, max(strip.h * 0.42, 8), anchor="center", width=strip.w - 4)
        else:
            badge(canvas, "?", (rect.x + 14, rect.y + 14), 15, theme.UNSURE)

    def _draw_panel(self, canvas: Canvas, room: Rect) -> None:
        canvas.picture(portrait(self._picked), Rect(room.x, room.y, 160, 160), 14)
        button(
            canvas,
            Rect(room.x + 180, room.y + 55, room.w - 180, 50),
            say("Leave it out"),
            self._leave_out,
            size=22,
        )
        rows = self._rows()
        pitch = min(_ROW + 8, (room.h - 350) / len(rows))
        for number, (attribute, values) in enumerate(rows.items()):
            places = columns(Rect(room.x, room.y + 176 + number * pitch, room.w, pitch - 8), len(values), 6)
            for place, value in zip(places, values, strict=True):
                label = kind_name(str(value)) if attribute == "kind" else value_name(value)
                colour = theme.TEXT if self._values.get(attribute) == value else theme.RAISED
                button(canvas, place, label, partial(self._choose, attribute, value), colour, 22)
        self._draw_name(canvas, Rect(room.x, room.bottom - 128, room.w, 50))
        learn = Rect(room.x, room.bottom - 64, room.w, 64)
        button(canvas, learn, say("Yes, learn these cards"), self._confirm, theme.GOLD, 26)

    def _rows(self) -> dict[str, Sequence[Value]]:
        kind = self._values.get("kind")
        attributes = self._faces.attributes_of(str(kind)) if kind else self._faces.attributes
        return {
            "kind": [kind.name for kind in self._faces.kinds],
            **{a.name: a.values or NAMES for a in attributes},
        }
