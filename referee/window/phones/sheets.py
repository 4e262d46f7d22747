"""Turns a screen's board into what the scoreboard page gets: JSON, pictures and possible presses."""

import hashlib
from functools import lru_cache, partial
from typing import Any

from models.arrays import Image
from referee.phone.scoreboard import Press, Sheet
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, brightened
from referee.window.toolkit.layout import Board, Standing
from referee.window.toolkit.symbols import symbol
from referee.window.toolkit.theme import Colour
from vision.pictures import encode_jpeg

_MARK_PIXELS = 256
_LONGEST_TEXT_MARK = 2  # longer ones name a symbol
_CLOCK_STEPS = 50  # each one is sent to every page


def actions(board: Board) -> dict[Press, Action]:
    buttons = {f"choice-{index}": action for index, (_, action) in enumerate(board.news.buttons)}
    if board.own_up:
        buttons |= {f"seat-{player.seat}": partial(board.own_up, player.seat) for player in board.standings}
    if board.undo:
        buttons["undo"] = board.undo
    about = _about(board)
    return {Press(button, about): action for button, action in buttons.items()}


class Sheets:
    """Remembers the last sheet's cards, so that each is compressed once."""

    def __init__(self) -> None:
        self._cards: dict[int, tuple[Image, bytes]] = {}  # the entry holds the image, so its id is not reused
        self._pictures: dict[str, bytes] = {}

    def of(self, board: Board, notice: str) -> Sheet:
        self._pictures = {}
        self._cards = {
            id(card): self._cards.get(id(card)) or (card, encode_jpeg(brightened(card)))
            for card in board.cards
        }
        shown = {
            "about": _about(board),
            "heading": board.heading,
            "players": [self._player(player, board.own_up is not None) for player in board.standings],
            "news": self._news(board),
            "undo": "undo" if board.undo else None,
            "notice": notice or board.warning,
        }
        return Sheet(shown, self._pictures, tuple(actions(board)))

    def _player(self, player: Standing, asked: bool) -> dict[str, Any]:
        colour = (
            theme.BAD if player.mark == "lock" else theme.GOLD if player.mark else theme.SEATS[player.seat]
        )
        return {
            "name": player.name,
            "score": player.score,
            "note": player.note,
            "lit": player.lit,
            "mark": self._mark(player.mark or str(player.seat + 1), theme.NIGHT, colour),
            "button": f"seat-{player.seat}" if asked else None,
        }

    def _news(self, board: Board) -> dict[str, Any]:
        news = board.news
        plain = news.colour == theme.PANEL
        return {
            "headline": news.headline,
            "detail": news.detail,
            "advice": news.advice,
            "fill": None if plain else _css(news.colour),
            "ink": _css(theme.ink_on(news.colour)),
            "mark": self._mark(news.mark, theme.GOLD if plain else news.colour, theme.NIGHT),
            "clock": round((news.clock or 0) * _CLOCK_STEPS) / _CLOCK_STEPS,
            "cards": [self._named(self._cards[id(card)][1]) for card in board.cards],
            "choices": [
                {"label": label, "button": f"choice-{index}"} for index, (label, _) in enumerate(news.buttons)
            ],
        }

    def _mark(self, name: str, ink: Colour, fill: Colour) -> dict[str, str]:
        if len(name) <= _LONGEST_TEXT_MARK:
            return {"text": name, "ink": _css(ink), "fill": _css(fill)}
        return {"picture": self._named(_drawn(name, ink, fill)), "fill": _css(fill)}

    def _named(self, jpeg: bytes) -> str:
        name = f"{_digest(jpeg)}.jpg"
        self._pictures[name] = jpeg
        return name


def _about(board: Board) -> str:
    """Changes whenever a button would mean something else, and not as the clock runs."""
    news, scores = board.news, [player.score for player in board.standings]
    return _digest(
        ascii([board.heading, news.headline, [label for label, _ in news.buttons], scores]).encode()
    )


@lru_cache(maxsize=64)
def _drawn(name: str, ink: Colour, fill: Colour) -> bytes:
    canvas = Canvas((_MARK_PIXELS, _MARK_PIXELS))
    canvas.surface.fill(fill)
    symbol(canvas, name, canvas.rect.center, 0.29 * canvas.rect.w, ink)
    return encode_jpeg(canvas.image(), 95)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _css(colour: Colour) -> str:
    return "#" + bytes(colour[:3]).hex()
