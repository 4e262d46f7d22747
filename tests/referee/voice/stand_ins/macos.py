"""What pyttsx3's real driver for macOS calls. The voice's process loads this as `sitecustomize`."""

import struct
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

VOICES = {"com.apple.voice.compact.en-US.Samantha": "en_US", "com.apple.voice.compact.nl-NL.Xander": "nl_NL"}
FRAMES = 22050
waiting = []  # what the run loop has yet to do


def chunk(name, body):
    return name + len(body).to_bytes(4) + body


def aiff_c(compression):
    rate = bytes.fromhex("400dac44000000000000")  # 22050, as an 80-bit float
    common = struct.pack(">hIh", 1, FRAMES, 16) + rate + compression + b"\x0aLinear PCM\0"
    head = chunk(b"FVER", b"\xa2\x80\x51\x40") + chunk(b"COMM", common) + chunk(b"FLLR", bytes(4000))
    return chunk(b"FORM", b"AIFC" + head + chunk(b"SSND", bytes(8) + b"twos" * (FRAMES // 2)))


class NSObject:
    @classmethod
    def alloc(cls):
        return cls()


class Synthesizer(Mock):
    def startSpeakingString_toURL_(self, _text, path):
        (driver,) = self.setDelegate_.call_args.args
        waiting.append(lambda: Path(path).write_bytes(aiff_c(COMPRESSION)))  # noqa: F821
        waiting.append(lambda: driver.speechSynthesizer_didFinishSpeaking_(self, True))


class RunLoop(Mock):
    def runMode_beforeDate_(self, *_):
        return bool(waiting) and (waiting.pop(0)(), True)[1]


class Stopper(NSObject):
    addRunLoopStopper_toRunLoop_ = removeRunLoopStopperFromRunLoop_ = Mock()

    def shouldRun(self):
        return not self.shouldStop


def timer(_seconds, driver, *_):
    waiting.append(lambda: driver.onPumpFirst_(None))


synthesizers = SimpleNamespace(
    alloc=lambda: SimpleNamespace(initWithVoice_=lambda _: Synthesizer()),
    availableVoices=lambda: VOICES,
    attributesForVoice_=lambda voice: {
        "VoiceIdentifier": voice,
        "VoiceName": voice.rpartition(".")[2],
        "VoiceLocaleIdentifier": VOICES[voice],
    },
)
helper = Mock(PyObjCAppHelperRunLoopStopper=Stopper)
sys.modules |= {
    "objc": Mock(python_method=lambda method: method, super=lambda _, this: Mock(init=lambda: this)),
    "AppKit": Mock(NSSpeechSynthesizer=synthesizers),
    "Foundation": Mock(
        NSObject=NSObject,
        NSURL=Mock(fileURLWithPath_=str),
        NSRunLoop=Mock(currentRunLoop=RunLoop),
        NSTimer=Mock(scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_=timer),
    ),
    "PyObjCTools": Mock(AppHelper=helper),
    "PyObjCTools.AppHelper": helper,
}
sys.platform = "darwin"
