"""The faces of a Hands Up! deck (H2). Which colours exist, and how often, is the deck's business."""

from rules.faces import Attribute, GameFaces, Kind, Shown
from rules.faces import Card as Card

THEFT_KINDS = ("thief", "fingerprint", "diamond")
COUNTS = (1, 2, 3)

FACES = GameFaces(
    "hands-up",
    "Hands Up!",
    (Attribute("colour", Shown.INK), Attribute("count", Shown.DRAWING, COUNTS)),
    (
        *(Kind(name, ("colour", "count")) for name in THEFT_KINDS),
        Kind("camera", ("colour",), special=True),
        Kind("lights-out", special=True),
        Kind("back", playing=False),
        Kind("power-on", playing=False, other_side="power-off"),
        Kind("power-off", playing=False, other_side="power-on"),
    ),
    examples="thief:red:2, camera:red or lights-out",
)
KINDS = tuple(kind.name for kind in FACES.kinds)
