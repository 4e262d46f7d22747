"""Why a claim in SET is right or wrong, in words."""

from referee.words.cards import kind_name, value_name
from referee.words.catalogue import say
from rules.set.claims import Verdict


def grounds(verdict: Verdict) -> str:
    """Such as "two are striped, one is open"."""
    if verdict.tally:
        (two, _), (one, _) = verdict.tally
        if verdict.reason == "counts":
            return say("two show {two}, one shows {one}", two=two, one=one)
        if verdict.reason == "kinds":
            return say(
                "two have {two}, one has {one}", two=kind_name(str(two), 2), one=kind_name(str(one), 2)
            )
        return say("two are {two}, one is {one}", two=value_name(two), one=value_name(one))
    return {
        "ok": say("everything is all the same or all different"),
        "not-on-table": say("a card is not on the table"),
        "kinds": say("a set has three cards"),
        "unreadable": say("a card cannot be read"),
    }[verdict.reason]
