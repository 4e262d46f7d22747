"""The 81 faces of SET (S1)."""

from rules.faces import Attribute, GameFaces, Kind, Shown

FACES = GameFaces(
    "set",
    "SET",
    (
        Attribute("colour", Shown.INK, ("red", "green", "purple")),
        Attribute("count", Shown.DRAWING, (1, 2, 3)),
        Attribute("shading", Shown.FILL, ("solid", "striped", "open")),
    ),
    tuple(Kind(shape, ("colour", "count", "shading")) for shape in ("squiggle", "oval", "diamond")),
    examples="squiggle:red:2:striped",
    twins=False,
)
