"""The command, on a laptop whose webcam sees a picture: `with_webcam.py PICTURE SCREEN.json ARGUMENT...`.

What the window says, and where its buttons are, is kept in the JSON file for a test to read.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from referee import cli
from referee.sources import live
from referee.window.toolkit.app import App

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


def draw_and_tell(app):
    draw(app)
    canvas, part = app.canvas, Path(f"{screen}.part")
    buttons = [
        (spot.label, [round(side * canvas.scale) for side in spot.rect.center]) for spot in canvas.spots
    ]
    part.write_text(json.dumps({"text": "\n".join(canvas.texts), "buttons": buttons}))
    part.replace(screen)


live.open_camera, App.draw = lambda number: Webcam(), draw_and_tell
sys.exit(cli.main(arguments))
