"""Takes timestamped frames and inputs, and gives events. Live play, the demo and `replay` run this."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from calibration.decks.deck import Deck
from calibration.decks.examples import Example
from models.arrays import Image
from referee.games.hands_up.centre import Area, Centre
from referee.games.hands_up.coach import Coach, claims_among
from referee.games.hands_up.judging import Judging
from referee.games.hands_up.ledger import Ledger
from referee.play.session import Event, Input
from rules.errors import InputError
from rules.hands_up.cards import Card
from rules.hands_up.claims import ClaimType
from rules.hands_up.game import CountThieves, Flip, SetPower, SetTotal
from vision.cards.reading import Doubt
from vision.tracking.tracker import Tracker
from vision.tracking.tracks import Sight, Track

_FLIP_LASTS = 2.0  # seconds from the first card of a flip to the last


class HandsUpSession:
    """Implements `Session`. docs/commands.md lists the keys and actions.

    `power` None leaves the mode to a power card in view. A game of one player is the solo trainer.
    """

    def __init__(
        self,
        deck: Deck,
        players: Iterable[str],
        power: bool | None = None,
        area: Area | None = None,
        hints: bool = False,
    ) -> None:
        self.deck = deck  # replaced when a correction is kept or taken back
        self.hints = hints
        self.over = False
        self.still: Image | None = None  # the last frame with no hand over the centre and no card missing
        self.tracker = Tracker(deck.recogniser)
        self.centre = Centre(self.tracker, area)
        self.coach = Coach()
        self._power_from_card = power is None
        self._use(Ledger(players, bool(power)))
        self._kept: dict[Track, Example] = {}
        self._announced: list[tuple[Track, Card | None]] | None = None
        self._arrivals: list[Track] = []  # since the last flip was complete
        self._flip: list[Track] = []
        self._resumed = False
        self._size = (1, 1)

    def _use(self, ledger: Ledger) -> None:
        self.ledger, self.judging = ledger, Judging(self.centre, ledger, self.coach)

    @staticmethod
    def resume(saved: object, deck: Deck, area: Area | None = None, hints: bool = False) -> "HandsUpSession":
        """The reverse of `saved`. Raises InputError."""
        ledger = Ledger.resume(saved)
        session = HandsUpSession(deck, ledger.game.players, ledger.game.power, area, hints)
        session._use(ledger)
        session._resumed = ledger.game.round > 0
        return session

    def saved(self) -> dict[str, Any]:
        return self.ledger.saved()

    @property
    def valid_claims(self) -> list[tuple[ClaimType, tuple[Track, ...]]]:
        """Spoilers: show these only while `hints` is on."""
        return claims_among(self._open_cards(), self.ledger.game.power)

    @property
    def mostly_unknown(self) -> bool:
        """Whether this looks like another deck, so that teaching should be offered."""
        lying = self.centre.lying
        return (
            len(lying) >= 3 and sum(track.reading.doubt is Doubt.FOREIGN for track in lying) > len(lying) / 2
        )

    def see(self, t: float, frame: Image) -> list[Event]:
        if self.over:
            return []
        self._size = (frame.shape[1], frame.shape[0])
        self.tracker.see(t, frame)
        arrived = self.centre.update(t, frame, hurry=self.judging.claim is not None)
        self._read_power_card()
        self.judging.assisted |= self.hints
        events = self.judging.watch(t) + self._count_flips(t, arrived)
        if self.centre.quiet:
            self.judging.blind = self._resumed = False
        if (
            self.still is None
            or self.still.shape != frame.shape
            or (self.centre.quiet and not self.centre.taken)
        ):
            self.still = frame
        return self._announce_table(t) + events

    def lose_picture(self, t: float) -> list[Event]:
        self.judging.blind = True
        self.centre.lose_picture()
        return []

    def handle(self, given: Input) -> list[Event]:
        if self.over:
            return []
        t = given.t
        try:
            if given.click is not None:
                track = self.centre.at(given.click, self.judging.table)
                events = self.judging.name(t, track) if track else []
            else:
                events = (
                    self._act(t, given.action)
                    if given.action is not None
                    else self._press(t, given.key or "")
                )
        except InputError:  # not possible in this game, such as a seat that nobody sits in
            return []
        return events + (self._announce_table(t) if self._announced is not None else [])

    def finish(self, t: float) -> list[Event]:
        events = [] if self.over else self._close_round(t, self._open_cards())
        self.over = True
        return [*events, self.ledger.end(t)]

    def _open_cards(self) -> list[Track]:
        return [track for track in self.judging.table if track.sight is not Sight.GONE]

    def _read_power_card(self) -> None:
        game = self.ledger.game
        if self._power_from_card and not game.log:
            kinds = {track.card.kind for track in self.centre.ignored if track.card} & {
                "power-on",
                "power-off",
            }
            if len(kinds) == 1 and game.power != ("power-on" in kinds):
                self.ledger.start_with("power-on" in kinds)

    def _count_flips(self, t: float, arrived: list[Track]) -> list[Event]:
        """Two new cards close together start a round (H4); stragglers join the flip that they belong to."""
        players = len(self.ledger.game.players)
        if not self.ledger.game.round and not any(track.card for track in arrived):
            return []  # an untaught power card or draw pile, before the game has begun
        if self._resumed or not arrived:
            return []
        since = t - self._flip[0].born if self._flip else math.inf
        if since < (_FLIP_LASTS if len(self._flip) < players else _FLIP_LASTS / 2):
            self._flip += arrived
            return []
        recent = [track for track in self._arrivals if t - track.born < 2 * _FLIP_LASTS]
        self._arrivals = [track for track in recent if track in self.centre.cards] + arrived
        if len(self._arrivals) < min(2, players):
            return []
        self._flip, self._arrivals = self._arrivals, []
        return self._next_round(t, [track for track in self._open_cards() if track not in self._flip])

    def _close_round(self, t: float, left: list[Track]) -> list[Event]:
        self.coach.round_ended(self.ledger.game.round, left, self.ledger.game.power)
        return self.judging.close_round(t)

    def _next_round(self, t: float, left: list[Track]) -> list[Event]:
        return self._close_round(t, left) + self.ledger.add(t, Flip())

    def _announce_table(self, t: float) -> list[Event]:
        # A card under a hand may seem gone for a moment: it leaves this list once the hand has left too.
        cards = self.centre.lying if self.centre.quiet else self.centre.cards
        if not self.centre.quiet and self._announced is not None:
            known = {track for track, _ in self._announced}
            cards = [track for track in cards if track.sight is not Sight.GONE or track in known]
        table = [(track, track.card) for track in cards]
        if table == self._announced:
            return []
        self._announced = table
        self.coach.table_changed(t, self._open_cards(), self.ledger.game.power)
        return [{"t": t, "event": "table", "cards": [track.reading.to_json(*self._size) for track in cards]}]

    def _press(self, t: float, key: str) -> list[Event]:
        judging, log = self.judging, self.ledger.game.log
        if judging.claim and key in self.centre.letters.values():
            return judging.name(
                t, next(track for track, letter in self.centre.letters.items() if letter == key)
            )
        if key in tuple("123456"[: len(self.ledger.game.players)]):
            return judging.seat(t, int(key) - 1)
        if judging.claim and len(key) == 1 and key != "f":
            return []  # a mistyped letter is no command
        match key:
            case "space":
                return [] if judging.grab(t) else self._ask(t)
            case "q":
                return self._ask(t)
            case "return":
                return judging.stop(t)
            case "f":
                return judging.call_false_alarm(t)
            case "escape":
                judging.cancel()
            case "tab":
                self.hints = not self.hints
            case "backspace" if judging.claim:
                judging.claim.named[-1:] = []
            case "backspace":
                events = self.ledger.undo(t)
                judging.after_undo(t)
                return events
            case "insert":
                return self.ledger.redo(t)
            case "o" if log:
                return self._act(
                    t, {"name": "overrule", "entry": log[-1].index, "valid": log[-1].claim.result != "valid"}
                )
            case "b" if log:
                return self._act(
                    t, {"name": "bonus", "entry": log[-1].index, "taken": not log[-1].claim.bonus_taken}
                )
            case "n":
                return self._next_round(t, self._open_cards())
        return []

    def _ask(self, t: float) -> list[Event]:
        if self.judging.blind:
            answer = self.coach.cannot_tell(t)
        else:
            answer = self.coach.ask(t, self._open_cards(), self.ledger.game.power)
        self.judging.assisted |= bool(answer.shown)
        return [
            {
                "t": t,
                "event": "answer",
                "left": answer.left,
                "shown": [str(track.card) for track in answer.shown],
            }
        ]

    def _act(self, t: float, action: dict[str, Any]) -> list[Event]:
        entry = self.ledger.entry(action.get("entry"))
        match action:
            case {"name": "assign", "seat": int() | None as seat} if entry:
                return self.ledger.amend(t, entry.index, replace(entry.claim, seat=seat))
            case {"name": "overrule", "valid": bool(valid)} if entry:
                return self.ledger.amend(t, entry.index, entry.claim.overrule(valid))
            case {"name": "bonus", "taken": bool(taken)} if entry and entry.claim.bonus:
                return self.ledger.amend(t, entry.index, replace(entry.claim, bonus_taken=taken))
            case {"name": "set-total", "seat": seat, "total": total}:
                return self.ledger.add(t, SetTotal(seat, total))
            case {"name": "count-thieves", "seat": seat, "thieves": thieves}:
                return self.ledger.add(t, CountThieves(seat, thieves))
            case {"name": "set-power", "power": bool(power)}:
                self._power_from_card = False
                return self.ledger.add(t, SetPower(power))
            case {"name": "close-round"}:
                return self._close_round(t, self._open_cards())
            case {"name": "set-area", "area": None}:
                self.centre.set_area(None)
            case {"name": "set-area", "area": [*sides]} if len(sides) == 4 and _fractions(sides):
                self.centre.set_area((sides[0], sides[1], sides[2], sides[3]))
            case {"at": [_, _] as point} if _fractions(point) and (track := self.card_at(point)):
                return self._act_on_card(t, track, action)
        return []

    def card_at(self, fractions: Iterable[float]) -> Track | None:
        """The card that a right-click is about: one in view, or else one of the last verdict."""
        point, ruling = list(fractions), self.judging.ruling
        in_view = self.centre.at(point, [*self.centre.cards, *self.centre.ignored])
        return in_view or self.centre.at(point, ruling.named if ruling else [])

    def is_kept(self, track: Track) -> bool:
        return track in self._kept

    def _act_on_card(self, t: float, track: Track, action: dict[str, Any]) -> list[Event]:
        match action:
            case {"name": "include", "central": bool(central)}:
                self.centre.include(track, central)
                return []
            case {"name": "correct", "card": text}:
                card = None if text is None else Card.parse(text)
                deck = self.deck.without([self._kept[track]]) if track in self._kept else self.deck
                self._kept.pop(track, None)
                if card and action.get("keep") is True:
                    self._kept[track] = Example.of(card, track.close_up, correction=True)
                    deck = deck.plus(self._kept[track])
                track.correction = card
                if deck is not self.deck:
                    self.deck = deck
                    self.tracker.use(deck.recogniser)
                return self.judging.judge_again(t, about=track)
        return []


def _fractions(values: Iterable[object]) -> bool:
    return all(isinstance(value, int | float) and 0 <= value <= 1 for value in values)
