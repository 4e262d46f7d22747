"""What the band under the table says: the clock, a verdict, an answer, or what to do next."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from pygame import FRect as Rect

from models.arrays import Image
from referee.games.hands_up import wording
from referee.games.hands_up.claims import CLOCK, OpenClaim
from referee.games.hands_up.coach import Answer
from referee.games.hands_up.session import HandsUpSession
from referee.games.hands_up.window import marks
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.layout import News
from referee.window.toolkit.symbols import badge
from referee.words.catalogue import kind_name, say
from rules.hands_up.game import Entry
from vision.flatten import CloseUp
from vision.tracking.tracks import Track

PORTRAIT_STEP = 146


def claim_news(session: HandsUpSession, claim: OpenClaim, t: float) -> News:
    left, game = claim.seconds_left(t), session.ledger.game
    who = "" if claim.seat is None else f"{game.players[claim.seat]}: "
    how = say("Point at them, click them or type their letters", "Wijs ze aan, klik erop of typ de letters")
    if claim.seat in game.locked_out:
        advice = say("Locked out this round: Esc cancels", "Deze ronde uitgesloten: Esc annuleert")
    elif not left:
        advice = say("Time is up. Too late? F calls a false alarm", "De tijd is om. Te laat? F is vals alarm")
    elif claim.seat is None:
        advice = _who_claimed(session)
    else:
        advice = ""
    title = who + say("Which cards?", "Welke kaarten?")
    return News(title, how, advice, str(math.ceil(left)), clock=left / CLOCK)


def verdict_news(session: HandsUpSession, entry: Entry, act: Callable[..., None]) -> News:
    title, mark, colour = wording.look(entry)
    claim, ruling = entry.claim, session.judging.ruling
    who = "" if claim.seat is None else session.ledger.game.players[claim.seat]
    detail = wording.reason(entry, ruling.verdict if ruling else None)
    buttons = []
    if claim.result == "unsure" and not entry.void:
        buttons = [
            (say("It is valid", "Het klopt"), partial(act, "overrule", entry=entry.index, valid=True)),
            (say("False alarm", "Vals alarm"), partial(act, "overrule", entry=entry.index, valid=False)),
        ]
    who = who if len(who) <= 12 else f"{who[:11]}…"  # the points must stay in sight
    headline = "  ".join(filter(None, [title, who, wording.points(entry)]))
    return News(headline, detail, _after_verdict(session, entry), mark, colour, buttons=buttons)


def _after_verdict(session: HandsUpSession, entry: Entry) -> str:
    claim, ruling, game = entry.claim, session.judging.ruling, session.ledger.game
    if claim.result == "unsure" and not entry.void:
        doubts = (track.reading.doubt for track in (*ruling.named, *ruling.table)) if ruling else ()
        doubt = next(filter(None, doubts), None)
        return (
            wording.cause_and_cure(doubt)
            if doubt
            else say("You decide; nobody is fined", "Jullie beslissen; geen boete")
        )
    advice = []
    if session.judging.go_back:
        advice.append(say("Put the cards back on the arrows.", "Leg de kaarten terug op de pijlen."))
    if entry in game.unassigned:
        advice.append(_who_claimed(session))
    elif game.all_locked_out:
        advice.append(say("Everyone is locked out: flip.", "Iedereen is uitgesloten: draai om."))
    elif claim.result == "false-alarm" and not entry.void:
        advice.append(say("Locked out until the next flip.", "Uitgesloten tot de volgende ronde."))
    if claim.bonus and claim.type == "theft" and entry.points > 0:
        bonus = kind_name(claim.bonus.kind)
        if entry.points > 3:
            advice.append(say(f"Bonus card: {bonus}.", f"Bonuskaart: {bonus}."))
        else:
            advice.append(say("No bonus card taken.", "Geen bonuskaart gepakt."))
    if claim.assisted:
        advice.append(say("With a hint.", "Met een hint."))
    return "  ".join(advice)


def _who_claimed(session: HandsUpSession) -> str:
    seats = f"1\N{EN DASH}{len(session.ledger.game.players)}"
    return (
        say(f"Who? Press {seats}.", f"Wie? Druk op {seats}.") if len(session.ledger.game.players) > 1 else ""
    )


def answer_news(session: HandsUpSession, answer: Answer) -> News:
    if answer.left == "no":
        return News(
            say("Nothing left", "Er ligt niets meer"),
            say("Flip the next cards", "Draai de volgende kaarten om"),
            mark="cross",
            colour=theme.SKY,
        )
    if answer.left == "unsure":
        doubt = next(filter(None, (track.reading.doubt for track in session.judging.table)), None)
        detail = say(
            "I see no claim, but cannot read every card", "Ik zie niets, maar kan niet elke kaart lezen"
        )
        return News(
            say("Unsure", "Twijfel"),
            detail,
            wording.cause_and_cure(doubt) if doubt else "",
            "?",
            theme.UNSURE,
        )
    details = [
        say("Press Q to see one of its cards", "Druk op Q om één kaart te zien"),
        say("This card is part of it. Q shows the rest", "Deze kaart hoort erbij. Q toont de rest"),
        say("Here it is", "Hier is het"),
    ]
    return News(
        say("Yes, keep looking!", "Ja, zoek verder!"),
        details[min(len(answer.shown), 2)],
        mark="!",
        colour=theme.SKY,
    )


def waiting_news(session: HandsUpSession, demo: bool) -> News:
    if not session.centre.lying:
        detail = say(
            "In the middle of the picture, face up and apart", "Midden in beeld, open en los van elkaar"
        )
        return News(say("Flip the cards", "Draai de kaarten om"), detail)
    if demo:
        detail = say(
            "Press space, then click its cards. Beat the others!",
            "Druk op spatie en klik de kaarten aan. Wees de eerste!",
        )
    else:
        detail = say("Grab the diamond and press space", "Pak de diamant en druk op spatie")
    if session.ledger.game.power:
        rule = say(
            "counts and colours each all the same or all different",
            "aantal en kleur elk gelijk of allemaal anders",
        )
    else:
        rule = say("counts all the same or all different", "aantallen gelijk of allemaal anders")
    theft = say("Thief + fingerprint + diamond", "Dief + vingerafdruk + diamant")
    return News(say("See a theft?", "Zie je een diefstal?"), detail, f"{theft}: {rule}")


def draw_portraits(
    canvas: Canvas,
    band: Rect,
    tracks: Sequence[Track],
    slots: int,
    pick: Callable[[Track], object],
    odd: tuple[int, str] | None = None,
    pictures: Sequence[Image] = (),
) -> None:
    """The cards enlarged, at the band's right. `odd` is a place and the symbol to mark it with."""
    step = min(PORTRAIT_STEP, PORTRAIT_STEP * 4 / max(slots, 1))
    for index in range(slots):
        rect = Rect(0, 0, step - 14, step - 14)
        rect.midright = (band.right - 18 - (slots - 1 - index) * step, band.centery)
        if index >= len(tracks):
            canvas.panel(rect, theme.RAISED, 18, border=3)
            continue
        track = tracks[index]
        radius = 18 if track.shape.square else rect.w / 2
        canvas.clickable(rect, partial(pick, track))
        marked = odd is not None and odd[0] == index
        canvas.panel(rect.inflate(16, 16) if marked else rect.inflate(6, 6), theme.NIGHT, radius + 8)
        canvas.picture(
            pictures[index] if pictures else _enlarged(track.close_up), rect, radius, brighten=True
        )
        if odd and marked:
            canvas.disc((rect.right - 16, rect.y + 16), 28, theme.NIGHT)
            badge(canvas, odd[1], (rect.right - 16, rect.y + 16), 24, theme.TEXT)


def draw_hint_list(
    canvas: Canvas, rect: Rect, session: HandsUpSession, hints: Sequence[Sequence[Track]], lit: range
) -> None:
    """Each valid claim by its cards' letters, a page at a time."""
    first = lit.start // 6 * 6
    title = say(f"Valid claims: {len(hints)}", f"Geldige claims: {len(hints)}")
    canvas.text(title, (rect.x, rect.y + 26), 22, theme.MUTED)
    for place, tracks in enumerate(hints[first : first + 6]):
        x, y, number = rect.x + 15 + place // 3 * 140, rect.y + 62 + place % 3 * 37, first + place
        badge(canvas, str(number + 1), (x, y), 15, marks.hint_colour(number))
        letters = " ".join(sorted(session.centre.letters.get(track, "?") for track in tracks)).upper()
        canvas.text(
            letters, (x + 24, y), 26, theme.TEXT if number in lit else theme.MUTED, heavy=True, width=96
        )


@lru_cache(maxsize=8)
def _enlarged(close_up: CloseUp) -> Image:
    return close_up.card(160)
