"""Renders a model's training set into a folder."""

import argparse
from pathlib import Path

import cv2

from models.synthetic.cutouts import Photographs
from models.training import finder_data, reader_data, tower_data

_SETS = {
    "scenes": finder_data.PLAIN.render,
    "busy": finder_data.BUSY.render,
    "close": finder_data.CLOSE.render,
    "arms": finder_data.render_arms,
    "crops": reader_data.render,
    "towers": tower_data.render,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=_SETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("size", type=int, help="how many decks, arms or rooms")
    parser.add_argument("--hands", type=Path, required=True, help="cut-out hands, with hands.csv")
    parser.add_argument("--surfaces", type=Path, required=True, help="JPEG textures")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    _SETS[arguments.set](
        arguments.folder, arguments.size, Photographs.load(arguments.hands, arguments.surfaces)
    )
