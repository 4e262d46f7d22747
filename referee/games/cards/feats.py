"""What each player did well in a game of cards. It is read from the log, so corrections count."""

from collections.abc import Mapping
from itertools import groupby

from models.arrays import Image
from referee.play.feats import Feats, in_seconds
from referee.words.catalogue import say, say_counted
from rules.cards.game import CardGame, Entry
from rules.errors import InputError

_REFLEX = 0.5  # seconds; a quicker claim was seen by its player before the camera had read the cards
_RUN = 3  # claims in a row that are worth a mention


class Stopwatch:
    """How long each valid claim took to find."""

    def __init__(self, saved: object) -> None:
        """Saved games before version 5 have none. Raises InputError."""
        self._took: dict[tuple[int, float], float] = {}  # the time tells an entry from one that was undone
        for item in saved if isinstance(saved, list) else [] if saved is None else [saved]:
            match item:
                case [int(index), int() | float() as t, int() | float() as took] if 0 <= took < 1e9:
                    self._took[index, t] = took
                case _:
                    raise InputError(f"{item!r:.60} is not the time of a claim")

    def note(self, entry: Entry, seconds: float) -> None:
        if seconds >= _REFLEX:
            self._took[entry.index, entry.claim.t] = round(seconds, 1)

    def fastest(self, entries: list[Entry]) -> tuple[float | None, int]:
        """Its seconds and its index. One that came after a hint does not count."""
        unaided = ((entry.index, entry.claim.t) for entry in entries if not entry.claim.assisted)
        return min(((self._took[key], key[0]) for key in unaided if key in self._took), default=(None, -1))

    def to_json(self) -> list[list[float]]:
        return [[*key, took] for key, took in self._took.items()]


def feats_in(game: CardGame, stopwatch: Stopwatch, portraits: Mapping[int, tuple[Image, ...]]) -> list[Feats]:
    seats = range(len(game.players))
    scored = [entry for entry in game.log if entry.points > 0]
    timed = [stopwatch.fastest([entry for entry in scored if entry.claim.seat == seat]) for seat in seats]
    order, fastest = [entry.claim.seat for entry in scored], [seconds for seconds, _ in timed]
    return [
        Feats(
            (*_against_others(seat, order, fastest), *_own(seat, game)),
            seconds,
            cards=portraits.get(index, ()),
        )
        for seat, (seconds, index) in enumerate(timed)
    ]


def _against_others(seat: int, order: list[int | None], fastest: list[float | None]) -> list[str]:
    """`order` has the player of each valid claim."""
    if len(fastest) == 1 or seat not in order:
        return []
    praise = []
    if (own := fastest[seat]) and own == min(filter(None, fastest)):
        praise.append(say("The fastest claim of the game: {time}", time=in_seconds(own)))
    if (run := max(len(list(claims)) for who, claims in groupby(order) if who == seat)) >= _RUN:
        praise.append(say("{number} claims in a row", number=run))
    if order[0] == seat:
        praise.append(say("Scored first"))
    elif order[-1] == seat:
        praise.append(say("Made the last find"))
    return praise


def _own(seat: int, game: CardGame) -> list[str]:
    own = [entry for entry in game.log if entry.claim.seat == seat]
    right, wrong = sum(e.points > 0 for e in own), sum(e.claim.result == "false-alarm" for e in own)
    if not right:
        return [say("Dared to call") if wrong else say("Not one false alarm")]
    if wrong:
        return [say_counted("{number} good claim", "{number} good claims", right)]
    return [say_counted("{number} good claim, and no mistake", "{number} good claims, and no mistake", right)]
