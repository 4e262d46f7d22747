"""Turns a screen's board into what the scoreboard page gets: JSON and pictures."""

import hashlib
import re
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from models.arrays import Image
from referee.phone.scoreboard import Sheet
from referee.window.phones.buttons import Buttons
from referee.window.phones.hints import Own
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas, brightened
from referee.window.toolkit.layout import Board, Item, Standing, Submenu
from referee.window.toolkit.symbols import symbol
from referee.window.toolkit.theme import Colour
from referee.words.catalogue import say, say_counted
from vision.pictures import encode_jpeg

_MARK_PIXELS = 256
_LONGEST_TEXT_MARK = 2  # longer ones name a symbol
_CLOCK_STEPS = 50  # each one is sent to every page
_KEY_IN_BRACKETS = re.compile(r" +\([^()]+\)$")


class Sheets:
    """Remembers the last sheet's buttons, and its cards so that each is compressed once."""

    def __init__(self) -> None:
        self.buttons = Buttons()
        # An entry holds its image, so that the id is not used again.
        self._cards: dict[int, tuple[Image, bytes]] = {}
        self._cards_before: dict[int, tuple[Image, bytes]] = {}
        self._pictures: dict[str, bytes] = {}

    def of(self, board: Board | None, notice: str, own: Mapping[str, Own]) -> Sheet:
        self.buttons.begin(board and board.position)
        self._cards_before, self._cards, self._pictures = self._cards, {}, {}
        if board is None:
            return Sheet()
        shown = {
            "heading": board.heading,
            "players": [self._player(player, board) for player in board.standings],
            "news": self._news(board),
            "waiting": self._waiting(board.waiting),
            "undo": board.undo and self._item((say("Undo"), board.undo)),
            "redo": board.redo and self._item((say("Redo"), board.redo)),
            "more": self._item(Submenu(say("More"), board.more)) if board.more else None,
            "notice": notice or board.warning,
        }
        private = {page: self._private(page, part, board) for page, part in own.items()}
        return Sheet(shown, self._pictures, private)

    def _private(self, page: str, own: Own, board: Board) -> dict[str, Any]:
        """Its tokens are that page's alone, and so are the names of its pictures."""
        button = self._item(own.button, page=page, about="own")
        part = {"text": own.text, "cards": [self._card(card) for card in own.cards], "button": button}
        more = self._item(Submenu(say("More"), [*board.more, *own.more]), page=page) if own.more else None
        return {"own": part} | ({"more": more} if more else {})

    def _player(self, player: Standing, board: Board) -> dict[str, Any]:
        seat, button = player.seat, None
        colour = theme.BAD if player.mark == "lock" else theme.GOLD if player.mark else theme.SEATS[seat]
        if own_up := board.own_up:
            button = self._item((player.name, partial(own_up.give_to, seat)), "own up", own_up.about)
        elif seat in board.moves:
            button = self._item(board.moves[seat])
        return {
            "name": player.name,
            "score": player.score,
            "note": player.note,
            "lit": player.lit,
            "mark": self._mark(player.mark or str(seat + 1), theme.NIGHT, colour),
            "button": button,
        }

    def _news(self, board: Board) -> dict[str, Any]:
        news = board.news
        plain = news.colour == theme.PANEL
        of_the_band = [(_KEY_IN_BRACKETS.sub("", label), action) for label, action in news.buttons]
        question = (news.headline, board.subject)
        return {
            "headline": news.headline,
            "detail": news.detail if news.phone_detail is None else news.phone_detail,
            "advice": news.advice if news.phone_advice is None else news.phone_advice,
            "fill": None if plain else _css(news.colour),
            "ink": _css(theme.ink_on(news.colour)),
            "mark": self._mark(news.mark, theme.GOLD if plain else news.colour, theme.NIGHT),
            "clock": round((news.clock or 0) * _CLOCK_STEPS) / _CLOCK_STEPS,
            "cards": [self._card(card) for card in board.cards],
            "choices": [self._item(item, question) for item in (*of_the_band, *board.buttons)],
            "number": board.number and {"label": "OK", "token": self.buttons.ask_number(board.number)},
        }

    def _waiting(self, menus: Sequence[Submenu]) -> dict[str, Any] | None:
        if len(menus) < 2:
            return self._item(menus[0]) if menus else None
        label = say_counted("{number} claim is waiting", "{number} claims are waiting", len(menus))
        return self._item(Submenu(label, menus))

    def _item(
        self, item: Item, within: Hashable = None, about: Hashable = None, page: str | None = None
    ) -> dict[str, Any]:
        if not isinstance(item, Submenu):
            label, action = item
            return {"label": label, "token": self.buttons.offer((page, within, label), action, about)}
        return {
            "label": item.label,
            "cards": [self._card(card) for card in item.cards],
            "items": [self._item(inner, item.label, item.about, page) for inner in item.items],
        }

    def _card(self, card: Image) -> str:
        known = self._cards.get(id(card)) or self._cards_before.get(id(card))
        self._cards[id(card)] = known or (card, encode_jpeg(brightened(card)))
        return self._named(self._cards[id(card)][1])

    def _mark(self, name: str, ink: Colour, fill: Colour) -> dict[str, str]:
        if len(name) <= _LONGEST_TEXT_MARK:
            return {"text": name, "ink": _css(ink), "fill": _css(fill)}
        return {"picture": self._named(_drawn(name, ink, fill)), "fill": _css(fill)}

    def _named(self, jpeg: bytes) -> str:
        name = f"{hashlib.sha256(jpeg).hexdigest()[:16]}.jpg"
        self._pictures[name] = jpeg
        return name


@lru_cache(maxsize=64)
def _drawn(name: str, ink: Colour, fill: Colour) -> bytes:
    canvas = Canvas((_MARK_PIXELS, _MARK_PIXELS))
    canvas.surface.fill(fill)
    symbol(canvas, name, canvas.rect.center, 0.29 * canvas.rect.w, ink)
    return encode_jpeg(canvas.image(), 95)


def _css(colour: Colour) -> str:
    return "#" + bytes(colour[:3]).hex()
