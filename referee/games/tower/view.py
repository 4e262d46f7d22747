"""A game of Kaartenhuis at one moment, for showing."""

from dataclasses import dataclass

from models.arrays import Box
from referee.games.tower.events import Question
from referee.play.clips import Clip
from referee.play.session import GameView
from rules.tower.game import TowerGame
from vision.steady.trouble import Trouble
from vision.tower.watcher import Obstacle


@dataclass(frozen=True)
class Portrait:
    """The picture of a tower at its tallest."""

    jpeg: bytes
    height: int
    round_number: int
    box: Box | None


@dataclass(frozen=True)
class TowerView(GameView):
    game: TowerGame
    question: Question | None
    measured: int  # storeys
    trouble: Trouble | Obstacle | None
    fit_warning: int | None  # how many storeys fit in the picture, once the tower comes near that
    tower_box: Box | None  # around what stands
    standing: float  # from 0 to 1: how much of its three seconds a new storey has stood
    collapse_clip: Clip
    tallest: Portrait | None  # that was seen and still counts; of equals, the first
