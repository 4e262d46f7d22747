"""Report on everything that a game needs."""

import argparse
import contextlib
import platform
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version

import cv2
import pygame

from calibration.decks.library import BUILTIN, list_decks, load_deck
from calibration.files import home
from models import networks
from referee.commands import options
from referee.games.hands_up.demo import sample_table
from referee.sources.capture import list_cameras
from referee.sources.live import LiveSource, Status
from referee.sources.names import Source
from referee.window.toolkit.app import open_display
from referee.window.toolkit.sounds import Sounds
from rules.errors import InputError
from vision.cards.reading import read_table

_LONGEST_OPENING, _MEASURING = 10.0, 1.5  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)


def run(args: argparse.Namespace) -> int:
    checks: dict[str, Callable[[], str]] = {
        "Versions": _versions,
        "Cameras": lambda: _cameras(args.source),
        "Display": _display,
        "Sound": _sound,
        "Models": _models,
        "Decks": lambda: ", ".join(list_decks()),
        "Files": _files,
    }
    for name, check in checks.items():
        try:
            finding = check()
        except InputError as error:
            finding = f"PROBLEM: {error}"
        print(f"{name:10}{finding}".replace("\n", f"\n{'':10}"), flush=True)
    return 0


def _versions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("table-referee", "onnxruntime", "pygame-ce"))
    return (
        f"{packages}, OpenCV {cv2.__version__}\nPython {platform.python_version()} on {platform.platform()}"
    )


def _cameras(source: Source | None) -> str:
    # With none found, trying the first tells whether it is absent or forbidden.
    return "\n".join(map(_camera, (list_cameras() or [0]) if source is None else [source]))


def _camera(source: Source) -> str:
    with contextlib.closing(LiveSource(source)) as camera:
        while camera.status is Status.OPENING and camera.now() < _LONGEST_OPENING:
            time.sleep(0.05)
        if not camera.status.usable:
            return f"PROBLEM: {camera.name}: {camera.status.value}"
        time.sleep(_MEASURING)
        frame = camera.poll()
        if frame is None or camera.status is not Status.LIVE:
            return f"PROBLEM: {camera.name}: {camera.status.value}"
        height, width = frame.image.shape[:2]
        return f"{camera.name}: {width} x {height}, {camera.fps:.0f} frames a second measured"


def _display() -> str:
    driver = open_display()
    sizes = ", ".join(f"{width} x {height}" for width, height in pygame.display.get_desktop_sizes())
    pygame.display.quit()
    return f"{driver}, {sizes}"


def _sound() -> str:
    with contextlib.closing(Sounds()) as sounds:
        return "available" if sounds.available else "no device; games are played in silence"


def _models() -> str:
    networks.load()
    recogniser, table = load_deck(BUILTIN).recogniser, sample_table(0)
    started = time.perf_counter()
    sure = sum(seen.sure for seen in read_table(table, recogniser))
    return f"loaded; sure of {sure} of 12 simulated cards in {1000 * (time.perf_counter() - started):.0f} ms"


def _files() -> str:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home(), buffering=0) as file:
            file.write(b"\0")
    except OSError as error:
        raise InputError(f"{home()}: cannot be written: {error.strerror}; nothing will be saved") from None
    return f"decks, settings and games are kept in {home()}"
