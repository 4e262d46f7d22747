"""What the user is told about their teaching, in the window and on the command line."""

from collections.abc import Sequence

from calibration.decks.earlier import EarlierDeck
from calibration.teaching.examination import Examination
from calibration.teaching.grid import Cell
from calibration.teaching.shots import SPECIALS, Fault, Problem, Shot, face_at
from referee.words.cards import card_name, colour_name, kind_name
from referee.words.catalogue import later, listed, say
from rules.faces import FIRST_GAME, Card, GameFaces
from vision.cards.doubts import Doubt

_FAULTS = {
    Fault.TOO_DARK: later("It is too dark. Switch on a lamp."),
    Fault.TOO_FEW: later("Too few cards are in view. Lay them all, apart, on a plain surface."),
    Fault.EXTRA: later("There are too many cards. Take the others out of view."),
    Fault.UNTIDY: later("The rows are unclear. Straighten them, and take other cards away."),
    Fault.TOO_SMALL: later("The cards are too small. Bring the camera closer."),
    Fault.BLURRED: later("The picture is blurred. Hold the camera still and let it focus."),
    Fault.OFF_EDGE: later("Partly out of view: {cards}. Move the cards to the middle."),
    Fault.GLARE: later("Glare on {cards}. Move the lamp or the cards."),
    Fault.COVERED: later("Something covers {cards}."),
    Fault.REPEATED: later("These look like the cards of another shot. This one is for the {step}."),
    Fault.WRONG_KIND: later("Another kind of card belongs at {cards}."),
    Fault.COLOUR_ORDER: later("The colours are in another order than before. Lay them as {colours}."),
    Fault.SAME_COLOUR: later("Two rows have the same colour. Give each row its own."),
    Fault.WRONG_COLOUR: later("Wrong colour at {cards}. Each row has one colour."),
    Fault.WRONG_COUNT: later("Wrong count at {cards}. Each row goes 1-2-3."),
    Fault.TWINS: later("The same card lies at {cards}. Lay Lights Out, a card back and the power card."),
}
_REMEDIES = {
    Doubt.TOO_SMALL: later("Bring the camera closer."),
    Doubt.GLARE: later("Move the lamp: there is glare."),
    Doubt.COVERED: later("Lay the cards apart."),
    Doubt.TOO_DARK: later("Switch on a lamp."),
    Doubt.BLURRED: later("Let the camera focus."),
    Doubt.CLOSE_CALL: later("Bring the camera closer."),
    Doubt.COLOUR: later("Try a whiter, brighter lamp."),
    Doubt.NO_COLOUR: later("The picture has no colour. Switch off the camera's night mode."),
    Doubt.FILL: later("Try even light, without glare."),
    Doubt.TWIN: later("Two cards read alike. Move them a little."),
    Doubt.FOREIGN: later("If a card stays unsure, go back and show it again."),
}
_QUESTIONS = {
    "thief": later("Which is a thief?"),
    "fingerprint": later("Which is a fingerprint?"),
    "diamond": later("Which is a diamond?"),
    "camera": later("Which is a camera?"),
    "lights-out": later("Which is Lights Out?"),
    "back": later("Which is the back of a card?"),
    "power-on": later("Which is the power card, ON?"),
    "power-off": later("Which is the power card, OFF?"),
}
CONFUSED_REMEDY = later(
    "These look alike. If one is in the wrong place, move it. "
    "If not, bring the camera closer and show them again."
)
UNREAD_REMEDY = later("These could not be read back. Show them again, whole and sharp, in even light.")


def tally(examination: Examination) -> str:
    return say(
        "Only {good} of {total} faces read back well", good=examination.readable, total=examination.faces
    )


def failures(examination: Examination) -> list[str]:
    """For the command line."""
    lines = [tally(examination)]
    if examination.confused:
        lines += [say(CONFUSED_REMEDY), *(f"  {a.card} and {b.card}" for a, b in examination.confused)]
    if examination.unread:
        lines += [say(UNREAD_REMEDY), *(f"  {example.card}" for example in examination.unread)]
    return lines


def kept_as(earlier: EarlierDeck | None) -> list[str]:
    """For the command line."""
    if earlier is None:
        return []
    return [f'The earlier deck is kept: `referee decks restore "{earlier.name}"` brings it back.']


def how_to_use(deck: str, game: str) -> str:
    """For the command line."""
    if game == FIRST_GAME:
        return f'To play: referee --deck "{deck}"'
    return f'To use it, give --game {game} --deck "{deck}"'


def remedy(doubt: Doubt) -> str:
    return say(_REMEDIES[doubt])


def which_is(kind: str) -> str:
    if kind in _QUESTIONS:
        return say(_QUESTIONS[kind])
    return say("Which card shows this: {kind}?", kind=kind_name(kind))


def step_name(step: str) -> str:
    return say("special cards") if step == SPECIALS else kind_name(step, 3)


def describe(problem: Problem, step: str, colours: Sequence[str]) -> str:
    cards = listed(map(_place, problem.cells))
    order = ", ".join(map(colour_name, colours))
    return say(_FAULTS[problem.fault], cards=cards, step=step_name(step), colours=order)


def missing_faces(game: GameFaces, shot: Shot, colours: Sequence[str]) -> str:
    faces = [face_at(game, shot.step, cell, colours) for cell in shot.missing]
    power = say("the power card")
    return "; ".join(power if game.kind(face.kind).other_side else _in_any_fill(face) for face in faces)


def _in_any_fill(face: Card) -> str:
    return ", ".join(card_name(face).split(", ")[: -len(face.further) or None])


def _place(cell: Cell) -> str:
    row, column = cell
    side = (say("left"), say("middle"), say("right"))[column]
    return say("row {row} {side}", row=row + 1, side=side)
