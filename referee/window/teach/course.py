"""What the screens of one teaching share."""

from dataclasses import dataclass

from calibration.teaching.draft import Draft
from calibration.teaching.lesson import Lesson
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.screen import Screen
from rules.faces import GameFaces


@dataclass(frozen=True)
class Course:
    draft: Draft
    first: Screen  # the lowest of them
    play: Action | None  # starts a game, unless one lies under them
    trial: bool  # whether the saved deck is tried out first
    from_layouts: bool = False

    @property
    def faces(self) -> GameFaces:
        return self.draft.faces

    @property
    def lesson(self) -> Lesson:
        return self.draft.layouts if self.from_layouts else self.draft.spread

    def leave(self, to_play: bool) -> None:
        app = self.first.app
        while self.first in app.screens:
            app.pop()
        if to_play and self.play:
            self.play()
