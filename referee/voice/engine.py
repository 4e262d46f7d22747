"""The system's speech engine, behind a process of its own."""

import contextlib
import json
import subprocess
import sys
import tempfile
import threading
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from referee.words.catalogue import LANGUAGES
from rules.errors import InputError

_PATIENCE = 15.0  # seconds after which an engine counts as stuck
_PUNCTUATION = ".,:!?'-"
_HOW_TO_GET_ONE = {
    "darwin": "add one in System Settings, Accessibility, Spoken Content",
    "win32": "add one in Settings, Time & language, Speech",
}.get(sys.platform, "install espeak-ng, for instance with `sudo apt install espeak-ng`")


def plain(text: str) -> str:
    """Engines obey markup such as <rate/>, [[volm 0]] and control characters, and a name may hold any."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in _PUNCTUATION else " " for c in text)
    return " ".join("".join(kept).split())


class Engine:
    """`voices` and `render` wait for the engine, and raise InputError if it is absent, stuck or broken."""

    def __init__(self) -> None:
        """Raises InputError."""
        self._voices: dict[str, str] | None = None
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="referee-voice-", ignore_cleanup_errors=True)
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("worker.py"), self._folder.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise InputError(f"the voice cannot be started: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout

    def voices(self) -> dict[str, str]:
        """Their names, by language."""
        if self._voices is None:
            with self._guarded():
                self._voices = json.loads(self._answers.readline())
        return self._voices

    def render(self, text: str, language: str) -> bytes:
        """A WAV or AIFF file. Empty if there is nothing to say, or no voice for this language."""
        if language not in self.voices() or not (text := plain(text)):
            return b""
        with self._guarded():
            self._requests.write(json.dumps([language, text]).encode() + b"\n")
            self._requests.flush()
            return self._answers.read(int(self._answers.readline()))

    def close(self) -> None:
        """From any thread: one that waits for the engine then gets its InputError."""
        self._process.kill()
        self._process.wait()
        for pipe in (self._requests, self._answers):
            with contextlib.suppress(OSError):
                pipe.close()
        self._folder.cleanup()

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        watchdog = threading.Timer(_PATIENCE, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            yield
        except (OSError, ValueError):
            raise InputError(f"no voice works, so games use sounds only; {_HOW_TO_GET_ONE}") from None
        finally:
            watchdog.cancel()


def describe_voice() -> str:
    """For `doctor`. Raises InputError."""
    with contextlib.closing(Engine()) as engine:
        return "\n".join(
            f"{language}: {engine.voices()[language]}"
            if engine.render("1", language)
            else f"{language}: none, so games use sounds only; {_HOW_TO_GET_ONE}"
            for language in LANGUAGES
        )
