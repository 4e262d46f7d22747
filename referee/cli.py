"""The command line. Each command is a module in `referee.commands`, imported only when it is used."""

import argparse
import ctypes
import errno
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NoReturn

from referee.sources.addresses import SCHEME, shown
from referee.words.complaints import complain
from rules.errors import InputError

COMMANDS = {
    "play": "referee a game with the camera (the default)",
    "demo": "play on a simulated table, with no cards or camera",
    "tower": "keep the score of Kaartenhuis",
    "teach": "teach the referee your own deck",
    "decks": "list, share and remove taught decks",
    "print": "make a PDF of the built-in deck to print and cut",
    "scan": "list the cards and valid claims in photos",
    "judge": "judge claims given as text",
    "replay": "referee a recorded game or any video, with no window",
    "doctor": "check the cameras, screen, sound, models and folders",
}
_IN_A_WINDOW, _OPEN_NONE = ("play", "demo", "tower"), ("-h", "--help", "--save-table")
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # what a shell reports for these signals
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS)
_ADDRESS = re.compile(rf"(?:{SCHEME}|[^\s:']+:\S*@|[^\s']+\?)\S*[^\s']")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse repeats what it cannot place, such as an address after a mistyped flag."""
        super().error(_ADDRESS.sub(lambda address: shown(address[0]), message))


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that cannot show Łukasz
    try:
        try:
            return _run(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()
    except InputError as error:
        complain(error)
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        return _output_failed(error)


def _output_failed(error: OSError) -> int:
    """Every other file turns its faults into an InputError where it is used."""
    if not (_is_closed_pipe(error) or (error.errno in _DISK_FAULTS and error.filename is None)):
        raise error
    # Python flushes again as it exits, and would complain a second time.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if _is_closed_pipe(error):
        return _BROKEN_PIPE
    complain(f"the output cannot be written: {error.strerror}")
    return 2


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def keep_freed_memory() -> None:
    """glibc hands each freed frame back to the system, and then pays to have it mapped again."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def _run(arguments: list[str]) -> int:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["play", *arguments]
    parser = _Parser(
        prog="referee",
        description="A webcam referee for the card games SET, Hands Up! and Kaartenhuis.",
        epilog="`referee COMMAND --help` gives a command's options.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()
    }
    if arguments[0] not in COMMANDS:
        parser.parse_args(arguments[:1])  # exits, unless it is --version
        from importlib.metadata import version

        print(f"table-referee {version('table-referee')}")
        return 0
    # Extra threads only spin on our small arrays. These are read when the libraries load.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    keep_freed_memory()
    with _window_for(arguments):
        command = importlib.import_module(f"referee.commands.{arguments[0]}")
        command.add_arguments(parsers[arguments[0]])
        args = parsers[arguments[0]].parse_args(arguments[1:])
        if opencv := sys.modules.get("cv2"):
            opencv.setNumThreads(1)
        return int(command.run(args))


def _window_for(arguments: list[str]) -> AbstractContextManager[None]:
    """A command's flags are known only once it has loaded, and its window must not wait for that."""
    if arguments[0] not in _IN_A_WINDOW or any(given.startswith(_OPEN_NONE) for given in arguments):
        return nullcontext()
    from referee.window.toolkit.display import early_window

    return early_window()
