"""The first step of the guide: a good picture of the table."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from pygame import FRect as Rect

from calibration.advice import Advice
from calibration.teaching.stillness import Stillness
from referee.games.interface import Game
from referee.lobby.preparation import Preparation
from referee.play.keys import Key
from referee.sources.aim import Aim
from referee.sources.status import Status
from referee.window.screens.stage import outline
from referee.window.screens.stands import draw_stands
from referee.window.screens.steps import HEADER, draw_header
from referee.window.toolkit import theme
from referee.window.toolkit.band import News, band
from referee.window.toolkit.canvas import Action, Canvas
from referee.window.toolkit.layout import Layout
from referee.window.toolkit.picture import Viewport, status_banner
from referee.window.toolkit.screen import Bindings, Screen
from referee.words.advice import view_text
from referee.words.catalogue import say

_STANDS = 300  # their width


class PictureStep(Screen):
    """If it knows the cards in view as those of one of the `games`, it offers to `play` that at once."""

    def __init__(
        self,
        chosen: Preparation,
        go_on: Action,
        games: Collection[Game] = (),
        play: Callable[[Game], object] | None = None,
    ) -> None:
        super().__init__(chosen.app)
        self._chosen, self._go_on, self._games, self._play = chosen, go_on, games, play
        self._viewport, self._stillness, self._aim = Viewport(), Stillness(), Aim()

    def update(self) -> None:
        self._chosen.tend_camera()
        camera = self.app.camera
        if not camera.status.usable:
            self._aim = Aim()
        elif (frame := camera.fresh) and self._stillness.see(frame.t, frame.image):
            self._aim.look(frame.image, self.app.settings.area)

    def bindings(self) -> Bindings:
        chosen = self._chosen
        return {
            **{Key(("return", "space"), "Enter"): action for _, action in self._news().buttons},
            Key(("p",), "P"): chosen.use_phone,
            Key(("c",), "C"): chosen.set_up_camera,
            Key(("d",), "D"): chosen.demo,
            Key(("escape",), "Esc"): self.app.pop,
        }

    def draw(self, canvas: Canvas) -> None:
        camera, below = self.app.camera, Layout.of(canvas.rect).band
        draw_header(canvas, say("Point the camera at the table"), 1)
        picture = Rect(28, HEADER, below.w - _STANDS - 72, below.y - HEADER - 16)
        canvas.panel(picture, theme.PANEL, 0)
        self._viewport.draw(canvas, camera.frame.image if camera.frame else None, picture)
        status_banner(canvas, camera, picture)
        for shape, spoilt in self._aim.cards:
            outline(canvas, self._viewport, shape, *((theme.UNSURE, "!") if spoilt else (theme.GOOD, "")))
        draw_stands(canvas, Rect(picture.right + 16, picture.y, _STANDS, picture.h), side_view=False)
        band(canvas, below, self._news(), radius=0)

    def _news(self) -> News:
        chosen, status = self._chosen, self.app.camera.status
        phone, other = (say("Use a phone"), chosen.use_phone), (say("Other camera…"), chosen.set_up_camera)
        if status is Status.OPENING:
            return News(say("Waiting for the camera…"), mark="camera", asides=[phone, other])
        if not status.usable:
            return News(
                say("No picture yet"),
                say("Any phone can be the camera. It needs no app."),
                mark="camera",
                buttons=[(say("Use a phone (Enter)"), chosen.use_phone)],
                asides=[other, (say("Demo"), chosen.demo), (say("Skip"), self._go_on)],
            )
        news = replace(self._advice(), buttons=[(say("Next (Enter)"), self._go_on)], asides=[phone, other])
        if self._play and (game := chosen.game_in_view) and game in self._games:
            return replace(
                news,
                detail=news.detail or say("These are the cards of {game}.", game=game.title),
                buttons=[(say("Play {game} (Enter)", game=game.title), partial(self._play, game))],
                asides=[(say("Other cards…"), self._go_on), phone, other],
            )
        return news

    def _advice(self) -> News:
        advice = self._aim.advice
        headline, _, detail = view_text(advice).partition(". ")
        news = News(headline.removesuffix("."), detail, mark="camera")
        if advice is None or advice[:1] == [Advice.NOTHING_FOUND]:
            return news
        return (
            replace(news, mark="!", colour=theme.UNSURE)
            if advice
            else replace(news, mark="tick", colour=theme.GOOD)
        )
