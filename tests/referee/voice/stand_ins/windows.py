"""Windows' speech objects, as comtypes hands them out. The voice's process loads this as `sitecustomize`."""

import shutil  # noqa: F401  (it must load while this is still the real system)
import sys
import wave
from types import SimpleNamespace

OLD = r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Speech\Voices"
ONE_CORE = r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Speech_OneCore\Voices"
# A voice's name, where it is registered and its languages. Each writes its name as its sound.
VOICES = {
    "Zira": (OLD, "409"),
    "Frank": (ONE_CORE, "413"),
    "Several": (OLD, "409;9"),
    "Nameless": (OLD, None),
    "Expired": (OLD, "409"),
}


class COMError(Exception):
    pass


class Token:
    def __init__(self, name):
        self.name, self.Id = name, rf"{VOICES[name][0]}\Tokens\{name}"

    def GetDescription(self):
        return self.name

    def GetAttribute(self, attribute):
        if value := {"Language": VOICES[self.name][1], "Gender": "Male", "Age": "Adult"}[attribute]:
            return value
        raise COMError("not found")


class Category:
    def SetId(self, key, _create):
        self.tokens = [Token(name) for name in INSTALLED if VOICES[name][0] == key]  # noqa: F821
        if not self.tokens:
            raise COMError("not found")

    def EnumerateTokens(self):
        return self.tokens


class FileStream:
    def Open(self, path, mode):
        assert mode == 3
        self.file = wave.open(path, "wb")  # noqa: SIM115
        self.file.setparams((1, 2, 22050, 0, "NONE", ""))

    def Close(self):
        self.file.close()


class Speaker:
    def Speak(self, _text):
        if self.Voice.name == "Expired":
            raise COMError("the trial has ended")
        self.AudioOutputStream.file.writeframes(self.Voice.name.encode() * 2000)


OBJECTS = {"sapi.spobjecttokencategory": Category, "sapi.spfilestream": FileStream, "sapi.spvoice": Speaker}
client = SimpleNamespace(CreateObject=lambda name: OBJECTS[name.lower()]())
sys.modules |= {"comtypes": SimpleNamespace(client=client, COMError=COMError), "comtypes.client": client}
sys.platform = "win32"
