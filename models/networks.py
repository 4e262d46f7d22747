"""Runs the four ONNX models. docs/models.md is their model card."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from models.arrays import Floats, Image
from rules.errors import InputError

WEIGHTS = Path(__file__).parent / "weights"
CORE = 0.72  # the finder marks this much of each card, so that touching cards stay apart
STOREY = 22  # pixels up one storey, where the tower model is at its best
STRIDE = 32  # the U-Nets' input sides are multiples of this
CROP = 64  # the side of the reader's input
FEATURES = 123  # the length of its output
_BATCH = 16  # bounds the reader's memory
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)  # as in `light_of`, with which the U-Nets begin


@dataclass(frozen=True)
class Features:
    """What the reader saw: one row a crop, in columns that the properties name."""

    rows: Floats

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def kind(self) -> Floats:
        """Unit vectors, near each other for the same symbol in any number or colour."""
        return self.rows[:, :48]

    @property
    def face(self) -> Floats:
        """Unit vectors, near each other for the same symbol in the same number."""
        return self.rows[:, 48:96]

    @property
    def count(self) -> Floats:
        """Logits for one to five symbols."""
        return self.rows[:, 96:101]

    @property
    def up_to_three(self) -> Floats:
        """Log chances for one to three symbols, where there can be no more."""
        logits = self.count[:, :3]
        return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))

    @property
    def colour(self) -> Floats:
        """Unit vectors, near each other for the same colour in any light."""
        return self.rows[:, 101:117]

    @property
    def tone(self) -> Floats:
        """The colour as printed: blue, green and red, 0-1."""
        return self.rows[:, 117:120]

    @property
    def faults(self) -> Floats:
        """Logits for "no card", "covered" and "glare"."""
        return self.rows[:, 120:123]


@cache
def _manifest() -> Any:
    return json.loads((WEIGHTS / "manifest.json").read_text())


def checksum(name: str) -> str:
    return str(_manifest()["sha256"][name])


def threshold(name: str) -> float:
    """A limit on one of the models' outputs. It belongs to the weights, so it ships beside them."""
    return float(_manifest()["thresholds"][name]["value"])


@cache
def _session(name: str) -> Any:
    try:
        import onnxruntime
    except ImportError as error:
        raise InputError(
            f"onnxruntime did not load ({error}). "
            "On Windows, install the current Microsoft Visual C++ Redistributable."
        ) from None
    onnxruntime.disable_telemetry_events()  # on Windows the variable in __init__.py does nothing
    path = WEIGHTS / f"{name}.onnx"
    weights = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(weights).hexdigest() != checksum(name):
        raise InputError(f"{path} is missing or damaged: install the program again")
    options = onnxruntime.SessionOptions()
    # Spare threads spin, which heats a laptop and makes models this small no faster.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it is planned anew for each size of input, and ours keep changing
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def load() -> None:
    """Load the models now, rather than at their first use."""
    for name in ("finder", "hands", "reader", "tower"):
        _session(name)


def _planar(batch: Image) -> Floats:
    """OpenCV takes the colours apart quicker than a transposed copy does."""
    return np.array([cv2.split(picture) for picture in batch], np.float32)


def finder_inputs(picture: Image) -> dict[str, Floats]:
    logs = cv2.LUT(cv2.vconcat(cv2.split(picture)), _LOG)
    return {"log_picture": logs.reshape(1, 3, *picture.shape[:2])}


def run_finder(picture: Image) -> Floats:
    """Logit maps at half size: a card's core, and whether it has four corners."""
    return np.asarray(_session("finder").run(None, finder_inputs(picture))[0][0])


def hand_inputs(picture: Image, before: Image) -> dict[str, Floats]:
    pair = {"log_picture": picture, "log_before": before}
    planes = {name: cv2.LUT(cv2.vconcat(cv2.split(pixels)), _LOG) for name, pixels in pair.items()}
    return {name: logs.reshape(1, 3, *picture.shape[:2]) for name, logs in planes.items()}


def run_hands(picture: Image, before: Image) -> Floats:
    """Logit maps at half size: arms, pointing fingertips, and any hand's tip."""
    return np.asarray(_session("hands").run(None, hand_inputs(picture, before))[0][0])


def run_tower(picture: Image) -> Floats:
    """Maps at half size: logits for a storey's walls, its ceiling and the pile, and log(size / STOREY)."""
    return np.asarray(_session("tower").run(None, {"picture": _planar(picture[None])})[0][0])


def reader_inputs(crops: list[Image]) -> dict[str, Floats]:
    return {"picture": _planar(np.stack(crops))}


def run_reader(crops: list[Image]) -> Features:
    batches = [
        np.hstack(_session("reader").run(None, reader_inputs(crops[i : i + _BATCH])))
        for i in range(0, len(crops), _BATCH)
    ]
    return Features(np.vstack(batches) if batches else np.empty((0, FEATURES), np.float32))
