"""The keys that only Hands Up! has."""

from referee.play.keys import Key
from referee.words.catalogue import later

BONUS = Key(("b",), "B", later("Bonus card taken or not"), question=later("Change the bonus card?"))
NEXT_ROUND = Key(
    ("n",), "N", later("Next round, if a flip was missed"), question=later("Start the next round?")
)
