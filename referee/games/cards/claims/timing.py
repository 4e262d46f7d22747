"""How long people take, in seconds. None of these decides a verdict: they only say when to ask."""

CLOCK = 5.0  # to name the cards; it only advises
LATE = 3.0  # by which a key may come after what it is about
PATIENCE = 5.6  # without a card being named, after which the referee asks
PAUSE = 0.6  # without a finger on any card, after which pointing has ended
BREAK = 1.0  # the same, which parts a claim from what comes before and after it where no diamond does
ANSWER = 15.0  # for which a question holds the keys
