"""What the user is told about a teaching shot, in the window and on the command line."""

from collections.abc import Sequence

from calibration.teaching.grid import Cell
from calibration.teaching.shots import SPECIALS, Fault, Problem, Shot, face_at
from referee.words.catalogue import card_name, colour_name, kind_name, say

_FAULTS = {
    Fault.TOO_DARK: ("It is too dark. Switch on a lamp.", "Het is te donker. Doe een lamp aan."),
    Fault.TOO_FEW: (
        "Too few cards are in view. Lay them all, apart, on a plain surface.",
        "Er zijn te weinig kaarten in beeld. Leg ze allemaal neer, los van elkaar, op een effen ondergrond.",
    ),
    Fault.EXTRA: (
        "There are too many cards. Take the others out of view.",
        "Er liggen te veel kaarten. Haal de andere uit beeld.",
    ),
    Fault.UNTIDY: (
        "The rows are unclear. Straighten them, and take other cards away.",
        "De rijen zijn onduidelijk. Leg ze recht en haal andere kaarten weg.",
    ),
    Fault.TOO_SMALL: (
        "The cards are too small. Bring the camera closer.",
        "De kaarten zijn te klein. Zet de camera dichterbij.",
    ),
    Fault.BLURRED: (
        "The picture is blurred. Hold the camera still and let it focus.",
        "Het beeld is onscherp. Houd de camera stil en laat hem scherpstellen.",
    ),
    Fault.OFF_EDGE: (
        "Partly out of view: {cards}. Move the cards to the middle.",
        "Deels buiten beeld: {cards}. Schuif de kaarten naar het midden.",
    ),
    Fault.GLARE: (
        "Glare on {cards}. Move the lamp or the cards.",
        "Schittering op {cards}. Verplaats de lamp of de kaarten.",
    ),
    Fault.COVERED: ("Something covers {cards}.", "Er ligt iets over {cards}."),
    Fault.REPEATED: (
        "These look like the cards of another shot. This one is for the {step}.",
        "Dit lijken de kaarten van een andere foto. Deze is voor de {step}.",
    ),
    Fault.WRONG_KIND: (
        "Another kind of card belongs at {cards}.",
        "Er hoort een andere soort kaart op {cards}.",
    ),
    Fault.COLOUR_ORDER: (
        "The colours are in another order than before. Lay them as {colours}.",
        "De kleuren liggen in een andere volgorde dan eerst. Leg ze zo: {colours}.",
    ),
    Fault.SAME_COLOUR: (
        "Two rows have the same colour. Give each row its own.",
        "Twee rijen hebben dezelfde kleur. Geef elke rij een eigen kleur.",
    ),
    Fault.WRONG_COLOUR: (
        "Wrong colour at {cards}. Each row has one colour.",
        "Verkeerde kleur op {cards}. Elke rij heeft één kleur.",
    ),
    Fault.WRONG_COUNT: (
        "Wrong count at {cards}. Each row goes 1-2-3.",
        "Verkeerd aantal op {cards}. Elke rij loopt 1-2-3.",
    ),
    Fault.TWINS: (
        "The same card lies at {cards}. Lay Lights Out, a card back and the power card.",
        "Dezelfde kaart ligt op {cards}. Leg Licht uit, een achterkant en de stroomkaart.",
    ),
}


def step_name(step: str) -> str:
    return say("special cards", "speciale kaarten") if step == SPECIALS else kind_name(step, 3)


def describe(problem: Problem, step: str, colours: Sequence[str]) -> str:
    places = [_place(cell) for cell in problem.cells]
    cards = say(" and ", " en ").join(filter(None, [", ".join(places[:-1]), *places[-1:]]))
    order = ", ".join(map(colour_name, colours))
    return say(*_FAULTS[problem.fault]).format(cards=cards, step=step_name(step), colours=order)


def missing_faces(shot: Shot, colours: Sequence[str]) -> str:
    faces = [face_at(shot.step, cell, colours) for cell in shot.missing]
    power = say("the power card", "de stroomkaart")
    return "; ".join(power if face.kind == "power-on" else card_name(face) for face in faces)


def _place(cell: Cell) -> str:
    row, column = cell
    sides = say("left middle right", "links midden rechts").split()
    return f"{say('row', 'rij')} {row + 1} {sides[column]}"
