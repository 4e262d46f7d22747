"""Renders a model's training set into a folder."""

import argparse
from pathlib import Path

import cv2

from models.synthetic.cutouts import Photographs
from models.training import finder_data, reader_data

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=("finder", "reader"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("decks", type=int)
    parser.add_argument("--hands", type=Path, required=True, help="cut-out hands, with hands.csv")
    parser.add_argument("--surfaces", type=Path, required=True, help="JPEG textures")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    render = finder_data.render if arguments.model == "finder" else reader_data.render
    render(arguments.folder, arguments.decks, Photographs.load(arguments.hands, arguments.surfaces))
