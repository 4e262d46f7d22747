"""Turns lines of text into sound files. `engine.py` runs this file as a process of its own.

Speech engines want the main thread, print, and may hang or crash. Here none of that can touch a game.
It first writes a line of JSON with the voice for each language. Each line of JSON that it then reads, a
language and a text, is answered by a line of JSON with a size, and that many bytes. Any answer may be an
error instead.
"""

import contextlib
import json
import locale
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

_WORDS_A_MINUTE = 175
# Where a system has many voices for a language, these come first. A Mac's first ones are jokes.
_PLAIN_VOICES = re.compile(r"samantha|daniel|xander|(^|[/\\])(en|nl)$", re.IGNORECASE)
# The voices that are added in Windows' Settings, and then the older ones and those of other makers.
_WINDOWS_VOICES = (
    r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Speech_OneCore\Voices",
    r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Speech\Voices",
)
_LANGUAGE_BITS, _MAIN_COUNTRY = 0x3FF, 0x400  # of a Windows locale's number
_CREATE_FOR_WRITE = 3


class Voice(NamedTuple):
    name: str
    languages: list[str]  # such as "nl_BE" or "en-gb"
    handle: Any


class Sapi:
    """Windows. pyttsx3 would miss the voices added in Settings, and fail on a voice of several languages."""

    def __init__(self) -> None:
        import comtypes.client

        self._create, self._error = comtypes.client.CreateObject, comtypes.COMError

    def voices(self) -> Iterator[Voice]:
        for token in self._tokens():
            with contextlib.suppress(self._error, ValueError):  # a voice that does not say what it speaks
                numbers = [int(number, 16) for number in token.GetAttribute("Language").split(";") if number]
                usual = (number & _LANGUAGE_BITS | _MAIN_COUNTRY for number in numbers)
                yield Voice(token.GetDescription(), [locale.windows_locale.get(n, "") for n in usual], token)

    def write(self, voice: Voice, text: str, path: Path) -> None:
        speaker, stream = self._create("SAPI.SpVoice"), self._create("SAPI.SpFileStream")
        stream.Open(str(path), _CREATE_FOR_WRITE)
        try:
            speaker.Voice, speaker.AudioOutputStream = voice.handle, stream
            speaker.Speak(text)
        finally:
            stream.Close()

    def _tokens(self) -> Iterator[Any]:
        for key in _WINDOWS_VOICES:
            category = self._create("SAPI.SpObjectTokenCategory")
            with contextlib.suppress(self._error):  # this Windows has no such voices
                category.SetId(key, False)
                yield from category.EnumerateTokens()


class Pyttsx3:
    """macOS's own voices, or espeak."""

    def __init__(self) -> None:
        import pyttsx3

        self._engine = pyttsx3.Engine

    def voices(self) -> Iterator[Voice]:
        listed = self._engine().getProperty("voices")
        for voice in sorted(listed, key=lambda voice: not _PLAIN_VOICES.search(voice.id)):
            yield Voice(voice.name, list(map(str, voice.languages or ())), voice.id)

    def write(self, voice: Voice, text: str, path: Path) -> None:
        engine, idle, errors = self._engine(), threading.Event(), []
        idle.set()
        engine.connect("started-utterance", lambda **_: idle.clear())
        engine.connect("finished-utterance", lambda **_: idle.set())
        engine.connect("error", lambda exception, **_: errors.append(exception))
        engine.setProperty("voice", voice.handle)
        engine.setProperty("rate", _WORDS_A_MINUTE)
        engine.save_to_file(text, str(path))
        engine.runAndWait()
        idle.wait()  # with espeak, the call above returns before the file is written
        if errors:
            raise errors[0]


def by_language(voices: Iterator[Voice]) -> dict[str, list[Voice]]:
    found: dict[str, list[Voice]] = {}
    for voice in voices:
        for language in {re.split("[-_]", name.lower())[0] for name in voice.languages}:
            found.setdefault(language, []).append(voice)
    return found


def playable(sound: bytes) -> bytes:
    """macOS calls its plain samples "twos". SDL knows the very same ones only as "NONE"."""
    return re.sub(rb"(?s)\A(FORM....AIFC.*?COMM.{22})twos", rb"\1NONE", sound)


def render(system: Sapi | Pyttsx3, voices: list[Voice], text: str, path: Path) -> bytes:
    """With the first of these voices that works."""
    try:
        system.write(voices[0], text, path)
        return playable(path.read_bytes())
    except Exception:  # each engine raises kinds of its own
        if len(voices) == 1:
            raise
    finally:
        path.unlink(missing_ok=True)
    return render(system, voices[1:], text, path)


def answer(pipe: BinaryIO, sound: bytes = b"", **fields: object) -> None:
    pipe.write(json.dumps(fields).encode() + b"\n" + sound)
    pipe.flush()


@contextlib.contextmanager
def errors_answered(pipe: BinaryIO) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        answer(pipe, error=str(error) or repr(error))


def serve(pipe: BinaryIO, path: Path) -> None:
    system = Sapi() if sys.platform == "win32" else Pyttsx3()
    voices = by_language(system.voices())
    answer(pipe, voices={language: first.name for language, (first, *_) in voices.items()})
    for line in sys.stdin:
        language, text = json.loads(line)
        with errors_answered(pipe):
            sound = render(system, voices[language], text, path)
            answer(pipe, sound, size=len(sound))


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "wb") as answers, errors_answered(answers):
        os.dup2(2, 1)  # what an engine prints must not get among the answers
        serve(answers, Path(sys.argv[1], "line.aiff" if sys.platform == "darwin" else "line.wav"))
    shutil.rmtree(sys.argv[1], ignore_errors=True)  # the game does this too, unless it was killed
