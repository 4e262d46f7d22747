"""The command, on a laptop whose webcam sees a picture: its arguments follow PICTURE and SCREEN.json.

What the window says, and where its buttons are, is kept in the JSON file for a test to read.
"""

import json
import sys
import time
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from calibration.decks import deck
from referee import cli
from referee.sources import live
from referee.window.teach.questions import QuestionScreen
from referee.window.toolkit.app import App
from tests.referee.games.hands_up.evening import builtin
from vision.cards.reading import read_shapes

picture, screen, *arguments = sys.argv[1:]
draw = App.draw


class Webcam:
    """It shows whatever the file holds now. A picture with no grain at all would count as frozen."""

    def __init__(self):
        self._rng, self._written = np.random.default_rng(0), None

    def read(self):
        time.sleep(0.1)
        if self._written != (written := Path(picture).stat().st_mtime_ns):
            self._written, self._image = written, cv2.imread(picture)
        image = self._image.copy()
        image[::4, ::4] ^= self._rng.integers(0, 2, image[::4, ::4].shape, np.uint8)
        return True, image

    def release(self):
        pass


@cache
def face(close_up):
    """A family knows its cards when it sees them. They bear our own art."""
    return str(read_shapes(close_up.picture, [close_up.shape], builtin().recogniser)[0].card)


def draw_and_tell(app):
    draw(app)
    canvas, part, top = app.canvas, Path(f"{screen}.part"), app.screens[-1]
    question = top.interview.question if isinstance(top, QuestionScreen) else None
    offered = enumerate(question.offered if question else (), 1)
    faces = {f"card {number}": face(card.close_up) for number, card in offered}
    buttons = [
        (faces.get(spot.label, spot.label), [round(side * canvas.scale) for side in spot.rect.center])
        for spot in canvas.spots
    ]
    part.write_text(json.dumps({"text": "\n".join(canvas.texts), "buttons": buttons}))
    part.replace(screen)


live.open_camera, App.draw = lambda number: Webcam(), draw_and_tell
deck._VIEW_BUDGET = 260  # a quicker lesson
sys.exit(cli.main(arguments))
