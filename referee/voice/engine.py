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

from referee.words.catalogue import later, say
from rules.errors import InputError

_PATIENCE = 15.0  # seconds after which an engine counts as stuck
_PUNCTUATION = ".,:!?'-"
_HOW_TO_GET_ONE = {
    "darwin": later("add one in System Settings, Accessibility, Spoken Content"),
    "win32": later("add one in Settings, Time & language, Speech"),
}
_HOW_TO_GET_ESPEAK = later("install espeak-ng, for instance with `sudo apt install espeak-ng`")


class VoiceError(InputError):
    """Something cannot be said. The message is for players, and `detail` for `doctor`."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message.format(remedy=say(_HOW_TO_GET_ONE.get(sys.platform, _HOW_TO_GET_ESPEAK))))
        self.detail = detail


class NoEngineError(VoiceError):
    """Nothing at all can be said."""

    def __init__(self, detail: str) -> None:
        super().__init__(say("no voice works, so games use sounds only; {remedy}"), detail)


class NoVoiceError(VoiceError):
    def __init__(self) -> None:
        super().__init__(say("there is no voice for this language, so games use sounds only; {remedy}"))


def plain(text: str) -> str:
    """Engines obey markup such as <rate/>, [[volm 0]] and control characters, and a name may hold any."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in _PUNCTUATION else " " for c in text)
    return " ".join("".join(kept).split())


class Engine:
    """`voices` and `render` wait for the engine, and raise VoiceError."""

    def __init__(self) -> None:
        """Raises NoEngineError."""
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
            raise NoEngineError(f"it cannot be started: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout

    def voices(self) -> dict[str, str]:
        """Their names, by language."""
        if self._voices is None:
            with self._guarded():
                answer = json.loads(self._answers.readline())
            if "error" in answer:
                raise NoEngineError(answer["error"])
            self._voices = answer["voices"]
        return self._voices

    def render(self, text: str, language: str) -> bytes:
        """A WAV or AIFF file. Empty if there is nothing to say."""
        if language not in self.voices():
            raise NoVoiceError
        if not (text := plain(text)):
            return b""
        with self._guarded():
            self._requests.write(json.dumps([language, text]).encode() + b"\n")
            self._requests.flush()
            answer = json.loads(self._answers.readline())
            sound = self._answers.read(answer.get("size", 0))
        if not sound:
            message = say("the voice for this language fails, so games use sounds only; {remedy}")
            raise VoiceError(message, answer.get("error", "it wrote an empty file"))
        return sound

    def close(self) -> None:
        """From any thread: one that waits for the engine then gets its NoEngineError."""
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
            raise NoEngineError("the engine stopped, or does not answer") from None
        finally:
            watchdog.cancel()
