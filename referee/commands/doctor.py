"""Report on everything that a game needs."""

import argparse
import contextlib
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version

import cv2
import pygame
import segno

from calibration.decks.library import BUILTIN, list_decks, load_deck
from calibration.files import home
from models import networks
from referee.commands import options
from referee.games.hands_up.demo import sample_table
from referee.phone.network import Listen, local_address
from referee.phone.phones import Phones
from referee.phone.role import Role
from referee.sources.camera import Camera
from referee.sources.devices import list_cameras
from referee.sources.names import PHONE, Source, source_name
from referee.sources.status import Status
from referee.voice.engine import describe_voice
from referee.window.toolkit.app import open_display
from referee.window.toolkit.sounds import Sounds
from rules.errors import InputError
from vision.cards.reading import read_table

_LONGEST_OPENING, _LONGEST_SCANNING, _MEASURING = 15.0, 120.0, 1.5  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_listen(parser)


def run(args: argparse.Namespace) -> int:
    checks: dict[str, Callable[[], str]] = {
        "Versions": _versions,
        "Cameras": lambda: _cameras(args.source, args.listen),
        "Phones": lambda: (
            f"can reach this laptop at {args.listen or local_address()}, if no firewall stops them"
        ),
        "Display": _display,
        "Sound": _sound,
        "Voice": describe_voice,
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


def _cameras(source: Source | None, listen: Listen | None) -> str:
    names = list_cameras()
    # With none listed, the first is tried all the same.
    sources = (sorted(names) or [0]) if source is None else [source]
    with contextlib.closing(Phones(listen)) as phones:
        return "\n".join(
            _camera(each, names.get(each) if isinstance(each, int) else None, phones) for each in sources
        )


def _camera(source: Source, known_as: str | None, phones: Phones) -> str:
    name = f"{source_name(source)} ({known_as})" if known_as else source_name(source)
    camera, patience = Camera(source, phone=phones.open_camera), _LONGEST_OPENING
    camera.start()
    try:
        if source == PHONE:
            patience = _LONGEST_SCANNING
            segno.make_qr(phones.address(Role.CAMERA)).terminal(sys.stderr, compact=True)
        while camera.status in (Status.OPENING, Status.NO_PHONE) and camera.now() < patience:
            time.sleep(0.05)
        if camera.status.usable:
            time.sleep(_MEASURING)
            camera.poll()
        if camera.status is Status.NO_PHONE:
            return f"PROBLEM: {name}: none arrived; it is on another network, or a firewall is in the way"
        if not (camera.frame and camera.live and camera.status is Status.LIVE):
            return f"PROBLEM: {name}: {camera.status.value}"
        height, width = camera.frame.image.shape[:2]
        return f"{name}: {width} x {height}, {camera.live.fps:.0f} frames a second measured"
    finally:
        camera.stop()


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
