"""The words on the pages, which follow the window's language."""

from referee.phone.role import Role
from referee.words.catalogue import language, later, say

WRONG_CODE = later("This code is wrong, or from an earlier run. F7 on the laptop shows the new one.")
CROWDED = later("Too many pages are open. Close some on the other phones.")
_BOTH = {
    "crowded": CROWDED,
    "lost": later("No contact with the laptop. Trying again…"),
    "old": later("This code is from an earlier run. Press F7 on the laptop and scan the new one."),
}
_OWN = {
    Role.CAMERA: {
        "title": later("Camera"),
        "asking": later("Allow the camera when the browser asks."),
        "denied": later("The browser may not use the camera. Allow it in the settings of this site."),
        "absent": later("The camera does not start. Close other apps that use it."),
        "unable": later("This browser has no camera. Open the address in Safari or Chrome."),
        "retry": later("Try again"),
        "second": later("Another phone is the camera."),
        "insist": later("Use this phone"),
        "unwanted": later("The referee is not using this camera now."),
        "slow": later("The Wi-Fi is slow. Move nearer to the router."),
        "sleepy": later("Tap once, or switch off auto-lock, to keep the screen on."),
    },
    Role.SCOREBOARD: {
        "title": later("Scoreboard"),
        "waiting": later("Waiting for a game"),
        "start": later("Start one on the laptop"),
        "me": later("That was me"),
        "undo": later("Undo"),
        "redo": later("Redo"),
        "more": later("More"),
        "close": later("Close"),
        "sending": later("Sending…"),
        "done": later("Received"),
        "late": later("The game had just moved on, so that tap changed nothing."),
        "unanswered": later("No answer from the laptop. Look at the score, and tap again if need be."),
        "hasty": later("Too many taps at once. That one changed nothing."),
        "failed": later("That did not work. The laptop says why."),
        "full": later("Full screen"),
    },
}


def page_texts(role: Role) -> dict[str, str]:
    return {name: say(text) for name, text in (_BOTH | _OWN[role]).items()} | {"language": language()}
