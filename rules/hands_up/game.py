"""What a game of Hands Up! adds to any game of cards: power, bonus, lock-outs and thieves (H3, H19-H24)."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self, cast

from rules.cards import events
from rules.cards import game as any_game
from rules.cards.events import Flip, GameEvent, SetTotal
from rules.cards.game import CardGame, put
from rules.chain import Chain
from rules.hands_up.claims import LIGHTS_OUT, Verdict, judge
from rules.hands_up.events import Claim, CountThieves, SetPower
from rules.hands_up.rules import HandsUpRules
from rules.helps import Helps

FINE = HandsUpRules.fine


@dataclass(frozen=True)
class Entry(any_game.Entry):
    """Its points are cards. It is void if it was grabbed while locked out (H20)."""

    rules: HandsUpRules
    claim: Claim

    @property
    def power(self) -> bool:
        return self.rules.power

    @property
    def with_bonus(self) -> bool:
        claim = self.claim
        offered = claim.bonus is not None and (claim.result, claim.type) == ("valid", "theft")
        return offered and not self.void and (self.power or claim.bonus_taken)

    @property
    def verdict(self) -> Verdict:
        """The referee's own finding, with its grounds."""
        claim = self.claim
        if claim.table:
            return judge(claim.cards, [card for _, card in claim.table], self.power)
        odd = claim.cards.index(None) if None in claim.cards else None
        lit = self.power and claim.bonus != LIGHTS_OUT
        return Verdict(claim.result, claim.type, claim.reason, claim.cards, odd, colours_count=lit)


@dataclass(frozen=True)
class HandsUpGame(CardGame):
    rules: HandsUpRules
    log: Chain[Entry] = field(default_factory=Chain, kw_only=True)
    thieves: tuple[int | None, ...] = ()  # figures on each win pile; None when only counting can tell
    locked_out: frozenset[int] = frozenset()

    @staticmethod
    def new(
        players: Iterable[object], power: bool, seats: object = (), helps: Helps | None = None
    ) -> "HandsUpGame":
        """Raises InputError."""
        game = HandsUpGame.under(HandsUpRules(power), players, seats, helps)
        return replace(game, thieves=(0,) * len(game.players))

    @property
    def power(self) -> bool:
        return self.rules.power

    def entry(self, index: object) -> Entry | None:
        return cast("Entry | None", super().entry(index))

    @property
    def all_locked_out(self) -> bool:
        """The round is over: only a flip lets play go on (H20)."""
        return len(self.locked_out) == len(self.players)

    @property
    def must_count(self) -> tuple[int, ...]:
        """The seats whose thieves must be counted before a tie can be broken (H23)."""
        leaders = self.leaders
        return tuple(seat for seat in leaders if self.thieves[seat] is None and len(leaders) > 1)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that win if the game ends now. While `must_count` is not empty: all who tie on cards."""
        leaders = self.leaders
        if self.must_count:
            return leaders
        most = max(self.thieves[seat] or 0 for seat in leaders)
        return tuple(seat for seat in leaders if (self.thieves[seat] or 0) == most)

    def _after(self, event: GameEvent) -> Self:
        match event:
            case Flip():
                return replace(super()._after(event), locked_out=frozenset())
            case SetTotal(seat, total) if total != self.scores[seat]:
                return super()._after(event)._with_thieves(seat, None)
            case CountThieves(seat, thieves):
                return self._with_thieves(seat, thieves)
            case SetPower(power):
                return replace(self, rules=HandsUpRules(power))
        return super()._after(event)

    def _settled(self, claim: events.Claim) -> tuple[Self, Entry]:
        assert isinstance(claim, Claim)
        entry = Entry(self.events, self._round_of(claim), self.rules, claim, self._is_void(claim))
        if entry.void or claim.result == "unsure":
            return self, entry
        return self._awarded(entry) if claim.result == "valid" else self._fined(entry)

    def _is_void(self, claim: Claim) -> bool:
        if claim.round is None:
            return claim.seat in self.locked_out or self.all_locked_out
        earlier = (old.claim for old in self.log if old.round == claim.round and old.claim.t < claim.t)
        return claim.seat is not None and any(
            (old.seat, old.result) == (claim.seat, "false-alarm") for old in earlier
        )

    def _awarded(self, entry: Entry) -> tuple[Self, Entry]:
        """Each card is a point, unless it was won before."""
        claim, worth = entry.claim, 2 if entry.claim.type == "catch" else 3
        numbers = list(claim.numbers[:worth])
        if entry.with_bonus:
            worth += 1
            numbers += [] if claim.bonus_number is None else [claim.bonus_number]
        won = tuple(number for number in dict.fromkeys(numbers) if not self.is_won(number))
        entry = replace(entry, points=worth - (len(numbers) - len(won)), won=won)
        game = self._paid(entry, [*claim.cards, claim.bonus if entry.with_bonus else None])
        if claim.seat is None:
            return game, entry
        before, gained = game.thieves[claim.seat], _thieves_won(claim)
        thieves = None if before is None or gained is None or entry.points < worth else before + gained
        return game._with_thieves(claim.seat, thieves), entry

    def _fined(self, entry: Entry) -> tuple[Self, Entry]:
        seat = entry.claim.seat
        entry = replace(entry, points=-self._fine(seat))
        if seat is None:
            return self, entry
        # Nobody saw which two cards lay on top (H19), so the pile's thieves are unknown from now on.
        game = self._paid(entry, ())._with_thieves(seat, None) if entry.points else self
        return replace(
            game, locked_out=game.locked_out | {seat}
        ) if entry.round == game.round else game, entry

    def _with_thieves(self, seat: int, thieves: int | None) -> Self:
        return replace(self, thieves=put(self.thieves, seat, thieves if self.earned(seat) else 0))


def _thieves_won(claim: Claim) -> int | None:
    if claim.overruled and claim.reason != "ok":
        return None  # the players disputed the reading, so it says nothing about their pile
    return next((card.count for card in claim.cards if card and card.kind == "thief"), None)
