"""The words and the examples on the printed rule sheet."""

from dataclasses import dataclass

from rules.hands_up.cards import Card

# A theft in any mode, a theft only while colours are ignored, a false alarm, a catch.
EXAMPLES = [
    [Card.parse(text) for text in example.split()]
    for example in (
        "thief:red:1 fingerprint:yellow:2 diamond:blue:3",
        "thief:blue:2 fingerprint:blue:2 diamond:red:2",
        "thief:yellow:1 fingerprint:yellow:1 diamond:yellow:3",
        "camera:red thief:red:3",
    )
]


@dataclass(frozen=True)
class RuleSheet:
    title: str
    lead: str
    captions: tuple[str, ...]  # one for each of EXAMPLES
    sections: tuple[tuple[str, str], ...]
    footer: str  # under each sheet of cards


_ENGLISH = RuleSheet(
    "Spot the theft",
    "A game of quick eyes for 2 to 6 players, played by the rules of Hands Up! with cards of our own. "
    "You need the 60 cards, the power card, and something to grab, such as a cork or an eraser.",
    (
        "<b>A theft.</b> The counts all differ, and so do the colours.",
        "<b>A theft with the power off.</b> With it on, two blue and one red is wrong.",
        "<b>Never a theft.</b> Two counts match and the third does not.",
        "<b>A catch,</b> with the power on: a camera and a thief of its colour.",
    ),
    (
        (
            "Getting ready",
            "Lay the power card aside, showing off (grey, for beginners) or on (green, with the bolt). It "
            "stays that way all game. Shuffle, and deal everyone an equal pile, face down. Put the thing "
            "to grab in the middle.",
        ),
        (
            "A round",
            "All at the same moment, turn your top card face up in the middle, clear of the other cards. "
            "Cards from earlier rounds stay. If you see a theft, grab! You then have five seconds to point "
            "out its cards. If you are right, they go on your win pile. Put back what you grabbed, and "
            "search on. When all agree that nothing is left, turn the next cards.",
        ),
        (
            "A theft",
            "One thief card, one fingerprint card and one diamond card. Their counts must be <b>all the "
            "same or all different</b>.",
        ),
        (
            "Power off",
            "Colours do not matter. Cameras and Lights Out (the moon) do nothing, but with each theft you "
            "may take one of them as a bonus.",
        ),
        (
            "Power on",
            "The colours of a theft must be <b>all the same or all different</b> too. Each colour has its "
            "own mark in the corners. You may also grab for a <b>catch</b>: one camera and one thief card of "
            "the same colour, with any count. You win both.<br/>While a <b>Lights Out</b> lies in the "
            "middle, colours do not matter, for thefts or for catches. Whoever wins a theft takes one Lights "
            "Out with it; a catch leaves it lying. Once the last one is gone, colours count again.",
        ),
        (
            "False alarm",
            "Wrong cards, too slow, or nothing to show? The cards in the middle stay. The top two cards of "
            "your win pile leave the game (or as many as you have), and you may not grab until the next "
            "cards are turned.",
        ),
        (
            "The winner",
            "When the piles run out, finish that round. Whoever won the most cards wins. In a tie, count "
            "the thieves pictured on your cards: the most wins. If that is level too, share the win.",
        ),
        (
            "With the referee",
            "Point a camera at the middle and start <font face='Courier'>referee</font>. It already knows "
            "these cards. After a grab, press the space bar and click the cards. The players always have "
            "the last word.",
        ),
    ),
    "Sheet {number} of {of}. Print at actual size on both sides, flipped on the long edge.",
)

_DUTCH = RuleSheet(
    "Zie de diefstal",
    "Een spel voor 2 tot 6 snelle kijkers, volgens de regels van Hands Up! en met onze eigen kaarten. "
    "Je hebt de 60 kaarten nodig, de stroomkaart en iets om te grijpen, zoals een kurk of een gum.",
    (
        "<b>Een diefstal.</b> De aantallen verschillen allemaal, de kleuren ook.",
        "<b>Een diefstal met de stroom uit.</b> Met stroom is twee blauw en één rood fout.",
        "<b>Nooit een diefstal.</b> Twee aantallen zijn gelijk en het derde niet.",
        "<b>Betrapt,</b> met de stroom aan: een camera en een dief van die kleur.",
    ),
    (
        (
            "Klaarzetten",
            "Leg de stroomkaart opzij, op uit (grijs, voor beginners) of aan (groen, met de bliksem). Zo "
            "blijft hij het hele spel liggen. Schud en geef iedereen een even grote, dichte stapel. Zet het "
            "voorwerp in het midden.",
        ),
        (
            "Een ronde",
            "Leg allemaal tegelijk je bovenste kaart open in het midden, los van de andere kaarten. Kaarten "
            "uit eerdere rondes blijven liggen. Zie je een diefstal? Grijp! Je hebt dan vijf tellen om de "
            "kaarten aan te wijzen. Klopt het, dan gaan ze op je winststapel. Zet het voorwerp terug en "
            "zoek verder. Ziet niemand meer iets, draai dan de volgende kaarten om.",
        ),
        (
            "Een diefstal",
            "Eén dievenkaart, één vingerafdrukkaart en één diamantkaart. De aantallen moeten <b>allemaal "
            "gelijk of allemaal verschillend</b> zijn.",
        ),
        (
            "Stroom uit",
            "Kleuren tellen niet. Camera's en Licht uit (de maan) doen niets, maar bij elke diefstal mag je "
            "er één als bonus meenemen.",
        ),
        (
            "Stroom aan",
            "Ook de kleuren van een diefstal moeten <b>allemaal gelijk of allemaal verschillend</b> zijn. "
            "Elke kleur heeft een eigen teken in de hoeken. Je mag ook grijpen om een dief te "
            "<b>betrappen</b>: één camera en één dievenkaart van dezelfde kleur, met elk aantal. Je wint ze "
            "allebei.<br/>Zolang er een <b>Licht uit</b> in het midden ligt, tellen kleuren niet, ook niet "
            "bij betrappen. Wie een diefstal wint, neemt één Licht uit mee; bij betrappen blijft die liggen. "
            "Is de laatste weg, dan tellen de kleuren weer.",
        ),
        (
            "Vals alarm",
            "Verkeerde kaarten, te traag of niets aan te wijzen? De kaarten in het midden blijven liggen. De "
            "bovenste twee kaarten van je winststapel gaan uit het spel (of zoveel als je hebt), en je mag "
            "pas weer grijpen als de volgende kaarten zijn omgedraaid.",
        ),
        (
            "De winnaar",
            "Zijn de stapels op, speel die ronde dan uit. Wie de meeste kaarten heeft gewonnen, wint. Bij "
            "gelijke stand wint wie de meeste dieven op zijn kaarten telt. Nog gelijk? Dan win je samen.",
        ),
        (
            "Met de scheidsrechter",
            "Richt een camera op het midden en start <font face='Courier'>referee</font>. Die kent deze "
            "kaarten al. Druk na het grijpen op de spatiebalk en klik de kaarten aan. De spelers hebben "
            "altijd het laatste woord.",
        ),
    ),
    "Vel {number} van {of}. Druk dubbelzijdig af op ware grootte, omslaan over de lange zijde.",
)

SHEETS = {"en": _ENGLISH, "nl": _DUTCH}
