"""The keys of Hands Up! in words."""

from referee.games.hands_up.session import HandsUpSession
from referee.words.catalogue import say


def keys_now(session: HandsUpSession) -> list[tuple[str, str, str | None]]:
    """For the help line: the key cap, what it does, and the key that a click on it stands for."""
    players, claim = len(session.ledger.game.players), session.judging.claim
    space = say("Space", "Spatie")
    seats = [(f"1\N{EN DASH}{players}", say("who", "wie"), None)] * (players > 1)
    if claim:
        return [
            ("A\N{EN DASH}Z", say("name a card", "noem een kaart"), None),
            *seats,
            ("Enter", say("that is all", "dat is alles"), "return")
            if claim.named
            else (space, say("anything left?", "ligt er nog iets?"), "space"),
            ("F", say("false alarm", "vals alarm"), "f"),
            ("Backspace", say("drop a card", "kaart eraf"), "backspace"),
            ("Esc", say("never mind", "laat maar"), "escape"),
        ]
    return [
        (space, "claim", "space"),
        *seats,
        ("Q", say("anything left?", "ligt er nog iets?"), "q"),
        ("Tab", "hints", "tab"),
        (say("Right-click", "Rechtsklik"), say("correct a card", "verbeter kaart"), None),
        ("E", say("end", "einde"), "e"),
        ("H", say("all keys", "alle toetsen"), "h"),
        ("Esc", "menu", "escape"),
    ]


def all_keys(can_teach: bool) -> list[tuple[str, str]]:
    return [
        (
            say("Space", "Spatie"),
            say("Claim: freeze the table, start the clock", "Claim: beeld stil, de klok loopt"),
        ),
        ("A\N{EN DASH}Z", say("Name a card during a claim", "Een kaart noemen tijdens een claim")),
        (
            "1\N{EN DASH}6",
            say("Who claimed, before or after the verdict", "Wie claimde, voor of na het oordeel"),
        ),
        ("Enter", say("Judge the cards named so far", "De genoemde kaarten nu beoordelen")),
        ("F", say("False alarm: too late, or nothing to show", "Vals alarm: te laat, of niets te zien")),
        ("Esc", say("Cancel the claim, or open the menu", "De claim annuleren, of het menu")),
        ("Q", say("Anything left? Again shows a card", "Ligt er nog iets? Nog eens toont een kaart")),
        ("Tab", say("Hints on or off", "Hints aan of uit")),
        ("O", say("Overrule the last verdict", "Het laatste oordeel omdraaien")),
        ("B", say("Bonus card taken or not", "Bonuskaart wel of niet gepakt")),
        ("N", say("Next round, if a flip was missed", "Volgende ronde, als die gemist is")),
        ("L", say("Log of claims", "Logboek")),
        *[("T", say("Teach a deck", "Kaarten aanleren"))] * can_teach,
    ]
