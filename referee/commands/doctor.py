"""Report on everything that a game needs."""

import argparse
import contextlib
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import cv2
import pygame
import segno

from calibration.decks.library import BUILTIN, all_decks, deck_path, load_any_deck, load_deck
from calibration.files import home
from models import networks
from referee.commands import options
from referee.games.hands_up.demo import sample_table
from referee.phone.network import Listen, local_address
from referee.phone.phones import Phones
from referee.phone.role import Role
from referee.sources.camera import Camera
from referee.sources.devices import list_cameras, listing_problem
from referee.sources.names import PHONE, Source, parse_source, source_name
from referee.sources.status import Status
from referee.storage.players import load_players
from referee.storage.saves import games_folder, unfinished_games
from referee.storage.settings import load_settings
from referee.voice.engine import Engine, NoVoiceError, VoiceError
from referee.window.toolkit.app import open_display
from referee.window.toolkit.sounds import Sounds
from referee.window.toolkit.speech import load_line
from referee.words.catalogue import LANGUAGES
from rules.errors import InputError
from vision.cards.reading import read_table

_LONGEST_OPENING, _LONGEST_SCANNING, _MEASURING = 15.0, 120.0, 1.5  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_listen(parser)


def run(args: argparse.Namespace) -> int:
    settings, warning = load_settings()
    checks: dict[str, Callable[[], str]] = {
        "Versions": _versions,
        "Cameras": lambda: _cameras(args.source, settings.source, args.listen),
        "Phones": lambda: (
            f"can reach this laptop at {args.listen or local_address()}, if no firewall stops them"
        ),
        "Display": _display,
        "Sound": _sound,
        "Voice": _voice,
        "Models": _models,
        "Decks": _decks,
        "Files": _files,
        "Saved": lambda: _saved(warning),
    }
    for name, check in checks.items():
        print(f"{name:10}{_finding(check)}".replace("\n", f"\n{'':10}"), flush=True)
    return 0


def _finding(check: Callable[[], str], label: str = "") -> str:
    try:
        return label + check()
    except VoiceError as error:
        return f"PROBLEM: {label}{error} ({error.detail})"
    except InputError as error:
        return f"PROBLEM: {label}{error}"
    except Exception as error:  # the other checks may tell why
        return f"PROBLEM: {label}{error!r}"


def _versions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("table-referee", "onnxruntime", "pygame-ce"))
    return (
        f"{packages}, OpenCV {cv2.__version__}\nPython {platform.python_version()} on {platform.platform()}"
    )


def _cameras(source: Source | None, remembered: str | None, listen: Listen | None) -> str:
    names = list_cameras()
    # With none listed, the first is tried all the same.
    sources = [*(sorted(names) or [0]), *_unlisted(remembered)] if source is None else [source]
    findings = [f"PROBLEM: {problem}"] if (problem := listing_problem()) else []
    with contextlib.closing(Phones(listen)) as phones:
        for each in sources:
            known_as = names.get(each) if isinstance(each, int) else None
            findings.append(_finding(partial(_camera, each, known_as, phones)))
    return "\n".join(findings)


def _unlisted(remembered: str | None) -> list[Source]:
    """The stream or video that the window would open."""
    source = parse_source(remembered or PHONE)
    return [] if isinstance(source, int) or source == PHONE else [source]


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
        if not sounds.available:
            raise InputError(f"no device, so games are played in silence ({sounds.problem})")
    return "available"


def _voice() -> str:
    with contextlib.closing(Engine()) as engine, contextlib.closing(Sounds()) as sounds:
        engine.voices()
        return "\n".join(_finding(partial(_line, engine, sounds, code), f"{code}: ") for code in LANGUAGES)


def _line(engine: Engine, sounds: Sounds, language: str) -> str:
    """A line goes the whole way that it goes in a game, but is not played."""
    try:
        sound = engine.render("1 2 3", language)
    except NoVoiceError as error:
        return str(error)  # it matters only to those who play in that language
    if sounds.available:
        load_line(sound)
    return engine.voices()[language]


def _decks() -> str:
    def opened(name: str) -> str:
        return f"{len(load_any_deck(name).examples)} examples"

    return "\n".join(_finding(partial(opened, name), f"{name}: ") for name in all_decks())


def _models() -> str:
    networks.load()
    recogniser, table = load_deck(BUILTIN).recogniser, sample_table(0)
    started = time.perf_counter()
    sure = sum(seen.sure for seen in read_table(table, recogniser))
    return f"loaded; sure of {sure} of 12 simulated cards in {1000 * (time.perf_counter() - started):.0f} ms"


def _files() -> str:
    for folder in (home(), *filter(Path.exists, (games_folder(), deck_path(BUILTIN).parent))):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"\0")
        except OSError as error:
            raise InputError(
                f"{folder}: cannot be written: {error.strerror}; nothing is saved there"
            ) from None
    return f"decks, settings and games are kept in {home()}"


def _saved(about_settings: str | None) -> str:
    games, warnings = unfinished_games()
    problems = [
        f"PROBLEM: {warning}" for warning in (about_settings, load_players()[1], *warnings) if warning
    ]
    aside = [path for depth in range(3) for path in sorted(home().glob("*/" * depth + "*.damaged*"))]
    notes = [f"{path}: was damaged, and is set aside" for path in aside]
    return "\n".join([f"unfinished games: {len(games)}", *problems, *notes])
