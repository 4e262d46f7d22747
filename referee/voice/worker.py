"""Turns lines of text into sound files. `engine.py` runs this file as a process of its own.

Speech engines want the main thread, print, and may hang or crash. Here none of that can touch a game.
It first writes a line of JSON with the voice for each language. Each line of JSON that it then reads, a
language and a text, is answered by a line with a number, and that many bytes.
"""

import json
import os
import re
import shutil
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO

_WORDS_A_MINUTE = 175
# Where a system has many voices for a language, these come first. A Mac's first ones are jokes.
_PLAIN_VOICES = re.compile(r"samantha|daniel|xander|(^|[/\\])(en|nl)$", re.IGNORECASE)


def voices_by_language(engine: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for voice in sorted(engine.getProperty("voices"), key=lambda voice: not _PLAIN_VOICES.search(voice.id)):
        for language in voice.languages or ():
            found.setdefault(re.split("[-_]", str(language).lower())[0], voice)
    return found


def render(engine: Any, voice: str, text: str, path: Path) -> bytes:
    idle = threading.Event()
    idle.set()
    engine.connect("started-utterance", lambda **_: idle.clear())
    engine.connect("finished-utterance", lambda **_: idle.set())
    engine.setProperty("voice", voice)
    engine.setProperty("rate", _WORDS_A_MINUTE)
    engine.save_to_file(text, str(path))
    engine.runAndWait()
    idle.wait()  # with espeak, the call above returns before the file is written
    sound = path.read_bytes() if path.exists() else b""
    path.unlink(missing_ok=True)
    return sound


def serve(answers: BinaryIO, path: Path) -> None:
    import pyttsx3

    voices = voices_by_language(pyttsx3.Engine())
    answers.write(json.dumps({language: voice.name for language, voice in voices.items()}).encode() + b"\n")
    answers.flush()
    for line in sys.stdin:
        language, text = json.loads(line)
        # A new one for each line: on Windows, a second `runAndWait` after saving a file never returns.
        sound = render(pyttsx3.Engine(), voices[language].id, text, path)
        answers.write(b"%d\n%b" % (len(sound), sound))
        answers.flush()


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)  # what an engine prints must not get among the answers
        serve(pipe, Path(sys.argv[1], "line.aiff" if sys.platform == "darwin" else "line.wav"))
    shutil.rmtree(sys.argv[1], ignore_errors=True)  # it gets here only if the game was killed
