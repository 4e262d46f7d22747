"""Questions that hold a game up. The phones show them too, so that nobody has to walk to the laptop."""

from collections.abc import Callable
from functools import partial

from referee.window.toolkit.app import App
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.layout import Board
from referee.window.toolkit.popups import Menu, Prompt
from referee.words.catalogue import say
from rules.errors import InputError


class NumberPrompt(Prompt):
    """With the board that lies `behind` it, it is asked on the phones too."""

    def __init__(
        self,
        app: App,
        question: str,
        accept: Callable[[int], object],
        text: str = "",
        behind: Callable[[], Board] | None = None,
    ) -> None:
        def check(typed: str) -> None:
            if not typed.isdecimal():
                raise InputError(say("Type a whole number."))
            accept(int(typed))

        super().__init__(app, question, check, text, limit=3)
        self._asked, self._take, self._behind = question, accept, behind

    def board(self) -> Board | None:
        if self._behind is None:
            return None
        game = self._behind()
        return Board(
            game.heading,
            game.standings,
            News(self._asked, mark="?"),
            position=self,
            buttons=[(say("Back to the game"), self.dismiss)],
            number=lambda number: self.choose(partial(self._take, number)),
        )


class LooseEnds(Menu):
    """Asks whether to end a game in which something is still waiting. A phone can settle it meanwhile."""

    def __init__(
        self,
        app: App,
        question: str,
        settle: tuple[str, Action],
        end: tuple[str, Action],
        behind: Callable[[], Board],
    ) -> None:
        super().__init__(app, [(question, None), settle, end], chosen=1)
        self._asked, self._end, self._behind = question, end, behind

    def board(self) -> Board:
        game, (label, end) = self._behind(), self._end
        return Board(
            game.heading,
            game.standings,
            News(self._asked, mark="?"),
            position=self,
            buttons=[(label, partial(self.choose, end)), (say("Back to the game"), self.dismiss)],
            waiting=game.waiting,
        )
