"""The words on the printed rule sheet."""

from calibration.printing.rule_sheet import RuleSheet
from referee.words.catalogue import say


def rule_sheet() -> RuleSheet:
    return RuleSheet(
        say("Spot the theft"),
        say(
            "A game of quick eyes for 2 to 6 players, played by the rules of Hands Up! with cards "
            "of our own. You need the 60 cards, the power card, and something to grab, such as a "
            "cork or an eraser."
        ),
        (
            say("<b>A theft.</b> The counts all differ, and so do the colours."),
            say("<b>A theft with the power off.</b> With it on, two blue and one red is wrong."),
            say("<b>Never a theft.</b> Two counts match and the third does not."),
            say("<b>A catch,</b> with the power on: a camera and a thief of its colour."),
        ),
        (
            (
                say("Getting ready"),
                say(
                    "Lay the power card aside, showing off (grey, for beginners) or on (green, with the "
                    "bolt). It stays that way all game. Shuffle, and deal everyone an equal pile, face "
                    "down. Put the thing to grab in the middle."
                ),
            ),
            (
                say("A round"),
                say(
                    "All at the same moment, turn your top card face up in the middle, clear of the other "
                    "cards. Cards from earlier rounds stay. If you see a theft, grab! You then have five "
                    "seconds to point out its cards. If you are right, they go on your win pile. Put back "
                    "what you grabbed, and search on. When all agree that nothing is left, turn the next "
                    "cards."
                ),
            ),
            (
                say("A theft"),
                say(
                    "One thief card, one fingerprint card and one diamond card. Their counts must be <b>all"
                    " the same or all different</b>."
                ),
            ),
            (
                say("Power off"),
                say(
                    "Colours do not matter. Cameras and Lights Out (the moon) do nothing, but with each "
                    "theft you may take one of them as a bonus."
                ),
            ),
            (
                say("Power on"),
                say(
                    "The colours of a theft must be <b>all the same or all different</b> too. Each colour "
                    "has its own mark in the corners. You may also grab for a <b>catch</b>: one camera and "
                    "one thief card of the same colour, with any count. You win both.<br/>While a <b>Lights"
                    " Out</b> lies in the middle, colours do not matter, for thefts or for catches. Whoever"
                    " wins a theft takes one Lights Out with it; a catch leaves it lying. Once the last one"
                    " is gone, colours count again."
                ),
            ),
            (
                say("False alarm"),
                say(
                    "Wrong cards, too slow, or nothing to show? The cards in the middle stay. The top two "
                    "cards of your win pile leave the game (or as many as you have), and you may not grab "
                    "until the next cards are turned."
                ),
            ),
            (
                say("The winner"),
                say(
                    "When the piles run out, finish that round. Whoever won the most cards wins. In a tie, "
                    "count the thieves pictured on your cards: the most wins. If that is level too, share "
                    "the win."
                ),
            ),
            (
                say("With the referee"),
                say(
                    "Point a camera at the middle and start <font face='Courier'>referee</font>. It already"
                    " knows these cards. After a grab, press the space bar and click the cards. The players"
                    " always have the last word."
                ),
            ),
        ),
        say("Sheet {number} of {of}. Print at actual size on both sides, flipped on the long edge."),
    )
